package org.qferry.model.cluster;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.JobGroup;
import org.qferry.model.user.Account;

/**
 * How a back end takes over another scheduler's queue. Jobs keep their numbers, and have {@link
 * Labels#CARRIED}. Each step may be repeated, since a carry can be interrupted anywhere. It fails
 * with {@link IOException} where trying again later may help.
 */
public interface Handover {
  /** Every job that is known, those no longer listed too. */
  List<Job> jobs() throws IOException;

  /** Refused if so many more jobs and elements would not fit. Changes nothing. */
  void checkRoom(long jobs) throws IOException, RefusedException;

  /** No job that is submitted from now on gets a number up to this, or near it. */
  void reserveNumbers(long highest) throws IOException, RefusedException;

  /** Refuses what {@link #place} would, as far as that can be told. Changes nothing. */
  void check(List<Job> elements) throws IOException, RefusedException;

  /**
   * Stores a job or an array, which does not start before {@link #release}.
   *
   * @param elements each waiting or finished, in the order of their ids. The jobs that they depend
   *     on, and the others of their job group, have been placed and awaited.
   */
  Placement place(List<Job> elements, Payload payload) throws IOException, RefusedException;

  /** A job on its way. It is awaited once: at the latest, when the next has been placed. */
  interface Placement {
    /** Returns the scheduler's own number for it. */
    long await() throws IOException, RefusedException;
  }

  /**
   * Says what became of a job that {@link Job#runsOnOldSystem}: it has ended, or waits again with
   * these holds.
   */
  void settle(JobId id, Optional<JobState.Finished> end, Set<Job.Hold> holds)
      throws IOException, RefusedException;

  /** Lifts {@link Job.Hold#CARRY} from every job. */
  void release() throws IOException, RefusedException;

  /** For the jobs of one user. */
  void defineJobGroup(Account user, JobGroup group) throws IOException, RefusedException;

  /** Returns whether it counts, which it does not at a site that has no fair share. */
  boolean enter(List<PastUse> use) throws IOException, RefusedException;

  /**
   * The lowest number for new jobs. The gap is for what the old system's running jobs may yet
   * submit there.
   */
  static long firstNewNumber(long highest) {
    return (highest / 10_000 + 2) * 10_000;
  }
}
