package org.qferry.engine.dispatch;

import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.qferry.engine.capacity.Ledger;
import org.qferry.model.cluster.Forecast;
import org.qferry.model.job.JobId;
import org.qferry.model.site.Placing;

/** What would become of a ticket that stood at one place in the order. It changes nothing. */
public final class Preview {
  private final Occupancy occupancy;
  private final Placing.Passing passing;
  private final List<Ticket> blockers;
  private final Backfill plan;
  private final Instant now;

  /** The plan takes in every job that is ahead. */
  private final boolean complete;

  /**
   * @param blockers the tickets ahead that have closed nodes
   */
  Preview(
      Ticket place,
      Lines lines,
      Occupancy occupancy,
      Placing.Passing passing,
      List<Ticket> blockers,
      Instant now) {
    this.occupancy = occupancy;
    this.passing = passing;
    this.blockers = blockers;
    this.now = now;
    plan = new Backfill(occupancy);
    int left = Pass.candidates(occupancy.ledger().site());
    Ticket ahead = passing == Placing.Passing.ALWAYS ? null : lines.ticketAfter(null);
    for (;
        ahead != null && Ticket.ORDER.compare(ahead, place) < 0 && left > 0;
        ahead = lines.ticketAfter(ahead)) {
      if (!ahead.job().equals(place.job()) && !occupancy.bars(ahead, true)) {
        plan.passOver(ahead);
      }
      left--;
    }
    complete = left > 0;
  }

  /** The waiting jobs that have closed some of a ticket's nodes to it. */
  public List<JobId> blocking(Ticket ticket) {
    BitSet eligible = ticket.demand().eligible();
    return blockers.stream()
        .filter(other -> other.closes().intersects(eligible))
        .map(Ticket::job)
        .distinct()
        .toList();
  }

  /** The ticket's nodes that the site's reservations would keep from it, were it to start now. */
  public BitSet booked(Ticket ticket) {
    BitSet nodes = ticket.demand().eligible();
    nodes.andNot(occupancy.unbooked(ticket.demand().eligible(), ticket, now, ticket.end(now)));
    return nodes;
  }

  public boolean startsNow(Ticket ticket) {
    Ledger ledger = occupancy.ledger();
    if (occupancy.barrier(ticket, false).isPresent()) {
      return false;
    }
    BitSet open = ledger.site().up();
    blockers.forEach(other -> open.andNot(other.closes()));
    return occupancy.place(ticket, open, now).isPresent()
        || (passing == Placing.Passing.BACKFILL
            && complete
            && plan.startAround(ticket, now).isPresent());
  }

  /** Empty if no end of a job would make room for it. */
  public Optional<Forecast> forecast(Ticket ticket) {
    Reservations promised = plan.reserved(now);
    boolean foreseeable = complete && occupancy.barrier(ticket, false).isEmpty();
    Instant unknowable = occupancy.firstUnlimitedEnd().orElseGet(() -> now.plus(Ticket.FOR_EVER));
    // Without backfill, its turn comes only when those ahead of it have started.
    Instant turn =
        promised.all().stream()
            .filter(
                other ->
                    passing == Placing.Passing.NEVER
                        && other.ticket().queue().equals(ticket.queue()))
            .map(Reservations.Reservation::from)
            .reduce(now, Preview::later);
    return promised
        .earliest(ticket, now, Instant.MAX)
        .map(
            found ->
                new Forecast(
                    ticket.queue(),
                    found.allocation(),
                    Optional.of(later(found.from(), turn))
                        .filter(start -> foreseeable && start.isBefore(unknowable))));
  }

  private static Instant later(Instant a, Instant b) {
    return a.isAfter(b) ? a : b;
  }
}
