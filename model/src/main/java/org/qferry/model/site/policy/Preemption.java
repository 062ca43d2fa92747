package org.qferry.model.site.policy;

import org.qferry.model.source.Origin;

/**
 * Some jobs may take the nodes of others, which are then stopped.
 *
 * @param preemptor a queue or a QOS, as {@code preemptee} is
 */
public record Preemption(Scope preemptor, Scope preemptee, Origin origin) {
  /** What is done to a job that gives way. */
  public enum Action {
    REQUEUE,
    SUSPEND,
    CANCEL
  }

  /** What {@link Action#REQUEUE} does to a job that is not rerunnable. */
  public enum NotRerunnable {
    /** Nothing, as in Maui. */
    SPARED,
    /** As in Openlava. */
    REQUEUED,
    /** As in Slurm. */
    CANCELLED
  }
}
