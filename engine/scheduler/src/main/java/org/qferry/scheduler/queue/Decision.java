package org.qferry.scheduler.queue;

import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.Submission;
import org.qferry.model.quantity.Signal;
import org.qferry.scheduler.policy.FairshareUsage;

/**
 * Something that the scheduler wants done. All of an event's decisions are stored, in one
 * transaction, before any is acted on.
 */
public sealed interface Decision {
  /** A submission is new, or was altered. Its jobs follow as {@link Changed}. */
  record Accepted(Submission submission) implements Decision {}

  /** A job is new, or its state, holds or rank changed. A new reason to wait is no change. */
  record Changed(Job job) implements Decision {}

  /** Follows the {@link Changed} that made the job running. */
  record Start(Job job) implements Decision {}

  /** End the job's processes. It holds its allocation until {@link Event.Ended}. */
  record Stop(Job job) implements Decision {}

  record Send(Job job, Signal signal, boolean scriptOnly) implements Decision {}

  /** A running job's time limit has changed. */
  record Retime(Job job) implements Decision {}

  /** A job is not to be listed once it has ended, even if it must still be kept. */
  record Purged(JobId id) implements Decision {}

  /** Fairshare's books have changed. They outlast the jobs that are in them. */
  record Booked(FairshareUsage.Posting posting) implements Decision {}

  /** A submission and all its jobs have finished, and need be kept no longer. */
  record Forget(long number) implements Decision {}
}
