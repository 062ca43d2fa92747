package org.qferry.local.store;

import java.util.List;
import java.util.Optional;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.scheduler.queue.Decision;

/**
 * All that one event changes. It is stored whole or not at all.
 *
 * @param payload of the job that the event submitted, if it did
 * @param amendments of the site, if the event changed them
 */
public record Commit(
    List<Decision> decisions,
    List<Step> steps,
    long nextNumber,
    Optional<Payload> payload,
    Optional<Amendments> amendments) {
  /** An entry in a job's history. */
  public record Step(Job job, Moment moment) {}

  /** Every change made to the site of this name. */
  public record Amendments(String site, List<SiteChange> changes) {}

  public boolean isEmpty() {
    return decisions.isEmpty() && steps.isEmpty() && amendments.isEmpty();
  }
}
