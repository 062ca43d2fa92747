package org.qferry.engine.dispatch;

import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.demand.Demand;
import org.qferry.engine.demand.Part;
import org.qferry.engine.placement.Offer;
import org.qferry.engine.placement.Placer;

/**
 * Decides when backfill may run, and whether it makes its reservations afresh. In debt, it reuses
 * those of the last fresh plan, and searches only for the first job in line.
 */
final class Planner {
  private final Pace pace;
  private final Budget budget;
  private final Occupancy occupancy;

  /** Empty for a ticket that was found to have no start within the site's window. */
  private final Map<Ticket, Optional<Reservations.Reservation>> kept = new HashMap<>();

  private Instant lastPass = Instant.MIN;
  private boolean postponed;
  private boolean fresh = true;
  private long passes;
  private long thriftyPasses;

  Planner(Pace pace, Occupancy occupancy) {
    this.pace = pace;
    this.occupancy = occupancy;
    budget = new Budget(pace);
  }

  void earn() {
    budget.earn();
  }

  void spend(long steps) {
    budget.spend(fresh ? steps : 0);
  }

  /** Whether a pass may begin. If not, {@link #nextPass} says when. */
  boolean begin(Instant now) {
    postponed =
        !budget.isInCredit()
            && now.isAfter(lastPass)
            && now.isBefore(lastPass.plus(pace.interval()));
    if (!postponed) {
      lastPass = now;
      fresh = budget.isInCredit();
      passes++;
      thriftyPasses += fresh ? 0 : 1;
      if (fresh && !kept.isEmpty()) {
        kept.clear();
      }
    }
    return !postponed;
  }

  /** There is nothing for a postponed pass to do. */
  void callOff() {
    postponed = false;
  }

  Optional<Instant> nextPass() {
    return postponed ? Optional.of(lastPass.plus(pace.interval())) : Optional.empty();
  }

  boolean isFresh() {
    return fresh;
  }

  boolean remembers(Ticket ticket) {
    return kept.containsKey(ticket);
  }

  void forget(Ticket ticket) {
    kept.remove(ticket);
  }

  /** The fraction of all passes that were not fresh. */
  double thrift() {
    return (double) thriftyPasses / Math.max(1, passes);
  }

  /**
   * @param first no job ahead of it has a reservation
   */
  Optional<Reservations.Reservation> reserve(
      Ticket ticket, boolean first, Reservations ahead, Instant now, Instant horizon) {
    Optional<Reservations.Reservation> old = fresh ? null : kept.get(ticket);
    if (old != null && old.filter(promise -> promise.from().isBefore(now)).isEmpty()) {
      return first ? old.map(this::withNodesThatCameFree) : old;
    }
    if (!first && (!fresh || budget.isSpent())) {
      return Optional.empty();
    }
    long before = ahead.steps();
    Optional<Reservations.Reservation> found = ahead.earliest(ticket, now, horizon);
    spend(ahead.steps() - before);
    kept.put(ticket, found);
    return found;
  }

  /**
   * Jobs end early. A fresh plan would claim their nodes for the first in line, so this one does
   * too.
   */
  private Reservations.Reservation withNodesThatCameFree(Reservations.Reservation old) {
    Ledger ledger = occupancy.ledger();
    Demand demand = old.ticket().demand();
    Placer placer = new Placer(demand, old.ticket().user());
    BitSet nodes = (BitSet) old.nodes().clone();
    for (Part part : demand.parts()) {
      BitSet free = (BitSet) part.hosts().eligible().clone();
      free.andNot(nodes);
      ledger.keepThoseWithIdleCores(free);
      for (int node = free.nextSetBit(0); node >= 0; node = free.nextSetBit(node + 1)) {
        if (ledger.node(node).idleCpus() >= part.size().cpusPerNode()
            && placer.fit(ledger.site(), part, ledger.node(node)) instanceof Offer) {
          nodes.set(node);
        }
      }
    }
    return new Reservations.Reservation(
        old.ticket(), old.from(), old.to(), old.allocation(), nodes);
  }
}
