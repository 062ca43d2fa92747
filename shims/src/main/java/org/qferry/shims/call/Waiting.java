package org.qferry.shims.call;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;

/** Waits for a job on behalf of a caller who may go away, and who may outlast the server. */
public final class Waiting {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

  private Waiting() {}

  /** The job that the call had submitted before its server went away, if it is resumed. */
  public static Optional<Submission> resumed(Invocation call, Cluster cluster) throws IOException {
    if (call.resumedAt().isEmpty()) {
      return Optional.empty();
    }
    long number = call.resumedAt().get().job().number();
    return Optional.of(
        cluster.jobs(JobId.of(number)).stream()
            .filter(job -> job.belongsTo(call.caller()))
            .findFirst()
            .orElseThrow(
                () ->
                    new IOException(
                        "the server is back, but no longer knows job "
                            + number
                            + ", so how it ended cannot be told"))
            .submission());
  }

  /**
   * The jobs of {@code id} once they all pass the test; absent if the caller or the job has gone.
   */
  public static Optional<List<Job>> until(
      Invocation call, Cluster cluster, JobId id, Predicate<Job> test) throws InterruptedException {
    Predicate<List<Job>> allPass = jobs -> jobs.stream().allMatch(test);
    call.checkpoint(new Checkpoint(id));
    while (call.isListening()) {
      List<Job> jobs = cluster.await(id, allPass, BETWEEN_LOOKS);
      if (allPass.test(jobs)) {
        return jobs.isEmpty() ? Optional.empty() : Optional.of(jobs);
      }
    }
    return Optional.empty();
  }

  /**
   * The job once it runs. Absent if it ended first, or if its caller went away, which cancels it.
   */
  public static Optional<Job> forInteractiveStart(Invocation call, Cluster cluster, JobId id)
      throws InterruptedException {
    Optional<List<Job>> started = until(call, cluster, id, job -> !job.isWaiting());
    if (started.isEmpty()) {
      abandon(call, cluster, id);
    }
    return started.map(jobs -> jobs.get(0)).filter(Job::isRunning);
  }

  /** Waits for a job's end. If the caller goes away first, the job goes on. */
  public static int forExitStatus(Invocation call, Cluster cluster, Submission submission)
      throws InterruptedException {
    return exitStatus(
        until(call, cluster, JobId.of(submission.number()), Job::isFinished).orElse(List.of()));
  }

  /** Cancels a job that nobody is waiting for any more. */
  public static void abandon(Invocation call, Cluster cluster, JobId id) {
    try {
      cluster.change(call.caller(), id, new Change.Cancel());
    } catch (RefusedException alreadyOver) {
      // It has ended by itself, which is as good.
    }
  }

  /** What {@code $?} would hold; for an array, the worst of its elements'. */
  public static int exitStatus(List<Job> finished) {
    return finished.stream()
        .flatMap(job -> job.ending().stream())
        .mapToInt(
            ending ->
                ending.succeeded()
                    ? 0
                    : Math.max(1, ending.exit().map(Ending.Exit::shellStatus).orElse(1)))
        .max()
        .orElse(1);
  }
}
