package org.qferry.migration.verify.live;

import java.util.Optional;

/** What Slurm does with a job. */
public sealed interface Reply {
  /**
   * @param cause in Slurm's words
   */
  record Refused(String cause) implements Reply {}

  /**
   * @param job absent if Slurm was only asked what it would do
   */
  record Taken(String partition, Optional<QueuedJob> job) implements Reply {}
}
