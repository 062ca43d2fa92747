package org.qferry.shims.drmaa;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.shims.library.LibraryError;

/** DRMAA's forms of a time. */
final class DrmaaTimes {
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?:(?:(?:(?<year>\\d{2}|\\d{4})/)?(?<month>\\d\\d?)/)?(?<day>\\d\\d?) +)?(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d))?(?: *(?<zone>[-+]\\d\\d:\\d\\d))?");

  private DrmaaTimes() {}

  /** {@code [[h:]m:]s} */
  static Duration duration(String text) throws LibraryError {
    long seconds = 0;
    for (String part :
        text.matches("(\\d{1,9}:){0,2}\\d{1,9}") ? text.split(":", -1) : new String[0]) {
      seconds = seconds * 60 + Long.parseLong(part);
    }
    if (seconds == 0) {
      throw DrmaaError.INVALID_FORMAT.saying(
          "drmaa_wct_hlimit is '" + text + "', and must be [[hours:]minutes:]seconds, above zero");
    }
    return Duration.ofSeconds(seconds);
  }

  /** What is left out is now's, or the next after it if the time would then have passed. */
  static Instant moment(String name, String text, ZonedDateTime here) throws LibraryError {
    Matcher parts = MOMENT.matcher(text.strip());
    try {
      if (parts.matches()) {
        return moment(
            parts,
            parts.group("zone") == null
                ? here
                : here.withZoneSameInstant(ZoneOffset.of(parts.group("zone"))));
      }
    } catch (DateTimeException noSuchTime) {
      // It gets the message below.
    }
    throw DrmaaError.INVALID_FORMAT.saying(
        "%s is '%s', and must be [[[[CC]YY/]MM/]DD] hh:mm[:ss] [{-|+}UU:uu]".formatted(name, text));
  }

  private static Instant moment(Matcher parts, ZonedDateTime now) {
    LocalTime time =
        LocalTime.of(
            field(parts, "hour", 0),
            field(parts, "minute", 0),
            Math.min(59, field(parts, "second", 0)));
    if (parts.group("year") != null) {
      int year = field(parts, "year", 0);
      LocalDate date =
          LocalDate.of(
              year < 100 ? now.getYear() / 100 * 100 + year : year,
              field(parts, "month", 0),
              field(parts, "day", 0));
      return date.atTime(time).atZone(now.getZone()).toInstant();
    }
    // A 29th of February can be eight years off.
    return now.toLocalDate()
        .datesUntil(now.toLocalDate().plusYears(9))
        .filter(date -> field(parts, "month", date.getMonthValue()) == date.getMonthValue())
        .filter(date -> field(parts, "day", date.getDayOfMonth()) == date.getDayOfMonth())
        .map(date -> date.atTime(time).atZone(now.getZone()))
        .filter(
            moment ->
                !moment.isBefore(
                    now.truncatedTo(
                        parts.group("second") == null ? ChronoUnit.MINUTES : ChronoUnit.SECONDS)))
        .findFirst()
        .orElseThrow(() -> new DateTimeException("no such day"))
        .toInstant();
  }

  private static int field(Matcher parts, String name, int otherwise) {
    return parts.group(name) == null ? otherwise : Integer.parseInt(parts.group(name));
  }
}
