package org.qferry.shims.call;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Attachment;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Launch;

/** Waits for a job on behalf of a caller who may go away, and who may outlast the server. */
public record Waiting(Invocation call, Cluster cluster) {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  /** The job that the call had submitted before its server went away, if it is resumed. */
  public Optional<Submission> resumed() throws IOException {
    if (call.resumedAt().isEmpty()) {
      return Optional.empty();
    }
    long number = call.resumedAt().get().job().number();
    for (Job job : cluster.jobs(JobId.of(number))) {
      if (job.belongsTo(call.caller())) {
        return Optional.of(job.submission());
      }
    }
    throw new IOException(
        "the server is back, but no longer knows job "
            + number
            + ", so how it ended cannot be told");
  }

  /**
   * The jobs of {@code id} once they all pass the test; absent if the caller or the job has gone.
   */
  public Optional<List<Job>> until(JobId id, Predicate<Job> test) throws InterruptedException {
    Predicate<List<Job>> allPass = jobs -> jobs.stream().allMatch(test);
    call.checkpoint(new Checkpoint(id));
    while (call.isListening()) {
      List<Job> jobs = cluster.await(id, allPass, POLL_INTERVAL);
      if (allPass.test(jobs)) {
        return jobs.isEmpty() ? Optional.empty() : Optional.of(jobs);
      }
    }
    return Optional.empty();
  }

  /** Waits for a job's end. If the caller goes away first, the job goes on. */
  public int forExitStatus(Submission submission) throws InterruptedException {
    return exitStatus(until(JobId.of(submission.number()), Job::isFinished).orElse(List.of()));
  }

  /** Cancels a job that nobody is waiting for any more. */
  public void abandon(JobId id) {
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

  /**
   * Waits for an interactive job's start, and then connects it to the caller. Returns its status:
   * absent if it ended before it ran, or if its caller went away, which cancels it.
   *
   * @param exported the variables that it was submitted with
   */
  public OptionalInt forInteractive(
      Submission submission, Environment exported, Consumer<Job> onStart)
      throws IOException, InterruptedException {
    JobId id = JobId.of(submission.number());
    Optional<Job> job = until(id, found -> !found.isWaiting()).map(jobs -> jobs.get(0));
    if (job.isEmpty()) {
      abandon(id);
    }
    if (job.filter(Job::isRunning).isEmpty()) {
      return OptionalInt.empty();
    }
    onStart.accept(job.orElseThrow());
    Attachment attachment = cluster.attachment(job.orElseThrow(), exported);
    Launch.Interaction how = submission.request().get(Launch.INTERACTIVE).orElseThrow();
    OptionalInt status =
        attachment instanceof Attachment.Program program
            ? OptionalInt.of(call.run(program.arguments(), program.environment()))
            : call.attach(((Attachment.Supervisor) attachment).spool(), how);
    // So that the caller's next command finds the job finished, and its cores free.
    cluster.await(id, jobs -> jobs.stream().allMatch(Job::isFinished), Duration.ofSeconds(5));
    return status;
  }
}
