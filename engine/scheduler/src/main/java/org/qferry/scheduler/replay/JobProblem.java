package org.qferry.scheduler.replay;

import java.util.Optional;
import org.qferry.model.source.Origin;

/**
 * What went wrong for a job.
 *
 * @param cause the same for all the jobs that one change would help
 * @param detail with this job's own figures
 * @param setting what to change, if one setting is to blame
 */
public record JobProblem(Kind kind, String cause, String detail, Optional<Origin> setting) {
  /** From the worst. */
  public enum Kind {
    REFUSED,
    NEVER_STARTS,
    /** It is ended at a time limit that it did not have before, or by preemption. */
    CUT_SHORT
  }
}
