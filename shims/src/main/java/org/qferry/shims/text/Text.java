package org.qferry.shims.text;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/** Small pieces of layout. */
public final class Text {
  private static final DateTimeFormatter CTIME =
      DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.ENGLISH);

  private Text() {}

  /** One user's text, made safe for another's terminal and for programs that read by the line. */
  public static String plain(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isISOControl(text.charAt(at))) {
        return text.replaceAll("\\p{Cc}", "?");
      }
    }
    return text;
  }

  /** Padded on the right, and never cut. */
  public static String left(Object value, int width) {
    String text = value.toString();
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  public static String right(Object value, int width) {
    String text = value.toString();
    return " ".repeat(Math.max(0, width - text.length())) + text;
  }

  public static String head(String text, int width) {
    return text.length() <= width ? text : text.substring(0, width);
  }

  /** Cut and padded to a width. */
  public static String fit(String text, int width) {
    return left(head(text, width), width);
  }

  /** The end of a text that is too long, after {@code mark}. */
  public static String tail(String text, int width, String mark) {
    return text.length() <= width
        ? text
        : mark + text.substring(text.length() - width + mark.length());
  }

  /** {@code Fri Jan 2 03:04:05 2037}, as ctime(3) has it. */
  public static String ctime(Instant time, ZoneId zone) {
    return CTIME.format(time.atZone(zone));
  }

  public static String ctime(ZonedDateTime time) {
    return CTIME.format(time);
  }

  /** {@code 36:00:00}. */
  public static String hours(Duration time) {
    return twoDigits(time.toHours())
        + ":"
        + twoDigits(time.toMinutesPart())
        + ":"
        + twoDigits(time.toSecondsPart());
  }

  public static String twoDigits(long number) {
    return (number < 10 ? "0" : "") + number;
  }

  /** With a full stop in fractions, whatever the server's locale. */
  public static String format(String layout, Object... values) {
    return String.format(Locale.ROOT, layout, values);
  }

  /** As {@link #ctime}, without the year. */
  public static String date(Instant time, ZoneId zone) {
    return head(ctime(time, zone), 19);
  }

  /** A value laid out, or nothing at all if there is none. */
  public static String ifAny(String layout, Optional<?> value) {
    return value.map(present -> format(layout, present)).orElse("");
  }

  /** A table's titles, which are separated by blanks, in the layout of its rows. */
  public static String header(String layout, String titles) {
    return format(layout, (Object[]) titles.split(" "));
  }
}
