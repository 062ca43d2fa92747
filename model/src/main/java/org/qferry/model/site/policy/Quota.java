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
    UNFINISHED_JOBS
  }

  public Quota(Scope scope, Measure measure, long limit, Origin origin) {
    this(scope, measure, limit, OptionalLong.empty(), origin);
  }
}
