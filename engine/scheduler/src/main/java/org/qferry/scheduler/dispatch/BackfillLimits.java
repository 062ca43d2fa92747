package org.qferry.scheduler.dispatch;

import java.time.Duration;

/**
 * How much work looking ahead may take. Each job that comes or goes adds to a budget. Plans for
 * backfill and the order of priorities are made afresh while that lasts, and are otherwise kept for
 * a while. So the cost of a job does not grow with the queue. Work is counted in steps of some ten
 * nanoseconds, not by a clock, so that a run can be repeated.
 *
 * @param stepsPerJob what each job adds when it becomes ready, and again when it ends
 * @param mostSteps the budget at first, and the most that it can hold
 * @param overrunSteps how far one plan may go beyond the budget
 * @param interval the least time between two backfill passes while the budget is used up
 */
public record BackfillLimits(
    long stepsPerJob, long mostSteps, long overrunSteps, Duration interval) {
  /** For a server, which has about a millisecond for each event. */
  public static final BackfillLimits LIVE =
      new BackfillLimits(100_000, 200_000_000, 5_000_000, Duration.ofSeconds(1));

  /** For millions of jobs. The interval is Slurm's default bf_interval. */
  public static final BackfillLimits REPLAY =
      new BackfillLimits(300, 100_000_000, 100_000, Duration.ofSeconds(30));

  /** The budget is never used up. */
  public static final BackfillLimits THOROUGH =
      new BackfillLimits(1L << 60, 1L << 60, 1L << 60, Duration.ZERO);
}
