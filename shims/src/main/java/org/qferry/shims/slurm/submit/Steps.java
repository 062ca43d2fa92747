package org.qferry.shims.slurm.submit;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.shims.call.Checkpoint;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;

/**
 * The CPUs that each job's steps hold, so that a script can start a hundred sruns at once and have
 * them take turns. A server that is restarted starts its count afresh.
 */
final class Steps {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private final Map<JobId, Book> books = new HashMap<>();

  private static final class Book {
    private final Map<String, Integer> busy = new HashMap<>();
    private int begun;
  }

  /** A step that has its CPUs, until it is closed. */
  final class Step implements AutoCloseable {
    final int id;
    final Map<Allocation.Share, Integer> tasks;
    private final Book book;
    private final int cpusPerTask;

    private Step(Book book, Map<Allocation.Share, Integer> tasks, int cpusPerTask) {
      this.id = book.begun++;
      this.tasks = tasks;
      this.book = book;
      this.cpusPerTask = cpusPerTask;
      count(1);
    }

    private void count(int sign) {
      tasks.forEach(
          (share, count) ->
              book.busy.merge(share.node(), sign * count * cpusPerTask, Integer::sum));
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
  Step begin(Job job, StepShape shape, boolean overlaps, Invocation call, Cluster cluster)
      throws InterruptedException, Complaint {
    // No task has run yet, so a resumed srun simply starts over.
    call.checkpoint(new Checkpoint(job.id()));
    while (call.isListening()) {
      Optional<Step> step = tryToBegin(job, shape, overlaps, cluster);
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
    if (!books.containsKey(job.id())) {
      books.keySet().removeIf(id -> cluster.jobs(id).stream().noneMatch(Job::isRunning));
    }
    Book book = books.computeIfAbsent(job.id(), id -> new Book());
    Map<Allocation.Share, Integer> tasks = shape.place(overlaps ? Map.of() : book.busy);
    if (tasks.isEmpty()) {
      wait(BETWEEN_LOOKS.toMillis());
      return Optional.empty();
    }
    return Optional.of(new Step(book, tasks, overlaps ? 0 : shape.cpusPerTask()));
  }
}
