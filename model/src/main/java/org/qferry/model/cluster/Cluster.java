package org.qferry.model.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

/** A queue of jobs, as one command may see and change it. */
public interface Cluster extends ClusterQueries {

  /**
   * Returns once the job is safely stored.
   *
   * @param warnings what the reader found, to be kept with the job
   */
  Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException;

  /** Reads the site's files again, for a manager. If they are unsound, the old site stays. */
  void reconfigure(Account caller) throws RefusedException;

  /** Fails as {@link #reconfigure} would, and changes nothing. */
  void checkSiteFiles(Account caller) throws RefusedException;

  /** For an operator; {@link SiteChange.Commands} only for a manager. All are made, or none. */
  void amend(Account caller, List<SiteChange> changes) throws RefusedException;

  /**
   * Makes a job group, or with none removes it. One that is there is its owner's and the managers'.
   */
  void defineJobGroup(Account caller, String name, Optional<JobGroup> group)
      throws RefusedException;

  /** Whether a condition holds now. Its names are those of the caller's jobs. */
  Verdict judge(Account caller, Dependency condition) throws RefusedException;

  /**
   * @param resolved the condition, with ids in place of its names
   * @param settled it can no longer change
   */
  record Verdict(Dependency resolved, boolean holds, boolean settled) {}

  /** The names of the nodes that a selection allows, whatever is running on them. */
  List<String> nodesMeeting(Selection selection) throws RefusedException;

  /** Only a job's owner or a manager may change it. */
  void change(Account caller, JobId id, Change change) throws RefusedException;

  /**
   * Says that the caller is about to make this change to each of these jobs, so that the scheduler
   * can be told of many at once. Each must still go through {@link #change}, which gives its
   * result.
   */
  void beginChanges(Account caller, List<JobId> ids, Change change);

  /**
   * Reads the output of a started job, submitted as {@link Payload#followed() followed}, for its
   * owner.
   */
  Follower follow(Account caller, Job job) throws RefusedException;

  /** What a running job has spooled so far, for its owner or root. A Slurm job spools nothing. */
  default void peek(Account caller, Job job, OutputStream stdout, OutputStream stderr)
      throws RefusedException, IOException {
    try (Follower output = watch(caller, job)) {
      output.copyTo(stdout, stderr);
    }
  }

  /** As {@link #peek}, but it can be read on as the job writes more. */
  Follower watch(Account caller, Job job) throws RefusedException;

  /** For the account that runs the server. Only root can place other users' jobs. */
  Handover handover();

  default String serverName() {
    return site().get(Site.SERVER_NAME).orElseThrow();
  }

  default boolean isManager(Account account) {
    return account.isRoot() || site().list(Site.MANAGERS).contains(account.user());
  }

  /** May change any job, and the state of queues and nodes. */
  default boolean isOperator(Account account) {
    return isManager(account) || site().list(Site.OPERATORS).contains(account.user());
  }

  /** Some sites hide each user's jobs from the others. */
  default boolean maySee(Account account, Job job) {
    return !site().is(Site.HIDE_OTHERS_JOBS) || job.belongsTo(account) || isManager(account);
  }

  /** Reads a job's output as it grows. The output stays readable until this is closed. */
  interface Follower extends AutoCloseable {
    /** Writes what is new since the last call. */
    void copyTo(OutputStream stdout, OutputStream stderr) throws IOException;

    @Override
    void close();
  }
}
