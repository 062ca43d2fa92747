package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.job.Forecast;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.capacity.ResourcesInUse;

/** What would become of a queue entry that stood at one place in the order. It changes nothing. */
public final class Preview {
  private final Occupancy occupancy;
  private final Placing.Passing passing;
  private final List<QueueEntry> blockers;
  private final Backfill plan;
  private final Instant now;

  /** The plan takes in every job that is ahead. */
  private final boolean complete;

  /**
   * @param blockers the queue entries ahead that have closed nodes
   */
  Preview(
      QueueEntry place,
      PendingLists lines,
      Occupancy occupancy,
      Placing.Passing passing,
      List<QueueEntry> blockers,
      Instant now) {
    this.occupancy = occupancy;
    this.passing = passing;
    this.blockers = blockers;
    this.now = now;
    plan = new Backfill(occupancy);
    int left = SchedulingPass.candidates(occupancy.ledger().site());
    QueueEntry ahead = passing == Placing.Passing.ALWAYS ? null : lines.queueEntryAfter(null);
    for (;
        ahead != null && QueueEntry.ORDER.compare(ahead, place) < 0 && left > 0;
        ahead = lines.queueEntryAfter(ahead)) {
      if (!ahead.job().equals(place.job()) && !occupancy.bars(ahead, true)) {
        plan.passOver(ahead);
      }
      left--;
    }
    complete = left > 0;
  }

  /** The waiting jobs that have closed some of a queue entry's nodes to it. */
  public List<JobId> blocking(QueueEntry queueEntry) {
    BitSet eligible = queueEntry.demand().eligible();
    return blockers.stream()
        .filter(other -> other.closes().intersects(eligible))
        .map(QueueEntry::job)
        .distinct()
        .toList();
  }

  /**
   * The queue entry's nodes that the site's reservations would keep from it, were it to start now.
   */
  public BitSet booked(QueueEntry queueEntry) {
    BitSet nodes = queueEntry.demand().eligible();
    nodes.andNot(
        occupancy.unbooked(queueEntry.demand().eligible(), queueEntry, now, queueEntry.end(now)));
    return nodes;
  }

  public boolean startsNow(QueueEntry queueEntry) {
    ResourcesInUse ledger = occupancy.ledger();
    if (occupancy.barrier(queueEntry, false).isPresent()) {
      return false;
    }
    BitSet open = ledger.site().up();
    blockers.forEach(other -> open.andNot(other.closes()));
    return occupancy.place(queueEntry, open, now).isPresent()
        || (passing == Placing.Passing.BACKFILL
            && complete
            && plan.startAround(queueEntry, now).isPresent());
  }

  /** Empty if no end of a job would make room for it. */
  public Optional<Forecast> forecast(QueueEntry queueEntry) {
    Reservations promised = plan.reserved(now);
    boolean foreseeable = complete && occupancy.barrier(queueEntry, false).isEmpty();
    Instant unknowable =
        occupancy.firstUnlimitedEnd().orElseGet(() -> now.plus(QueueEntry.FOR_EVER));
    // Without backfill, its turn comes only when those ahead of it have started.
    Instant turn =
        promised.all().stream()
            .filter(
                other ->
                    passing == Placing.Passing.NEVER
                        && other.queueEntry().queue().equals(queueEntry.queue()))
            .map(Reservations.Reservation::from)
            .reduce(now, Preview::later);
    return promised
        .earliest(queueEntry, now, Instant.MAX)
        .map(
            found ->
                new Forecast(
                    queueEntry.queue(),
                    found.allocation(),
                    Optional.of(later(found.from(), turn))
                        .filter(start -> foreseeable && start.isBefore(unknowable))));
  }

  private static Instant later(Instant a, Instant b) {
    return a.isAfter(b) ? a : b;
  }
}
