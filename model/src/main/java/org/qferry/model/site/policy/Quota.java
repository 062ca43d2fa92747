package org.qferry.model.site.policy;

import java.util.OptionalLong;
import org.qferry.model.source.Origin;

/**
 * The most that some jobs may hold together. A job that would pass it waits.
 *
 * @param softLimit holds for as long as it keeps no resource idle
 */
public record Quota(
    Scope scope, Measure measure, long limit, OptionalLong softLimit, Origin origin) {
  /** What is summed: over running jobs, unless the name says otherwise. */
  public enum Measure {
    JOBS,
    CPUS,
    NODES,
    MEGABYTES,
    /** Of the walltime that remains. */
    CPU_SECONDS,
    WALLTIME_SECONDS,
    CPU_EQUIVALENTS,
    /** Waiting jobs that the scheduler looks at. */
    ELIGIBLE_JOBS,
    /** Waiting and running; one more is refused. */
    UNFINISHED_JOBS,
    /** Those that have not started; one more is refused. */
    WAITING_JOBS;

    /** Whether it is checked when a job is submitted, and not when it starts. */
    public boolean refuses() {
      return this == UNFINISHED_JOBS || this == WAITING_JOBS;
    }
  }

  /** The limit of a party that is exempt from a quota on each of its kind. */
  public static final long NONE = Long.MAX_VALUE;

  public Quota(Scope scope, Measure measure, long limit, Origin origin) {
    this(scope, measure, limit, OptionalLong.empty(), origin);
  }

  public boolean exempts() {
    return limit == NONE;
  }

  public Quota on(Scope other) {
    return new Quota(other, measure, limit, softLimit, origin);
  }
}
