package org.qferry.shims.slurm.submit;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/**
 * The CPUs that each job's steps hold, so that a script can start a hundred sruns at once and have
 * them take turns. A server that is restarted starts its count afresh.
 */
final class Steps {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  private final Map<JobId, JobSteps> byJob = new HashMap<>();

  private static final class JobSteps {
    private final Map<String, Integer> busy = new HashMap<>();
    private final Map<String, Set<Integer>> busyGpus = new HashMap<>();
    private int begun;
  }

  /** A step that has its CPUs, until it is closed. */
  final class Step implements AutoCloseable {
    final int id;
    final Map<Allocation.Share, Integer> tasks;
    final Map<String, List<Integer>> gpus;
    private final boolean holdsGpus;
    private final JobSteps steps;
    private final int cpusPerTask;

    private Step(
        JobSteps steps,
        Map<Allocation.Share, Integer> tasks,
        int cpusPerTask,
        Map<String, List<Integer>> gpus,
        boolean holdsGpus) {
      this.gpus = gpus;
      this.holdsGpus = holdsGpus;
      this.id = steps.begun++;
      this.tasks = tasks;
      this.steps = steps;
      this.cpusPerTask = cpusPerTask;
      count(1);
    }

    private void count(int sign) {
      tasks.forEach(
          (share, count) ->
              steps.busy.merge(share.node(), sign * count * cpusPerTask, Integer::sum));
      if (holdsGpus) {
        gpus.forEach(
            (node, its) -> {
              Set<Integer> held = steps.busyGpus.computeIfAbsent(node, name -> new HashSet<>());
              its.forEach(sign > 0 ? held::add : held::remove);
            });
      }
    }

    @Override
    public void close() {
      synchronized (Steps.this) {
        count(-1);
        Steps.this.notifyAll();
      }
    }
  }

  /**
   * @param overlaps the step neither waits for CPUs nor keeps others from them
   */
  Step begin(Job job, StepShape shape, boolean overlaps, ShimCall call)
      throws InterruptedException, Complaint {
    // No task has run yet, so a resumed srun simply starts over.
    call.invocation().checkpoint(new Checkpoint(job.id()));
    while (call.invocation().isListening()) {
      Optional<Step> step = tryToBegin(job, shape, overlaps, call.cluster());
      if (step.isPresent()) {
        return step.get();
      }
    }
    throw StepShape.failure(job, "Job/step already completing or completed", call);
  }

  @SuppressWarnings(
      "WaitNotInLoop") // the loop is in begin, which looks at its caller between waits
  private synchronized Optional<Step> tryToBegin(
      Job job, StepShape shape, boolean overlaps, Cluster cluster) throws InterruptedException {
    if (!byJob.containsKey(job.id())) {
      byJob.keySet().removeIf(id -> cluster.jobs(id).stream().noneMatch(Job::isRunning));
    }
    JobSteps steps = byJob.computeIfAbsent(job.id(), id -> new JobSteps());
    Map<Allocation.Share, Integer> tasks = shape.place(overlaps ? Map.of() : steps.busy);
    Optional<Map<String, List<Integer>>> gpus =
        shape.gpus(tasks, overlaps ? Map.of() : steps.busyGpus);
    if (tasks.isEmpty() || gpus.isEmpty()) {
      wait(POLL_INTERVAL.toMillis());
      return Optional.empty();
    }
    return Optional.of(
        new Step(
            steps,
            tasks,
            overlaps ? 0 : shape.cpusPerTask(),
            gpus.get(),
            !overlaps && shape.gpus().isPresent()));
  }
}
