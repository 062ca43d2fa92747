package org.qferry.migration.history;

import java.util.List;
import org.qferry.model.Dialect;

/**
 * A job that has ended, as its log tells it. A history holds millions, so times are epoch seconds,
 * and the jobs of one log share their equal parts.
 *
 * @param id as the log has it
 * @param eligible when nothing but the scheduler kept it from starting: after holds and
 *     dependencies
 * @param started {@link #NEVER} if it was removed while it waited
 * @param timeLimit in seconds; 0 if the log gives none
 * @param cpus what it held; 0 if the log does not say
 */
public record LoggedJob(
    String id,
    Owner owner,
    Ask ask,
    long timeLimit,
    long submitted,
    long eligible,
    long started,
    long ended,
    int cpus,
    List<Slots> hosts) {
  public static final long NEVER = -1;

  /** The end of the year 9999. A later time is damage to the log. */
  static final long LATEST = 253_402_300_799L;

  /** Who submitted a job, from where, and on whose account. What is not logged is empty. */
  public record Owner(String user, String group, String account, String host) {}

  /**
   * What a job asked for.
   *
   * @param queue where it ended; empty if the log does not say
   * @param options for the dialect's submit command, without the queue, account and time limit
   */
  public record Ask(Dialect dialect, String queue, List<String> options) {}

  /**
   * A job's part of one host.
   *
   * @param atLeast the fewest slots that the host can have, going by this job alone
   */
  public record Slots(String host, int count, int atLeast) {}

  public boolean ran() {
    return started != NEVER;
  }

  /** In seconds. */
  public long length() {
    return ran() ? ended - started : 0;
  }
}
