package org.qferry.slurm.status;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.slurm.record.Entry;

/** What has been done to one job through qferry, in order. */
public record JobActions(List<Entry.Done> all) {
  Optional<Entry.Done> last(Moment.Kind... kinds) {
    return all.stream()
        .filter(done -> List.of(kinds).contains(done.action().kind()))
        .reduce((a, b) -> b);
  }

  /** Slurm has one hold, where a job may have several. */
  public Set<Job.Hold> holds(boolean heldAtFirst) {
    Set<Job.Hold> holds = heldAtFirst ? EnumSet.of(Job.Hold.USER) : EnumSet.noneOf(Job.Hold.class);
    for (Entry.Done done : all) {
      if (done.action().kind().equals(Moment.Kind.RELEASE)) {
        holds.removeAll(done.holds());
      } else {
        holds.addAll(done.holds());
      }
    }
    return holds;
  }

  Set<Job.Hold> holdsSince(Instant start) {
    return new JobActions(all.stream().filter(done -> !done.at().isBefore(start)).toList())
        .holds(false);
  }

  Optional<Instant> cancelledSince(Instant start) {
    return last(Moment.Kind.CANCEL, Moment.Kind.PURGE, Moment.Kind.REQUEUE)
        .filter(done -> !done.action().kind().equals(Moment.Kind.REQUEUE))
        .map(Entry.Done::at)
        .filter(at -> !at.isBefore(start));
  }

  boolean suspendedSince(Instant start) {
    return last(Moment.Kind.SUSPEND, Moment.Kind.RESUME)
        .filter(
            done -> done.action().kind().equals(Moment.Kind.SUSPEND) && !done.at().isBefore(start))
        .isPresent();
  }
}
