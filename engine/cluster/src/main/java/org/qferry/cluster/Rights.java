package org.qferry.cluster;

import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;

/** Who may do what to a job. */
public final class Rights {
  private static final Set<Job.Hold> OWN_HOLD = Set.of(Job.Hold.USER);

  private Rights() {}

  /** What an account that is no manager may do. */
  public static boolean allow(Account caller, Job job, Change change) {
    if (job.owner().uid() != caller.uid()) {
      return false;
    } else if (change instanceof Change.Hold hold) {
      return OWN_HOLD.containsAll(hold.holds());
    } else if (change instanceof Change.Release release) {
      return Collections.disjoint(
          release.holds(), job.holds().stream().filter(hold -> hold != Job.Hold.USER).toList());
    } else if (change instanceof Change.RunNow || change instanceof Change.SetPriority) {
      return false;
    } else if (change instanceof Change.Reorder reorder) {
      return reorder.amongOwn();
    }
    return !(change instanceof Change.Alter alter
        && (lengthens(alter, job) || jumpsTheQueue(alter.changes())));
  }

  private static boolean jumpsTheQueue(JobRequest request) {
    return request.get(Timing.NICE).orElse(0) < 0;
  }

  /** Other jobs' starts have been planned around a running job's end. */
  private static boolean lengthens(Change.Alter alter, Job job) {
    Optional<Duration> limit = job.run().flatMap(Run::timeLimit);
    return limit.isPresent()
        && (alter.removed().contains(Limits.WALLTIME)
            || alter
                .changes()
                .get(Limits.WALLTIME)
                .filter(asked -> asked.compareTo(limit.get()) > 0)
                .isPresent());
  }

  /**
   * @param shared whether the server takes other accounts' calls
   */
  public static void checkSubmission(
      JobRequest request, Account account, Cluster cluster, boolean shared)
      throws RefusedException {
    if (shared && account.isRoot() && cluster.site().is(Site.ROOT_MAY_NOT_SUBMIT)) {
      throw new RefusedException(new Refusal.RootMayNotSubmit());
    }
    if (jumpsTheQueue(request) && !cluster.isOperator(account)) {
      throw new RefusedException(
          new Refusal.Unavailable("only a manager may give a job a negative nice value"));
    }
    checkGroup(request, account);
  }

  /** Root may read any job's output. A manager has no more right to a user's files than others. */
  public static void checkReading(Account caller, Job job) throws RefusedException {
    if (!job.belongsTo(caller) && !caller.isRoot()) {
      throw new RefusedException(new Refusal.NotPermitted(job.id()));
    }
  }

  public static void checkGroup(JobRequest request, Account owner) throws RefusedException {
    Optional<String> foreign =
        request.get(Labels.GROUP).filter(group -> !owner.groups().contains(group));
    if (foreign.isPresent()) {
      throw new RefusedException(
          new Refusal.UnknownName(
              Refusal.UnknownName.Kind.GROUP, foreign.get() + " with " + owner.user() + " in it"));
    }
  }
}
