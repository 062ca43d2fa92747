package org.qferry.model.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.model.why.Explanation;

/** Whatever holds the queue and runs the jobs. Safe to call from many threads. */
public interface Cluster {
  /** Its {@link Site#SERVER_NAME} is always set. */
  Site site();

  /** The directory under which its {@link JobObserver}s keep their logs. */
  Path home();

  /**
   * Returns once the job is safely stored.
   *
   * @param warnings what the reader found, to be kept with the job
   */
  Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException;

  /** Where and when a job would run. Nothing is submitted. */
  Forecast forecast(JobRequest request, Submitter submitter) throws RefusedException;

  /** The number that the next job will get, unless another is submitted first. */
  long nextNumber();

  /** Reads the site's files again, for a manager. If they are unsound, the old site stays. */
  void reconfigure(Account caller) throws RefusedException;

  /** Fails as {@link #reconfigure} would, and changes nothing. */
  void checkSiteFiles(Account caller) throws RefusedException;

  /** For an operator; {@link SiteChange.Commands} only for a manager. All are made, or none. */
  void amend(Account caller, List<SiteChange> changes) throws RefusedException;

  /** Every job still known, finished ones too, in the order of their ids. */
  List<Job> jobs();

  /** Those that wait or run. Unlike {@link #jobs()}, it needs no record of the past. */
  default List<Job> unfinishedJobs() {
    return jobs().stream().filter(job -> !job.isFinished()).toList();
  }

  /** The job, the element, or all of the array's elements. None if the id is unknown. */
  List<Job> jobs(JobId id);

  List<NodeStatus> nodes();

  /** The names of the nodes that a selection allows, whatever is running on them. */
  List<String> nodesMeeting(Selection selection) throws RefusedException;

  /** Why a job waits, and when it should start. It quotes the job's directives. */
  Explanation explain(JobId id) throws RefusedException;

  /** The order of the waiting jobs, what is promised to them, the reservations and past use. */
  Schedule schedule();

  /** From its submission on. */
  List<Moment> history(Job job) throws IOException;

  /** What a job has used so far. */
  Ending.Usage usage(Job job);

  /** Of a running job's script, which is also its session's id. */
  Optional<Long> processId(Job job);

  /** Only a job's owner or a manager may change it. */
  void change(Account caller, JobId id, Change change) throws RefusedException;

  /** Returns when the jobs of {@code id} pass the test, or at the latest after {@code patience}. */
  List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException;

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

  /**
   * For the command that submitted an interactive job, once that has started.
   *
   * @param exported the variables that it was submitted with
   */
  Attachment attachment(Job job, Environment exported) throws InterruptedException;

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
