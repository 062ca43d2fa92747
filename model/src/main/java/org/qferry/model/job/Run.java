package org.qferry.model.job;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One start of a job.
 *
 * @param ownNumber the job's number; for an element of a Slurm array, a number of its own
 * @param timeLimit the walltime that it was given
 */
public record Run(
    long ownNumber,
    String queue,
    Allocation allocation,
    Instant started,
    Optional<Duration> timeLimit) {
  public Run withTimeLimit(Optional<Duration> limit) {
    return new Run(ownNumber, queue, allocation, started, limit);
  }
}
