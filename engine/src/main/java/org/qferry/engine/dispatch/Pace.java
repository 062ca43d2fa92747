package org.qferry.engine.dispatch;

import java.time.Duration;

/**
 * How much work looking ahead may take. Plans for backfill and the order of priorities are made
 * afresh for as long as the jobs that come and go pay for it, and otherwise stand for a while. So
 * the cost of a job does not grow with the queue. Work is counted in steps of some ten nanoseconds,
 * not by a clock, so that a run can be repeated.
 *
 * @param wage what each job earns when it becomes ready, and again when it ends
 * @param savings what there is at first, and the most that can be saved
 * @param overdraft how far one plan may go beyond what has been earned
 * @param interval the least time between two backfill passes while in debt
 */
public record Pace(long wage, long savings, long overdraft, Duration interval) {
  /** For a server, which has about a millisecond for each event. */
  public static final Pace LIVE = new Pace(100_000, 200_000_000, 5_000_000, Duration.ofSeconds(1));

  /** For millions of jobs. The interval is Slurm's default bf_interval. */
  public static final Pace REPLAY = new Pace(300, 100_000_000, 100_000, Duration.ofSeconds(30));

  /** Never in debt. */
  public static final Pace THOROUGH = new Pace(1L << 60, 1L << 60, 1L << 60, Duration.ZERO);
}
