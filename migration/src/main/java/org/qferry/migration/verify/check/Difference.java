package org.qferry.migration.verify.check;

import java.util.List;
import java.util.Optional;

/**
 * One way in which Slurm does not do as the old site did.
 *
 * @param subject the queue, user or node that it is about
 * @param job the one that shows it; empty if it takes none
 * @param users all whose jobs showed it
 * @param announcement what convert says of the old line, if it warns of it
 */
public record Difference(
    Area area,
    String subject,
    List<Citation> oldLines,
    String job,
    String oldOutcome,
    String slurmOutcome,
    List<Citation> slurmLines,
    List<String> users,
    Optional<String> announcement) {
  /** What is compared, in the order of the report. */
  public enum Area {
    NODES,
    ADMISSION,
    ROUTES,
    DEFAULTS,
    PLACEMENT,
    LIMITS,
    PRIORITIES,
    PREEMPTION,
    HOOKS,
    SCRATCH,
    OUTPUT,
    NESTED_JOBS
  }
}
