package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.placement.Offer;
import org.qferry.scheduler.placement.Placer;

/**
 * Decides when backfill may run, and whether it makes its reservations afresh. In debt, it reuses
 * those of the last fresh plan, and searches only for the first job in line.
 */
final class BackfillTimer {
  private final BackfillLimits backfillLimits;
  private final BackfillBudget budget;
  private final Occupancy occupancy;

  /** Empty for a queue entry that was found to have no start within the site's window. */
  private final Map<QueueEntry, Optional<Reservations.Reservation>> kept = new HashMap<>();

  private Instant lastPass = Instant.MIN;
  private boolean postponed;
  private boolean fresh = true;
  private long passes;
  private long thriftyPasses;

  BackfillTimer(BackfillLimits backfillLimits, Occupancy occupancy) {
    this.backfillLimits = backfillLimits;
    this.occupancy = occupancy;
    budget = new BackfillBudget(backfillLimits);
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
            && now.isBefore(lastPass.plus(backfillLimits.interval()));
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
    return postponed ? Optional.of(lastPass.plus(backfillLimits.interval())) : Optional.empty();
  }

  boolean isFresh() {
    return fresh;
  }

  boolean remembers(QueueEntry queueEntry) {
    return kept.containsKey(queueEntry);
  }

  void forget(QueueEntry queueEntry) {
    kept.remove(queueEntry);
  }

  /** The fraction of all passes that were not fresh. */
  double thrift() {
    return (double) thriftyPasses / Math.max(1, passes);
  }

  /**
   * @param first no job ahead of it has a reservation
   */
  Optional<Reservations.Reservation> reserve(
      QueueEntry queueEntry, boolean first, Reservations ahead, Instant now, Instant horizon) {
    Optional<Reservations.Reservation> old = fresh ? null : kept.get(queueEntry);
    if (old != null && old.filter(promise -> promise.from().isBefore(now)).isEmpty()) {
      return first ? old.map(this::withNodesThatCameFree) : old;
    }
    if (!first && (!fresh || budget.isSpent())) {
      return Optional.empty();
    }
    long before = ahead.steps();
    Optional<Reservations.Reservation> found = ahead.earliest(queueEntry, now, horizon);
    spend(ahead.steps() - before);
    kept.put(queueEntry, found);
    return found;
  }

  /**
   * Jobs end early. A fresh plan would claim their nodes for the first in line, so this one does
   * too.
   */
  private Reservations.Reservation withNodesThatCameFree(Reservations.Reservation old) {
    ResourcesInUse ledger = occupancy.ledger();
    Demand demand = old.queueEntry().demand();
    Placer placer = new Placer(demand, old.queueEntry().user());
    BitSet nodes = (BitSet) old.nodes().clone();
    for (ChunkDemand part : demand.parts()) {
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
        old.queueEntry(), old.from(), old.to(), old.allocation(), nodes);
  }
}
