package org.qferry.scheduler.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Optional;
import org.qferry.model.job.Allocation;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.placement.Offer;
import org.qferry.scheduler.placement.Placer;

/**
 * Searches for the soonest that one job can start without delaying any reservation. Only the end of
 * a running job or of a reservation can make room, so those are the times to try. Placing is dear,
 * so a time is tried only once enough CPUs have come free since the last try.
 */
final class EarliestStart {
  private static final Duration WEEK = Duration.ofDays(7);

  // In the steps of a Limits.
  private static final int COST_OF_A_SEARCH = 500;
  private static final int COST_OF_A_NODE = 30;

  private final QueueEntry queueEntry;
  private final Occupancy occupancy;
  private final Reservations promised;
  private final Placer placer;
  private final ResourcesInUse future;
  private final BitSet eligible;
  private final boolean sharesCores;

  /** How many more CPUs must come free before the job could fit. */
  private long lacking;

  private long steps = COST_OF_A_SEARCH;

  EarliestStart(QueueEntry queueEntry, Occupancy occupancy, Reservations promised) {
    this.queueEntry = queueEntry;
    this.occupancy = occupancy;
    this.promised = promised;
    placer = new Placer(queueEntry.demand(), queueEntry.user());
    future = occupancy.ledger().copy();
    eligible = queueEntry.demand().eligible();
    sharesCores = queueEntry.demand().constraints().jobsPerCore() > 1;
  }

  Optional<Reservations.Reservation> search(ReleaseTimes timeline, Instant now, Instant horizon) {
    // A job that is past its limit is about to be ended.
    Instant soon = now.plusSeconds(1);
    Instant lastChange = now;
    int next = 0;
    for (Instant at = now; !at.isAfter(horizon) && at.isBefore(Instant.MAX); ) {
      Optional<Reservations.Reservation> found = lacking <= 0 ? attempt(at) : Optional.empty();
      if (found.isPresent()) {
        return found;
      }
      ReleaseTimes.Step step = timeline.step(next);
      Instant jobEnd = step == null ? Instant.MAX : step.at().isBefore(soon) ? soon : step.at();
      Instant change = earlier(jobEnd, promised.nextEnd(at));
      // The site's own reservations repeat, so a week after all else they bring nothing new.
      Instant reopening =
          at.isAfter(lastChange.plus(WEEK))
              ? Instant.MAX
              : occupancy.bookings().nextEnd(at).orElse(Instant.MAX);
      at = earlier(change, reopening);
      if (at.equals(reopening)) {
        lacking = 0;
      }
      if (at.equals(change) && at.isBefore(Instant.MAX)) {
        lastChange = at;
        next = advance(timeline, next, at);
      }
    }
    return Optional.empty();
  }

  long steps() {
    return steps;
  }

  /** Lets every job and reservation end that is over by a time. Returns the next step. */
  private int advance(ReleaseTimes timeline, int first, Instant at) {
    Instant end = queueEntry.end(at);
    int next = first;
    for (ReleaseTimes.Step step = timeline.step(next);
        step != null && !step.at().isAfter(at);
        step = timeline.step(++next)) {
      for (NodeUse node : step.nodes()) {
        future.put(node);
        credit(node.machine().index(), at, end);
      }
    }
    promised
        .endingAt(at)
        .forEach(
            reservation -> reservation.nodes().stream().forEach(node -> credit(node, at, end)));
    return next;
  }

  private void credit(int node, Instant from, Instant to) {
    steps += COST_OF_A_NODE;
    if (lacking > 0 && eligible.get(node) && promised.isUnreserved(node, from, to)) {
      lacking -= roomOn(future.node(node));
    }
  }

  /** No fewer than the CPUs that the node could give to the job. */
  private int roomOn(NodeUse node) {
    for (ChunkDemand part : queueEntry.demand().parts()) {
      if ((sharesCores || node.idleCpus() >= part.size().cpusPerNode())
          && placer.fit(future.site(), part, node) instanceof Offer) {
        return sharesCores ? node.machine().cpus() : node.idleCpus();
      }
    }
    return 0;
  }

  private Optional<Reservations.Reservation> attempt(Instant at) {
    Instant end = queueEntry.end(at);
    BitSet nodes = occupancy.unbooked(promised.unreserved(at, end), queueEntry, at, end);
    nodes.and(eligible);
    if (!sharesCores) {
      future.keepThoseWithIdleCores(nodes);
    }
    steps += promised.all().size() + (long) nodes.cardinality() * COST_OF_A_NODE;
    lacking = queueEntry.demand().fewestCpus();
    for (int node = nodes.nextSetBit(0);
        node >= 0 && lacking > 0;
        node = nodes.nextSetBit(node + 1)) {
      lacking -= roomOn(future.node(node));
    }
    Optional<Allocation> found = lacking > 0 ? Optional.empty() : placer.place(future, nodes);
    lacking = Math.max(lacking, 1);
    return found.map(
        allocation ->
            new Reservations.Reservation(
                queueEntry, at, end, allocation, promised.nodesOf(allocation)));
  }

  private static Instant earlier(Instant a, Instant b) {
    return a.isBefore(b) ? a : b;
  }
}
