package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Allocation;
import org.qferry.scheduler.capacity.SiteIndex;

/** The whole nodes that are promised to waiting jobs, and for when. */
final class Reservations {
  private final Occupancy occupancy;
  private final SiteIndex site;
  private final List<Reservation> made = new ArrayList<>();
  private final NavigableMap<Instant, List<Reservation>> byEnd = new TreeMap<>();
  private final Map<Integer, List<Reservation>> byNode = new HashMap<>();
  private @Nullable ReleaseTimes timeline;
  private int indexed;
  private long steps;

  record Reservation(
      QueueEntry queueEntry, Instant from, Instant to, Allocation allocation, BitSet nodes) {
    boolean overlaps(Instant start, Instant end) {
      return from.isBefore(end) && to.isAfter(start);
    }
  }

  Reservations(Occupancy occupancy) {
    this.occupancy = occupancy;
    site = occupancy.ledger().site();
  }

  List<Reservation> all() {
    return made;
  }

  void add(Reservation reservation) {
    made.add(reservation);
  }

  /** Only a search needs them by time and by node. */
  private void index() {
    for (Reservation reservation : made.subList(indexed, made.size())) {
      byEnd.computeIfAbsent(reservation.to(), end -> new ArrayList<>()).add(reservation);
      reservation.nodes().stream()
          .forEach(node -> byNode.computeIfAbsent(node, n -> new ArrayList<>()).add(reservation));
    }
    indexed = made.size();
  }

  /** The work that searches have taken so far, as a {@link BackfillLimits} counts it. */
  long steps() {
    return steps;
  }

  void jobStarted() {
    timeline = null;
  }

  /** The nodes that are up, and promised to nobody at any time from {@code from} to {@code to}. */
  BitSet unreserved(Instant from, Instant to) {
    BitSet nodes = site.up();
    for (Reservation reservation : made) {
      if (reservation.overlaps(from, to)) {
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

  boolean isUnreserved(int node, Instant from, Instant to) {
    for (Reservation reservation : byNode.getOrDefault(node, List.of())) {
      if (reservation.overlaps(from, to)) {
        return false;
      }
    }
    return true;
  }

  /** {@link Instant#MAX} after the last. */
  Instant nextEnd(Instant after) {
    return Objects.requireNonNullElse(byEnd.higherKey(after), Instant.MAX);
  }

  List<Reservation> endingAt(Instant at) {
    return byEnd.getOrDefault(at, List.of());
  }

  /** The soonest that a job can start without delaying any of these. */
  Optional<Reservation> earliest(QueueEntry queueEntry, Instant now, Instant horizon) {
    if (timeline == null) {
      timeline = new ReleaseTimes(occupancy);
    }
    index();
    EarliestStart opening = new EarliestStart(queueEntry, occupancy, this);
    Optional<Reservation> found = opening.search(timeline, now, horizon);
    steps += opening.steps();
    return found;
  }

  BitSet nodesOf(Allocation allocation) {
    return site.indexesOf(allocation);
  }
}
