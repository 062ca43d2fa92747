package org.qferry.model.cluster;

import java.util.Set;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Key;

/** Something that a user asks to have done to a job. */
public sealed interface Change {
  record Cancel() implements Change {}

  /** Cancel it, and drop it from listings as soon as it has ended. */
  record Purge() implements Change {}

  /** A running job keeps the hold and goes on running. */
  record Hold(Set<Job.Hold> holds) implements Change {}

  record Release(Set<Job.Hold> holds) implements Change {}

  record Suspend() implements Change {}

  record Resume() implements Change {}

  /**
   * @param scriptOnly to the script's own process, rather than to all of the job's
   */
  record Send(Signal signal, boolean scriptOnly) implements Change {}

  /**
   * Changes a request, which must pass its queue's limits again. Of a running job, only the labels
   * and the walltime can change.
   */
  record Alter(JobRequest changes, Set<Key<JobRequest, ?>> removed) implements Change {}
}
