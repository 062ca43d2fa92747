package org.qferry.engine.slurm.status;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.engine.slurm.record.Entry;
import org.qferry.model.job.Job;

/** What has been done to one job through qferry, in order. */
record Deeds(List<Entry.Done> all) {
  Optional<Entry.Done> last(String... kinds) {
    return all.stream()
        .filter(done -> List.of(kinds).contains(done.deed().kind()))
        .reduce((a, b) -> b);
  }

  /** Slurm has one hold, where a job may have several. */
  Set<Job.Hold> holds(boolean heldAtFirst) {
    Set<Job.Hold> holds = heldAtFirst ? EnumSet.of(Job.Hold.USER) : EnumSet.noneOf(Job.Hold.class);
    for (Entry.Done done : all) {
      if (done.deed().kind().equals("Release")) {
        holds.removeAll(done.holds());
      } else {
        holds.addAll(done.holds());
      }
    }
    return holds;
  }

  Set<Job.Hold> holdsSince(Instant start) {
    return new Deeds(all.stream().filter(done -> !done.at().isBefore(start)).toList()).holds(false);
  }

  Optional<Instant> cancelledSince(Instant start) {
    return last("Cancel", "Purge", "Requeue")
        .filter(done -> !done.deed().kind().equals("Requeue"))
        .map(Entry.Done::at)
        .filter(at -> !at.isBefore(start));
  }

  boolean suspendedSince(Instant start) {
    return last("Suspend", "Resume")
        .filter(done -> done.deed().kind().equals("Suspend") && !done.at().isBefore(start))
        .isPresent();
  }
}
