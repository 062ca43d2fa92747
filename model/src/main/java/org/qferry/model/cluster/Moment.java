package org.qferry.model.cluster;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;

/**
 * A step in a job's life, and how the job stood after it.
 *
 * @param deed what was asked of the job, if it was not the engine's own step
 */
public record Moment(
    Instant at, Optional<Deed> deed, String queue, JobState state, Set<Job.Hold> holds) {
  public Moment {
    holds = Set.copyOf(holds);
  }

  /**
   * @param kind {@code Submit}, or the simple name of a {@code Change}: {@code Cancel}, {@code
   *     Alter}
   */
  public record Deed(String user, String kind) {}
}
