package org.qferry.scheduler.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Site;

/**
 * Starts a job out of turn if that delays none of those ahead of it. Their reservations are worked
 * out only once some job could use the room, which on a full cluster is seldom.
 */
final class Backfill {
  /** In the steps of a {@link BackfillLimits}. */
  private static final int COST_OF_A_PLACEMENT = 300;

  private final Occupancy occupancy;
  private final BackfillTimer planner;
  private final Optional<Duration> window;
  private final int depth;
  private final Reservations reservations;
  private final Deque<QueueEntry> passedOver = new ArrayDeque<>();

  /**
   * For each kind of job that has failed to start, the fewest seconds with which it is sure to fail
   * again.
   */
  private final Map<Object, Long> failsFrom = new HashMap<>();

  private Instant lastAsked = Instant.MIN;
  private @Nullable IdleWindows room;

  /** For looking ahead without starting anything. */
  Backfill(Occupancy occupancy) {
    this(occupancy, new BackfillTimer(BackfillLimits.THOROUGH, occupancy));
  }

  Backfill(Occupancy occupancy, BackfillTimer planner) {
    this.occupancy = occupancy;
    this.planner = planner;
    Site site = occupancy.ledger().site().site();
    window = site.get(Placing.BACKFILL_WINDOW);
    depth = site.get(Placing.BACKFILL_DEPTH).orElse(Integer.MAX_VALUE);
    reservations = new Reservations(occupancy);
  }

  /**
   * Queue entries must come in their order, and have no barrier. One that does not start is
   * protected from the later ones.
   */
  Optional<Start> consider(QueueEntry queueEntry, Instant now) {
    Optional<Start> start =
        queueEntry.fewestIdleCpus() <= occupancy.ledger().idleCpus()
            ? tryToStart(queueEntry, now)
            : Optional.empty();
    boolean first = passedOver.isEmpty() && reservations.all().isEmpty();
    if (start.isEmpty()
        && reservations.all().size() < depth
        && (planner.isFresh() || first || planner.remembers(queueEntry))
        && !occupancy.bars(queueEntry, true)) {
      passOver(queueEntry);
    }
    return start;
  }

  private Optional<Start> tryToStart(QueueEntry queueEntry, Instant now) {
    if (!now.equals(lastAsked)) {
      lastAsked = now;
      failsFrom.clear();
      room = null;
    }
    if (!planner.isFresh() && !passedOver.isEmpty()) {
      // Old reservations cost nothing to take over, and may save a placement.
      reserved(now);
    }
    if (!room(now).mayHold(queueEntry)) {
      return Optional.empty();
    }
    Object kind = occupancy.kindOf(queueEntry);
    Long failed = failsFrom.get(kind);
    if (failed != null && queueEntry.fewestSeconds() >= failed) {
      return Optional.empty();
    }
    planner.spend(COST_OF_A_PLACEMENT);
    Optional<Start> start = startAround(queueEntry, now);
    if (start.isEmpty() && queueEntry.fewestSeconds() > 0) {
      boolean onlyByBand = occupancy.bookings().isEmpty() && queueEntry.fewestIdleCpus() > 0;
      failsFrom.put(
          kind,
          onlyByBand
              ? room(now).forJobsOf(queueEntry.fewestSeconds()).longerThan() + 1
              : queueEntry.fewestSeconds());
    }
    return start;
  }

  private IdleWindows room(Instant now) {
    if (room == null) {
      room = new IdleWindows(occupancy.ledger(), reservations.all(), now);
      planner.spend(COST_OF_A_PLACEMENT);
    }
    return room;
  }

  void passOver(QueueEntry queueEntry) {
    passedOver.add(queueEntry);
  }

  void jobStarted(List<QueueEntry> queueEntries) {
    // Only a job of several queues can have been passed over in one of them.
    if (queueEntries.size() > 1) {
      passedOver.removeAll(queueEntries);
    }
    reservations.jobStarted();
    room = null;
  }

  /** With a reservation for each job that was passed over, as far as the site protects them. */
  Reservations reserved(Instant now) {
    Optional<Reservations.Reservation> made;
    do {
      made = reserveNext(now);
    } while (made.isPresent());
    return reservations;
  }

  /** Empty when there is no other job to protect. */
  private Optional<Reservations.Reservation> reserveNext(Instant now) {
    Instant horizon = window.map(now::plus).orElse(Instant.MAX);
    while (!passedOver.isEmpty() && reservations.all().size() < depth) {
      Optional<Reservations.Reservation> made =
          planner.reserve(
              passedOver.remove(), reservations.all().isEmpty(), reservations, now, horizon);
      if (made.isPresent()) {
        reservations.add(made.get());
        room = null;
        return made;
      }
    }
    passedOver.clear();
    return Optional.empty();
  }

  /**
   * Where the job could start now, without delaying any that was passed over. Reservations only
   * take room away, so once those made so far leave none, the rest need not be made.
   */
  Optional<Start> startAround(QueueEntry queueEntry, Instant now) {
    Optional<Start> start = startBetween(reservations, queueEntry, now);
    int seen = reservations.all().size();
    while (start.isPresent()) {
      Reservations.Reservation made = reserveNext(now).orElse(null);
      if (made == null) {
        return seen == reservations.all().size()
            ? start
            : startBetween(reservations, queueEntry, now);
      }
      if (made.from().isBefore(queueEntry.end(now))
          && made.nodes().intersects(reservations.nodesOf(start.get().allocation()))) {
        start = startBetween(reservations, queueEntry, now);
        seen = reservations.all().size();
      }
    }
    return start;
  }

  private Optional<Start> startBetween(Reservations promised, QueueEntry queueEntry, Instant now) {
    // A job with no limit must not slip in before another's start just because both count a year.
    Instant end = queueEntry.timeLimit(now).isPresent() ? queueEntry.end(now) : Instant.MAX;
    return occupancy
        .place(queueEntry, promised.unreserved(now, end), now)
        .map(allocation -> new Start(queueEntry, allocation, queueEntry.timeLimit(now)))
        .or(
            () ->
                queueEntry
                    .request()
                    .get(Limits.LEAST_WALLTIME)
                    .flatMap(least -> startShortened(promised, queueEntry, least, now)));
  }

  /** A job that would accept less time gets all that there is before its nodes are wanted. */
  private Optional<Start> startShortened(
      Reservations promised, QueueEntry queueEntry, Duration least, Instant now) {
    return occupancy
        .place(queueEntry, promised.unreserved(now, QueueEntry.end(now, Optional.of(least))), now)
        .map(
            allocation -> {
              Optional<Duration> gap =
                  promised.firstClaimOn(allocation).map(claim -> Duration.between(now, claim));
              return new Start(
                  queueEntry,
                  allocation,
                  Stream.concat(gap.stream(), queueEntry.timeLimit(now).stream())
                      .min(Comparator.naturalOrder()));
            });
  }
}
