package org.qferry.model.job;

import java.time.Instant;
import java.util.Optional;

/**
 * Where and when a job would run, if it were submitted now.
 *
 * @param start absent if that depends on jobs with no time limit, on a hold or on a dependency
 */
public record Forecast(String queue, Allocation allocation, Optional<Instant> start) {}
