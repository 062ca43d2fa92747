package org.qferry.scheduler.queue;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Timing;

/** Which of the jobs that an id names a change applies to, on either back end. */
public final class ChangeTargets {
  private ChangeTargets() {}

  /**
   * @throws RefusedException if it applies to none
   */
  public static List<Job> of(JobId id, List<Job> named, Change change) throws RefusedException {
    if (named.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(id));
    } else if (change instanceof Change.Purge) {
      return named;
    } else if (change instanceof Change.Requeue) {
      return toRequeue(id, named);
    }
    List<Job> unfinished = those(named, job -> !job.isFinished(), new Refusal.AlreadyFinished(id));
    return switch (Moment.Kind.of(change)) {
      case SEND, SUSPEND, RESUME -> those(unfinished, Job::isRunning, new Refusal.NotStarted(id));
      case RUN_NOW, REORDER, SWAP, SET_PRIORITY ->
          those(unfinished, Job::isWaiting, new Refusal.AlreadyStarted(id));
      default -> unfinished;
    };
  }

  /** Of an array with running elements, only those. */
  private static List<Job> toRequeue(JobId id, List<Job> named) throws RefusedException {
    if (named.stream().noneMatch(Job::isRunning)) {
      return those(named, Job::isFinished, new Refusal.NotStarted(id));
    } else if (named.get(0).request().get(Timing.RERUNNABLE).equals(Optional.of(false))) {
      throw new RefusedException(new Refusal.NotRerunnable(id));
    }
    return named.stream().filter(Job::isRunning).toList();
  }

  private static List<Job> those(List<Job> jobs, Predicate<Job> test, Refusal ifNone)
      throws RefusedException {
    List<Job> those = jobs.stream().filter(test).toList();
    if (those.isEmpty()) {
      throw new RefusedException(ifNone);
    }
    return those;
  }
}
