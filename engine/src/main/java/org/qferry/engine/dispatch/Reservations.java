package org.qferry.engine.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.NodeUse;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.demand.Part;
import org.qferry.engine.placement.Offer;
import org.qferry.engine.placement.Placer;
import org.qferry.model.job.Allocation;

/** The whole nodes that are promised to waiting jobs, and for when. */
final class Reservations {
  private final Occupancy occupancy;
  private final SiteIndex site;
  private final List<Reservation> made = new ArrayList<>();
  private final NavigableSet<Instant> ends = new TreeSet<>();
  private @Nullable Timeline timeline;

  record Reservation(
      Ticket ticket, Instant from, Instant to, Allocation allocation, BitSet nodes) {}

  Reservations(Occupancy occupancy) {
    this.occupancy = occupancy;
    site = occupancy.ledger().site();
  }

  List<Reservation> all() {
    return made;
  }

  void add(Reservation reservation) {
    made.add(reservation);
    ends.add(reservation.to());
  }

  void jobStarted() {
    timeline = null;
  }

  /** The nodes that are up, and promised to nobody at any time from {@code from} to {@code to}. */
  BitSet unreserved(Instant from, Instant to) {
    BitSet nodes = site.up();
    for (Reservation reservation : made) {
      if (reservation.from().isBefore(to) && reservation.to().isAfter(from)) {
        nodes.andNot(reservation.nodes());
      }
    }
    return nodes;
  }

  /** When the first of an allocation's nodes is promised to another job. */
  Optional<Instant> firstClaimOn(Allocation allocation) {
    BitSet nodes = nodesOf(allocation);
    return made.stream()
        .filter(r -> r.nodes().intersects(nodes))
        .map(Reservation::from)
        .min(Comparator.naturalOrder());
  }

  /**
   * The soonest that a job can start without delaying any of these. Only the end of a running job
   * or of a reservation can make room, so those are the times to try.
   */
  Optional<Reservation> earliest(Ticket ticket, Instant now, Instant horizon) {
    Timeline line = timeline == null ? new Timeline(occupancy) : timeline;
    timeline = line;
    Ledger future = occupancy.ledger().copy();
    BitSet candidates = ticket.demand().eligible();
    BitSet useful = new BitSet();
    BitSet open = (BitSet) candidates.clone();
    if (ticket.demand().manner().jobsPerCore() == 1) {
      future.keepThoseWithIdleCores(open);
    }
    open.stream().forEach(node -> useful.set(node, isUseful(ticket, future.node(node))));
    int next = 0;
    boolean changed = true;
    Instant lastEvent = now;
    for (Instant at = now; !at.isAfter(horizon); ) {
      Optional<Reservation> found =
          changed ? attempt(ticket, future, useful, at) : Optional.empty();
      Timeline.Step step = line.step(next);
      Instant reservationEnd = nextEnd(at, lastEvent);
      if (found.isPresent() || (step == null && reservationEnd == null)) {
        return found;
      }
      // A job that is past its limit is about to be ended.
      Instant jobEnd =
          step == null ? Instant.MAX : Collections.max(List.of(step.at(), now.plusSeconds(1)));
      changed = reservationEnd != null && !reservationEnd.isAfter(jobEnd);
      at = changed ? Objects.requireNonNull(reservationEnd) : jobEnd;
      lastEvent = !changed || ends.contains(at) ? at : lastEvent;
      for (; step != null && !step.at().isAfter(at); step = line.step(++next)) {
        for (NodeUse node : step.nodes()) {
          future.put(node);
          if (candidates.get(node.machine().index()) && isUseful(ticket, node)) {
            useful.set(node.machine().index());
            changed = true;
          }
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Of these or of the site's own. Those repeat, so a week after all else they have nothing new.
   */
  private @Nullable Instant nextEnd(Instant after, Instant lastEvent) {
    Optional<Instant> ofSite =
        occupancy
            .bookings()
            .nextEnd(after)
            .filter(end -> !after.isAfter(lastEvent.plus(Duration.ofDays(7))));
    Instant own = ends.higher(after);
    return ofSite.filter(end -> own == null || end.isBefore(own)).orElse(own);
  }

  private boolean isUseful(Ticket ticket, NodeUse node) {
    Placer placer = new Placer(ticket.demand(), ticket.user());
    for (Part part : ticket.demand().parts()) {
      if (placer.fit(site, part, node) instanceof Offer) {
        return true;
      }
    }
    return false;
  }

  private Optional<Reservation> attempt(Ticket ticket, Ledger future, BitSet useful, Instant at) {
    int fewestNodes = ticket.demand().parts().get(0).size().nodes().min();
    if (useful.cardinality() < fewestNodes) {
      return Optional.empty();
    }
    Instant end = ticket.end(at);
    BitSet nodes = occupancy.unbooked(unreserved(at, end), ticket, at, end);
    nodes.and(useful);
    return nodes.cardinality() < fewestNodes
        ? Optional.empty()
        : new Placer(ticket.demand(), ticket.user())
            .place(future, nodes)
            .map(found -> new Reservation(ticket, at, end, found, nodesOf(found)));
  }

  private BitSet nodesOf(Allocation allocation) {
    BitSet nodes = new BitSet();
    allocation.nodeNames().forEach(name -> site.machine(name).ifPresent(m -> nodes.set(m.index())));
    return nodes;
  }
}
