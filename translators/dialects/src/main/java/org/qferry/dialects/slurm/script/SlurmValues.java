package org.qferry.dialects.slurm.script;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.JobId;
import org.qferry.model.quantity.Memory;

/** Slurm's ways to write a time and a size. */
public final class SlurmValues {
  /**
   * The most that Slurm keeps in 16 bits: the two values above it stand for "unset" and "no limit".
   */
  public static final int LARGEST_SHORT = 65_533;

  private static final Pattern TIME =
      Pattern.compile("(?:([0-9]{1,6})-)?([0-9]{1,9})(?::([0-9]{1,9}))?(?::([0-9]{1,9}))?");
  private static final Set<String> NO_LIMIT = Set.of("infinite", "unlimited", "-1");
  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,19})(?:([KMGT])B?)?", Pattern.CASE_INSENSITIVE);
  private static final Pattern COUNT =
      Pattern.compile("([0-9]{1,9})(?:([KMGT])B?)?", Pattern.CASE_INSENSITIVE);
  private static final Pattern FROM_NOW = Pattern.compile("now(?:\\+([0-9]{1,9}) ?([a-z]*))?");
  private static final Pattern AGO = Pattern.compile("now-(.*)");
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?:(?<word>today|tomorrow)|(?<year>[0-9]{4})-(?<month>[0-9]{2})-(?<day>[0-9]{2})"
              + "|(?<usMonth>[0-9]{2})[/.]?(?<usDay>[0-9]{2})(?:[/.]?(?<usYear>[0-9]{2}))?)?[t -]?"
              + "(?:(?<hour>[0-9]{1,2})(?::(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}))?)? ?(?<half>am|pm)?)?");
  private static final Map<String, String> NAMED_TIMES =
      Map.of(
          "midnight",
          "00:00",
          "elevenses",
          "11:00",
          "noon",
          "12:00",
          "fika",
          "15:00",
          "teatime",
          "16:00");
  private static final Map<String, Integer> SECONDS_IN =
      Map.of("", 1, "second", 1, "minute", 60, "hour", 3600, "day", 86400, "week", 604800);

  private static final DateTimeFormatter PRINTED_MOMENT =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss", Locale.ROOT);

  private SlurmValues() {}

  /** Rounded up to minutes. Nothing stands for no limit, which 0 means too. */
  public static Optional<Duration> time(String text) throws SyntaxException {
    if (NO_LIMIT.contains(text.toLowerCase(Locale.ROOT))) {
      return Optional.empty();
    }
    Matcher parts = OptionValues.match(TIME, text, "minutes, MM:SS, HH:MM:SS or DAYS-HH[:MM[:SS]]");
    long first = OptionValues.field(parts, 2);
    long second = OptionValues.field(parts, 3);
    long seconds =
        parts.group(1) != null || parts.group(4) != null
            ? ((OptionValues.field(parts, 1) * 24 + first) * 60 + second) * 60
                + OptionValues.field(parts, 4)
            : first * 60 + second;
    return seconds == 0 ? Optional.empty() : Optional.of(Duration.ofMinutes((seconds + 59) / 60));
  }

  /** {@code [D-]HH:MM:SS} */
  public static String printTime(Duration time) {
    return (time.toDays() > 0 ? time.toDays() + "-" : "")
        + "%02d:%02d:%02d"
            .formatted(time.toHoursPart(), time.toMinutesPart(), time.toSecondsPart());
  }

  /** A bare number is MB, and anything is rounded up to MB. */
  public static Memory size(String text) throws SyntaxException {
    Matcher parts =
        OptionValues.match(SIZE, text, "a whole number of MB, or one with K, M, G or T");
    Memory size =
        OptionValues.size(
            parts.group(1), OptionValues.unit(parts.group(2) == null ? "M" : parts.group(2)));
    return Memory.ofMegabytes(1).times(size.megabytes());
  }

  /** Rounded up to MB, in the largest unit that is then exact. */
  public static String printSize(Memory size) {
    long megabytes = size.megabytes();
    int unit = megabytes == 0 ? 0 : Math.min(2, Long.numberOfTrailingZeros(megabytes) / 10);
    return (megabytes >> (10 * unit)) + String.valueOf("MGT".charAt(unit));
  }

  /** {@code 12}, or {@code 12_3} for an element. */
  public static String printId(JobId id) {
    return id.number() + (id.index().isPresent() ? "_" + id.index().getAsInt() : "");
  }

  /** As {@link #moment} reads it, and as Slurm's commands show it. */
  public static String printMoment(Instant time, ZoneId zone) {
    return PRINTED_MOMENT.format(time.atZone(zone));
  }

  /** As {@code --begin} and {@code --deadline} take it. */
  public static Instant moment(String text, ZonedDateTime now) throws SyntaxException {
    String lower = text.toLowerCase(Locale.ROOT);
    Matcher offset = FROM_NOW.matcher(lower);
    if (offset.matches()) {
      String unit = offset.group(2) == null ? "" : offset.group(2).replaceFirst("s$", "");
      return now.toInstant()
          .plusSeconds(OptionValues.field(offset, 1) * OptionValues.oneOf(SECONDS_IN, unit));
    }
    Matcher parts =
        OptionValues.match(
            MOMENT,
            NAMED_TIMES.getOrDefault(lower, lower),
            "HH:MM, YYYY-MM-DD[THH:MM] or now+COUNT[units]");
    List<Integer> fields = new ArrayList<>(date(parts, now));
    int hour = number(parts, "hour");
    fields.add(
        parts.group("half") == null
            ? hour
            : hour % 12 + (parts.group("half").equals("pm") ? 12 : 0));
    fields.add(number(parts, "minute"));
    return OptionValues.nextTime(now, fields, number(parts, "second"));
  }

  /**
   * As sacct takes it: also {@code now-COUNT[units]}, and what is left out is filled in looking
   * back.
   */
  public static Instant pastMoment(String text, ZonedDateTime now) throws SyntaxException {
    String lower = text.toLowerCase(Locale.ROOT);
    Matcher ago = AGO.matcher(lower);
    if (ago.matches()) {
      return now.toInstant()
          .minus(Duration.between(now.toInstant(), moment("now+" + ago.group(1), now)));
    }
    Matcher parts = MOMENT.matcher(lower);
    boolean lacksYear =
        parts.matches() && parts.group("usDay") != null && parts.group("usYear") == null;
    ZonedDateTime today = now.toLocalDate().atStartOfDay(now.getZone());
    if (lacksYear) {
      return moment(text, today.withDayOfMonth(1).minusMonths(11));
    }
    return moment(text, lower.startsWith("now") ? now : today);
  }

  /** Of a generic resource or a licence, if the text is a count at all. */
  static OptionalLong count(String text) {
    Matcher parts = COUNT.matcher(text);
    if (!parts.matches()) {
      return OptionalLong.empty();
    }
    long unit = parts.group(2) == null ? 1 : OptionValues.unit(parts.group(2));
    return OptionalLong.of(new Memory(unit).times(OptionValues.field(parts, 1)).bytes());
  }

  private static List<Integer> date(Matcher parts, ZonedDateTime now) {
    if (parts.group("word") != null) {
      ZonedDateTime day = now.plusDays(parts.group("word").equals("today") ? 0 : 1);
      return List.of(day.getYear(), day.getMonthValue(), day.getDayOfMonth());
    } else if (parts.group("year") != null) {
      return List.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
    } else if (parts.group("usYear") != null) {
      return List.of(
          2000 + number(parts, "usYear"), number(parts, "usMonth"), number(parts, "usDay"));
    }
    return parts.group("usDay") == null
        ? List.of()
        : List.of(number(parts, "usMonth"), number(parts, "usDay"));
  }

  private static int number(Matcher parts, String group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
