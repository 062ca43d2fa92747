package org.qferry.model.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Account;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.Submitter;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Site;

/** Whatever holds the queue and runs the jobs. Safe to call from many threads. */
public interface Cluster {
  Site site();

  /**
   * Returns once the job is safely stored.
   *
   * @param warnings what the reader found, to be kept with the job
   */
  Submission submit(
      JobRequest request, Submitter submitter, Payload payload, List<Diagnostic> warnings)
      throws RefusedException;

  /** Every job still known, finished ones too, in the order of their ids. */
  List<Job> jobs();

  /** The job, the element, or all of the array's elements. None if the id is unknown. */
  List<Job> jobs(JobId id);

  List<NodeStatus> nodes();

  /** Only a job's owner or a manager may change it. */
  void change(Account caller, JobId id, Change change) throws RefusedException;

  /** Returns when the jobs of {@code id} pass the test, or at the latest after {@code patience}. */
  List<Job> await(JobId id, Predicate<List<Job>> test, Duration patience)
      throws InterruptedException;

  /**
   * A reader of the output of a job submitted as {@link Payload#followed() followed}. Only its
   * owner or a manager may have one.
   */
  Follower follow(Account caller, JobId id) throws RefusedException;

  default boolean isManager(Account account) {
    return account.isRoot() || site().list(Site.MANAGERS).contains(account.user());
  }

  /** Reads a job's output as it grows. The output stays readable until this is closed. */
  interface Follower extends AutoCloseable {
    /** Writes what is new since the last call. */
    void copyTo(OutputStream stdout, OutputStream stderr) throws IOException;

    @Override
    void close();
  }
}
