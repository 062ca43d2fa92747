package org.qferry.scheduler.policy;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;

/** The site's reservations: which nodes are kept for whom, and when. Times of day are local. */
public final class ReservationCalendar {
  private static final Duration WEEK = Duration.ofDays(7);

  private final List<Booking> bookings = new ArrayList<>();
  private final SiteIndex site;
  private final ZoneId zone = ZoneId.systemDefault();

  /** A reservation, and the answers that were last worked out for it. */
  private final class Booking {
    private final Reservation reservation;
    private final BitSet nodes;
    private final Map<JobCredentials, Boolean> listed = new HashMap<>();
    private Instant askedAt = Instant.MAX;
    private Optional<Stretch> stretch = Optional.empty();

    Booking(Reservation reservation, BitSet nodes) {
      this.reservation = reservation;
      this.nodes = nodes;
    }

    Reservation reservation() {
      return reservation;
    }

    BitSet nodes() {
      return nodes;
    }

    boolean admits(JobCredentials credentials, Duration length) {
      return listed.computeIfAbsent(credentials, who -> lists(reservation, who))
          || reservation
              .get(Reservation.MAX_WALLTIME)
              .filter(most -> length.compareTo(most) <= 0)
              .isPresent();
    }

    /** The stretch that is in force at a time, or else the first after it. */
    Optional<Stretch> next(Instant at) {
      if (at.isBefore(askedAt) || stretch.filter(known -> !known.to().isAfter(at)).isPresent()) {
        askedAt = at;
        stretch = stretchFrom(reservation, at);
      }
      return stretch;
    }
  }

  private record Stretch(Instant from, Instant to) {}

  public ReservationCalendar(SiteIndex site) {
    this.site = site;
    BitSet booked = new BitSet();
    for (Reservation reservation : site.site().list(Policy.RESERVATIONS)) {
      BitSet nodes = new BitSet();
      reservation
          .get(Reservation.NODES)
          .map(names -> names.stream().flatMap(name -> site.machine(name).stream()))
          .orElseGet(
              () ->
                  site.machines().stream()
                      .sorted(Comparator.comparing(machine -> booked.get(machine.index()))))
          .filter(
              machine ->
                  machine
                      .node()
                      .list(Node.FEATURES)
                      .containsAll(reservation.list(Reservation.FEATURES)))
          .limit(reservation.get(Reservation.NODE_COUNT).orElse(Integer.MAX_VALUE))
          .forEach(machine -> nodes.set(machine.index()));
      booked.or(nodes);
      bookings.add(new Booking(reservation, nodes));
    }
  }

  public boolean isEmpty() {
    return bookings.isEmpty();
  }

  /** Takes out of a set the nodes that are kept from a job at any time while it would run. */
  public void keepOut(BitSet nodes, JobCredentials credentials, Instant from, Instant to) {
    for (Booking booking : bookings) {
      if (!booking.admits(
              credentials, Duration.ofSeconds(to.getEpochSecond() - from.getEpochSecond()))
          && booking.next(from).filter(stretch -> stretch.from().isBefore(to)).isPresent()) {
        nodes.andNot(booking.nodes());
      }
    }
  }

  /** Takes out of a set the nodes that are kept from a job whenever it starts, from now on. */
  public void keepOutForGood(
      BitSet nodes, JobCredentials credentials, Instant now, Duration length) {
    for (Booking booking : bookings) {
      if (!booking.admits(credentials, length) && !leavesGap(booking, now, length)) {
        nodes.andNot(booking.nodes());
      }
    }
  }

  private static boolean leavesGap(Booking booking, Instant now, Duration length) {
    if (booking.reservation().has(Reservation.UNTIL)) {
      return true;
    }
    for (Instant start = now; start.isBefore(now.plus(WEEK.multipliedBy(2))); ) {
      Stretch next = booking.next(start).orElse(null);
      if (next == null || !next.from().isBefore(start.plus(length))) {
        return true;
      }
      start = next.to();
    }
    return false;
  }

  private static boolean lists(Reservation reservation, JobCredentials credentials) {
    return Map.of(
            Reservation.USERS,
            Dimension.USER,
            Reservation.GROUPS,
            Dimension.GROUP,
            Reservation.ACCOUNTS,
            Dimension.ACCOUNT,
            Reservation.QUEUES,
            Dimension.QUEUE,
            Reservation.QOS,
            Dimension.QOS)
        .entrySet()
        .stream()
        .anyMatch(
            list ->
                reservation.list(list.getKey()).stream()
                    .anyMatch(name -> credentials.is(list.getValue(), name)));
  }

  /** When nodes are next given back. */
  public Optional<Instant> nextEnd(Instant after) {
    Instant first = Instant.MAX;
    for (Booking booking : bookings) {
      Instant end = booking.next(after).map(Stretch::to).orElse(Instant.MAX);
      first = end.isBefore(first) ? end : first;
    }
    return Optional.of(first).filter(Instant.MAX::isAfter);
  }

  public List<Schedule.Window> windows(Instant now) {
    return bookings.stream()
        .flatMap(
            booking ->
                booking
                    .next(now)
                    .map(
                        stretch ->
                            new Schedule.Window(
                                booking.reservation(),
                                site.machines(booking.nodes()).map(Machine::name).toList(),
                                Optional.of(stretch.from()).filter(Instant.MIN::isBefore),
                                Optional.of(stretch.to()).filter(Instant.MAX::isAfter)))
                    .stream())
        .toList();
  }

  private Optional<Stretch> stretchFrom(Reservation reservation, Instant at) {
    if (reservation.period() == Reservation.Period.ALWAYS || reservation.has(Reservation.FROM)) {
      Stretch once =
          new Stretch(
              reservation.get(Reservation.FROM).orElse(Instant.MIN),
              reservation.get(Reservation.UNTIL).orElse(Instant.MAX));
      return Optional.of(once).filter(stretch -> stretch.to().isAfter(at));
    }
    boolean weekly = reservation.period() == Reservation.Period.WEEK;
    Duration period = weekly ? WEEK : Duration.ofDays(1);
    Duration start = reservation.get(Reservation.START).orElse(Duration.ZERO);
    Duration written = reservation.get(Reservation.END).orElse(period);
    Duration end = written.compareTo(start) > 0 ? written : written.plus(period);
    LocalDate today = at.atZone(zone).toLocalDate();
    LocalDate first =
        weekly ? today.with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY)) : today;
    return IntStream.rangeClosed(-1, 7)
        .mapToObj(n -> first.plusDays(n * period.toDays()))
        .filter(
            day ->
                weekly
                    || reservation
                        .get(Reservation.DAYS)
                        .map(days -> days.contains(day.getDayOfWeek()))
                        .orElse(true))
        .map(
            day ->
                new Stretch(
                    day.atStartOfDay().plus(start).atZone(zone).toInstant(),
                    day.atStartOfDay().plus(end).atZone(zone).toInstant()))
        .filter(stretch -> stretch.to().isAfter(at))
        .findFirst();
  }
}
