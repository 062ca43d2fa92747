package org.qferry.engine.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.placement.Placer;
import org.qferry.model.job.JobId;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Placing;

/**
 * Starts a job out of turn if that delays none of those ahead of it. Their reservations are worked
 * out only once some job could use the room, which on a full cluster is seldom.
 */
final class Backfill {
  private final Occupancy occupancy;
  private final BitSet up;
  private final Optional<Duration> window;
  private final int depth;
  private final Reservations reservations;
  private final Deque<Ticket> passedOver = new ArrayDeque<>();
  private final Set<List<Object>> noRoomFor = new HashSet<>();

  Backfill(Occupancy occupancy) {
    this.occupancy = occupancy;
    Ledger ledger = occupancy.ledger();
    up = ledger.site().up();
    window = ledger.site().site().get(Placing.BACKFILL_WINDOW);
    depth = ledger.site().site().get(Placing.BACKFILL_DEPTH).orElse(Integer.MAX_VALUE);
    reservations = new Reservations(occupancy);
  }

  /** Tickets must come in their order. One that does not start is protected from the later ones. */
  Optional<Start> consider(Ticket ticket, Instant now) {
    if (occupancy.barrier(ticket, false).isPresent()) {
      return Optional.empty();
    }
    Optional<Start> start = hasRoom(ticket) ? startAround(ticket, now) : Optional.empty();
    if (start.isEmpty() && occupancy.barrier(ticket, true).isEmpty()) {
      passOver(ticket);
    }
    return start;
  }

  void passOver(Ticket ticket) {
    passedOver.add(ticket);
  }

  void jobStarted(JobId job) {
    passedOver.removeIf(ticket -> ticket.job().equals(job));
    reservations.jobStarted();
  }

  private boolean hasRoom(Ticket ticket) {
    Ledger ledger = occupancy.ledger();
    if (ticket.demand().manner().jobsPerCore() == 1
        && ledger.idleCpus() < ticket.demand().fewestCpus()) {
      return false;
    }
    List<Object> kind = List.of(ticket.demand(), ticket.user());
    if (!noRoomFor.contains(kind)
        && new Placer(ticket.demand(), ticket.user()).place(ledger, up).isPresent()) {
      return true;
    }
    noRoomFor.add(kind);
    return false;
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
          reservations.earliest(passedOver.remove(), now, horizon);
      if (made.isPresent()) {
        reservations.add(made.get());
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
  Optional<Start> startAround(Ticket ticket, Instant now) {
    Optional<Start> start = startBetween(reservations, ticket, now);
    int seen = reservations.all().size();
    while (start.isPresent()) {
      Reservations.Reservation made = reserveNext(now).orElse(null);
      if (made == null) {
        return seen == reservations.all().size() ? start : startBetween(reservations, ticket, now);
      }
      if (made.from().isBefore(ticket.end(now))
          && made.nodes().intersects(reservations.nodesOf(start.get().allocation()))) {
        start = startBetween(reservations, ticket, now);
        seen = reservations.all().size();
      }
    }
    return start;
  }

  private Optional<Start> startBetween(Reservations promised, Ticket ticket, Instant now) {
    // A job with no limit must not slip in before another's start just because both count a year.
    Instant end = ticket.timeLimit(now).isPresent() ? ticket.end(now) : Instant.MAX;
    return occupancy
        .place(ticket, promised.unreserved(now, end), now)
        .map(allocation -> new Start(ticket, allocation, ticket.timeLimit(now)))
        .or(
            () ->
                ticket
                    .request()
                    .get(Limits.LEAST_WALLTIME)
                    .flatMap(least -> startShortened(promised, ticket, least, now)));
  }

  /** A job that would accept less time gets all that there is before its nodes are wanted. */
  private Optional<Start> startShortened(
      Reservations promised, Ticket ticket, Duration least, Instant now) {
    return occupancy
        .place(ticket, promised.unreserved(now, Ticket.end(now, Optional.of(least))), now)
        .map(
            allocation -> {
              Optional<Duration> gap =
                  promised.firstClaimOn(allocation).map(claim -> Duration.between(now, claim));
              return new Start(
                  ticket,
                  allocation,
                  Stream.concat(gap.stream(), ticket.timeLimit(now).stream())
                      .min(Comparator.naturalOrder()));
            });
  }
}
