package org.qferry.dialects.script.options;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.list.Term;
import org.qferry.model.Bytes;
import org.qferry.model.JobId;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.value.Export;
import org.qferry.model.request.value.WarningSignal;

/** The kinds of value that every dialect has. */
public final class OptionValues {
  private static final Pattern INTEGER = Pattern.compile("[-+]?[0-9]{1,18}");

  private OptionValues() {}

  /** A complaint about a value as a whole. */
  public static SyntaxException expected(String what) {
    return new SyntaxException("expected " + what, 0, 0);
  }

  public static Matcher match(Pattern form, String text, String what) throws SyntaxException {
    Matcher parts = form.matcher(text);
    if (!parts.matches()) {
      throw expected(what);
    }
    return parts;
  }

  /** A group of digits, or zero if it is left out. */
  public static long field(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Long.parseLong(parts.group(group));
  }

  public static int field(Matcher parts, int group, int otherwise) {
    return parts.group(group) == null ? otherwise : Integer.parseInt(parts.group(group));
  }

  /** As {@link #match}, for one term of a dependency. */
  public static Matcher matchJobId(Pattern form, String text, Term term) throws SyntaxException {
    Matcher parts = form.matcher(text);
    if (!parts.matches()) {
      throw new SyntaxException("'" + term.name() + "' is not a job id", term.start(), term.end());
    }
    return parts;
  }

  /** Of a match whose first group is a job's number, and whose second is any index. */
  public static JobId jobId(Matcher parts) {
    long number = field(parts, 1);
    return parts.group(2) == null ? JobId.of(number) : JobId.of(number, field(parts, 2, 0));
  }

  public static int between(int least, int most, String text) throws SyntaxException {
    if (!INTEGER.matcher(text).matches()
        || Long.parseLong(text) < least
        || Long.parseLong(text) > most) {
      throw expected(
          most == Integer.MAX_VALUE
              ? "a whole number, at least " + least
              : "a whole number from " + least + " to " + most);
    }
    return Integer.parseInt(text);
  }

  public static int positive(String text) throws SyntaxException {
    return between(1, Integer.MAX_VALUE, text);
  }

  public static int natural(String text) throws SyntaxException {
    return between(0, Integer.MAX_VALUE, text);
  }

  public static <T> T oneOf(Map<String, T> choices, String text) throws SyntaxException {
    T choice = choices.get(text.toLowerCase(Locale.ROOT));
    if (choice == null) {
      throw expected("one of " + String.join(", ", new TreeSet<>(choices.keySet())));
    }
    return choice;
  }

  /** The items between commas or blanks. */
  public static List<String> list(String text) {
    return Stream.of(text.split("[,\\s]+")).filter(item -> !item.isEmpty()).toList();
  }

  /** What a letter from K to P multiplies by. */
  public static long unit(String letter) {
    return 1L << (10 * ("KMGTP".indexOf(letter.toUpperCase(Locale.ROOT)) + 1));
  }

  /** A decimal number of units, rounded up to a byte. */
  public static Memory size(String number, long unit) throws SyntaxException {
    try {
      return new Memory(
          new BigDecimal(number)
              .multiply(BigDecimal.valueOf(unit))
              .setScale(0, RoundingMode.UP)
              .longValueExact());
    } catch (ArithmeticException tooLarge) {
      throw new SyntaxException("the size is too large", 0, 0);
    }
  }

  /** {@code NAME} or {@code NAME=value}, with the value's bytes untouched. */
  public static Export.Named variable(String raw) {
    int equals = raw.indexOf('=');
    return new Export.Named(
        Bytes.ofRaw(equals < 0 ? raw : raw.substring(0, equals)).text().strip(),
        equals < 0 ? Optional.empty() : Optional.of(Bytes.ofRaw(raw.substring(equals + 1))));
  }

  /**
   * The next time, from now on, that has the given fields. The leading ones may be left out.
   *
   * @param fields the last two to five of year, month, day, hour and minute
   */
  public static Instant nextTime(ZonedDateTime now, List<Integer> fields, int second)
      throws SyntaxException {
    int count = fields.size();
    ChronoUnit cycle =
        switch (count) {
          case 2 -> ChronoUnit.DAYS;
          case 3 -> ChronoUnit.MONTHS;
          default -> ChronoUnit.YEARS;
        };
    // Nine tries reach the next 29 February, and the next month with a 31st.
    for (int ahead = 0; ahead < 9; ahead++) {
      LocalDate base = now.toLocalDate().plus(ahead, cycle);
      try {
        ZonedDateTime time =
            LocalDateTime.of(
                    count == 5 ? fields.get(0) : base.getYear(),
                    count >= 4 ? fields.get(count - 4) : base.getMonthValue(),
                    count >= 3 ? fields.get(count - 3) : base.getDayOfMonth(),
                    fields.get(count - 2),
                    fields.get(count - 1),
                    second)
                .atZone(now.getZone());
        if (count == 5 || !time.isBefore(now.withSecond(0).withNano(0))) {
          return time.toInstant();
        }
      } catch (DateTimeException noSuchDay) {
        // Another month or year may have that day.
      }
    }
    throw new SyntaxException("there is no such time", 0, 0);
  }

  /** A name, with or without SIG, or a number. */
  public static Signal signal(String text) throws SyntaxException {
    return Signal.named(text).orElseThrow(() -> expected("a signal, such as USR1"));
  }

  /** {@code SIGNAL[@SECONDS]}, a minute by default. */
  public static WarningSignal warningSignal(String text, WarningSignal.Recipients recipients)
      throws SyntaxException {
    String[] parts = text.split("@", 2);
    return new WarningSignal(
        signal(parts[0]),
        Duration.ofSeconds(parts.length == 1 ? 60 : natural(parts[1])),
        recipients);
  }
}
