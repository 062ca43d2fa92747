package org.qferry.shims.lsf.report;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;

/**
 * {@code FROM,TO}, as {@code bhist} and {@code bacct} take it. Each end is {@code
 * [[year/]month/]day[/hour:minute]}, {@code hour:minute}, {@code .} for now, {@code .-DAYS}, or
 * empty. One alone stands for its whole day, or minute.
 */
public record Interval(Instant from, Instant to) {
  private static final Pattern DAYS_AGO = Pattern.compile("\\.(?:-([0-9]{1,5}))?");
  private static final Pattern DATE =
      Pattern.compile("(?:([0-9]{4})/)?(?:([0-9]{1,2})/)?([0-9]{1,2})");
  private static final Pattern TIME = Pattern.compile("(?:(.+)/)?([0-9]{1,2}):([0-9]{1,2})");

  /** Absent if the option was not given. */
  public static Optional<Interval> of(ShimCall call, String option) throws Complaint {
    Optional<String> text = call.value(option);
    try {
      return text.map(given -> parse(given, call.now()));
    } catch (DateTimeException unsound) {
      throw Lsf.failure(text.orElseThrow() + ": Bad time specification");
    }
  }

  /** Whether a job's time lies in the option's interval, if that is given. */
  public static <T> Predicate<T> filter(
      ShimCall call, String option, Function<T, Optional<Instant>> time) throws Complaint {
    Optional<Interval> interval = of(call, option);
    return job ->
        interval.isEmpty() || time.apply(job).filter(interval.get()::contains).isPresent();
  }

  static Interval parse(String text, ZonedDateTime now) {
    String[] ends = text.split(",", 2);
    String last = ends[ends.length - 1];
    Interval whole =
        new Interval(
            ends[0].isEmpty() ? Instant.EPOCH : period(ends[0], now).from,
            last.isEmpty() ? now.toInstant() : period(last, now).to);
    if (whole.from.isAfter(whole.to)) {
      throw new DateTimeException("it runs backwards");
    }
    return whole;
  }

  private static Interval period(String text, ZonedDateTime now) {
    Matcher ago = DAYS_AGO.matcher(text);
    if (ago.matches()) {
      Instant then = now.minusDays(OptionValues.field(ago, 1, 0)).toInstant();
      return new Interval(then, then);
    }
    Matcher time = TIME.matcher(text);
    ZonedDateTime start =
        !time.matches()
            ? day(text, now)
            : (time.group(1) == null ? now.truncatedTo(ChronoUnit.DAYS) : day(time.group(1), now))
                .withHour(OptionValues.field(time, 2, 0))
                .withMinute(OptionValues.field(time, 3, 0));
    return new Interval(
        start.toInstant(),
        (time.matches() ? start.plusMinutes(1) : start.plusDays(1)).toInstant().minusNanos(1));
  }

  private static ZonedDateTime day(String text, ZonedDateTime now) {
    Matcher date = DATE.matcher(text);
    if (!date.matches() || (date.group(1) != null && date.group(2) == null)) {
      throw new DateTimeException("not a day");
    }
    return LocalDate.of(
            OptionValues.field(date, 1, now.getYear()),
            OptionValues.field(date, 2, now.getMonthValue()),
            OptionValues.field(date, 3, 1))
        .atStartOfDay(now.getZone());
  }

  public boolean contains(Instant time) {
    return !time.isBefore(from) && !time.isAfter(to);
  }
}
