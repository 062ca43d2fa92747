package org.qferry.model.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.job.Job;

/**
 * Jobs that have ended, in the order of their ends.
 *
 * @param isFromAccounting otherwise these are only the latest, and the logs may have more
 * @param caveat why some that were asked for may be missing even from the logs
 */
public record Past(List<Ended> jobs, boolean isFromAccounting, Optional<String> caveat) {
  /** How far back a report looks that is given no period. */
  public static final Duration RECENT = Duration.ofDays(7);

  public record Ended(Job job, List<Moment> history) {}

  /**
   * The answer may hold more than this asks for.
   *
   * @param since the earliest end
   * @param numbers none for any
   */
  public record Query(Instant since, Set<Long> numbers, boolean callersOnly) {}
}
