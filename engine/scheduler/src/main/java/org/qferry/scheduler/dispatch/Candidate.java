package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.request.Labels;
import org.qferry.model.request.value.OldIdentity;
import org.qferry.model.user.Account;

/**
 * A job that wants queue entries, whether it has been submitted or not.
 *
 * @param owner absent for a job of nobody in particular
 * @param priority as a manager has set it
 */
public record Candidate(
    JobId job, long rank, Optional<Account> owner, Instant submitted, OptionalLong priority) {
  /** Ranks leave room under each number for the elements of the largest array. */
  private static final int ELEMENT_BITS = 20;

  public static Candidate of(Job job) {
    return new Candidate(
        job.id(),
        job.rank(),
        Optional.of(job.owner()),
        job.request()
            .get(Labels.CARRIED)
            .map(OldIdentity::inLineSince)
            .orElse(job.submission().submitted()),
        job.priority());
  }

  public static Candidate newcomer(long number, Optional<Account> owner, Instant now) {
    return new Candidate(JobId.of(number), firstRank(number), owner, now, OptionalLong.empty());
  }

  /** The rank of a submission's first job. */
  public static long firstRank(long number) {
    return number << ELEMENT_BITS;
  }
}
