package org.qferry.server.zone;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A zone as POSIX writes it: {@code JST-9}, {@code EST5EDT,M3.2.0,M11.1.0}. */
final class PosixZone {
  /** Java's yearly rules cannot say "day 59" or "at 26:00", so each year's changes are listed. */
  private static final int FIRST_YEAR = 1970;

  private static final int LAST_YEAR = 2200;

  private static final String NAME = "(?:[A-Za-z]{3,}|<[A-Za-z0-9+-]{3,}>)";
  private static final String TIME = "[+-]?[0-9]{1,3}(?::[0-9]{1,2}){0,2}";
  private static final String DAY =
      "M(?:0?[1-9]|1[0-2])\\.[1-5]\\.[0-6]|J?(?:[0-2]?[0-9]{1,2}|3[0-5][0-9]|36[0-5])";
  private static final String RULE = "(?:" + DAY + ")(?:/" + TIME + ")?";
  private static final Pattern ZONE =
      Pattern.compile(
          "%1$s(?<standard>%2$s)(?<summer>%1$s(?<offset>%2$s)?(?:,(?<start>%3$s)(?:,(?<end>%3$s))?)?)?"
              .formatted(NAME, TIME, RULE));

  private PosixZone() {}

  /** Absent if the text does not start with a zone. The C library ignores the rest too. */
  static Optional<Offsets> parse(String text) {
    Matcher zone = ZONE.matcher(text);
    if (!zone.matches() && !zone.lookingAt()) {
      return Optional.empty();
    }
    // POSIX counts hours to the west.
    ZoneOffset standard = ZoneOffset.ofTotalSeconds(-seconds(zone.group("standard")));
    NavigableMap<Long, ZoneOffset> changes = new TreeMap<>();
    if (zone.group("summer") != null) {
      ZoneOffset summer =
          ZoneOffset.ofTotalSeconds(
              zone.group("offset") != null
                  ? -seconds(zone.group("offset"))
                  : standard.getTotalSeconds() + 3600);
      // With no rules, those of the United States.
      Change start = Change.of(Objects.requireNonNullElse(zone.group("start"), "M3.2.0"));
      Change end = Change.of(Objects.requireNonNullElse(zone.group("end"), "M11.1.0"));
      for (int year = FIRST_YEAR - 1; year <= LAST_YEAR; year++) {
        // In this order, a summer that starts as the last one ends goes on.
        changes.put(start.in(year, standard), summer);
        changes.put(end.in(year, summer), standard);
      }
    }
    return Optional.of(new Offsets(standard, changes));
  }

  /** When the clocks change: on a day of each year, so many seconds after its midnight. */
  private record Change(IntFunction<LocalDate> day, int second) {
    static Change of(String rule) {
      String[] parts = rule.split("/", -1);
      return new Change(dayOf(parts[0]), seconds(parts.length > 1 ? parts[1] : "2"));
    }

    long in(int year, ZoneOffset before) {
      return day.apply(year).atStartOfDay().toEpochSecond(before) + second;
    }
  }

  private static IntFunction<LocalDate> dayOf(String text) {
    if (text.startsWith("M")) {
      String[] parts = text.substring(1).split("\\.", -1);
      int month = Integer.parseInt(parts[0]);
      int week = Integer.parseInt(parts[1]);
      DayOfWeek weekday = DayOfWeek.SUNDAY.plus(Integer.parseInt(parts[2]));
      return year ->
          LocalDate.of(year, month, 1)
              .with(TemporalAdjusters.dayOfWeekInMonth(week == 5 ? -1 : week, weekday));
    } else if (text.startsWith("J")) {
      // Counted from 1, as in a year with no 29 February.
      return MonthDay.from(LocalDate.ofYearDay(1970, Integer.parseInt(text.substring(1))))::atYear;
    }
    int daysBefore = Integer.parseInt(text);
    return year -> LocalDate.of(year, 1, 1).plusDays(daysBefore);
  }

  private static int seconds(String time) {
    String[] parts = time.replaceFirst("^[+-]", "").split(":", -1);
    int seconds = 0;
    for (int part = 0; part < 3; part++) {
      seconds = 60 * seconds + (part < parts.length ? Integer.parseInt(parts[part]) : 0);
    }
    return time.startsWith("-") ? -seconds : seconds;
  }
}
