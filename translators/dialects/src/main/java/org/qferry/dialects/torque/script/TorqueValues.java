package org.qferry.dialects.torque.script;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Origin;

/** Torque's ways to write a time, a size and a resource. */
public final class TorqueValues {
  private static final Pattern TIME =
      Pattern.compile("([0-9]{1,12}(?::[0-9]{1,9}){0,3})(?:\\.([0-9])[0-9]*)?");
  private static final List<Integer> SECONDS_IN_FIELD = List.of(1, 60, 3600, 86400);
  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,19})([kmgtp])?([bw])?", Pattern.CASE_INSENSITIVE);
  private static final Pattern DATE = Pattern.compile("((?:[0-9]{2}){2,6})(?:\\.([0-9]{2}))?");
  private static final int BYTES_IN_WORD = 8;

  private TorqueValues() {}

  /** A bare number is seconds, and {@code 10:00} is ten minutes. */
  public static Duration time(String text) throws SyntaxException {
    Matcher parts = OptionValues.match(TIME, text, "a time as [[[DD:]HH:]MM:]SS");
    String[] fields = parts.group(1).split(":");
    long seconds = OptionValues.field(parts, 2) >= 5 ? 1 : 0;
    for (int i = 0; i < fields.length; i++) {
      seconds += Long.parseLong(fields[i]) * SECONDS_IN_FIELD.get(fields.length - 1 - i);
    }
    return Duration.ofSeconds(seconds);
  }

  /** Whether {@code -l} takes a resource of this name, acted on or not. */
  public static boolean isResource(String name) {
    return ResourceList.knows(name);
  }

  /** {@code HH:MM:SS}, with hours past 24. */
  public static String printTime(Duration time) {
    return "%02d:%02d:%02d".formatted(time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }

  /** A bare number is bytes. */
  public static Memory size(String text) throws SyntaxException {
    Matcher parts = OptionValues.match(SIZE, text, "a whole number with b, kb, mb, gb or tb");
    long unit = parts.group(2) == null ? 1 : OptionValues.unit(parts.group(2));
    return OptionValues.size(
        parts.group(1), "w".equalsIgnoreCase(parts.group(3)) ? unit * BYTES_IN_WORD : unit);
  }

  /** In the largest unit that is exact. */
  public static String printSize(Memory size) {
    return size.toString().replace(" ", "").toLowerCase(Locale.ROOT);
  }

  /** A valid size as Torque prints it back, in the unit that it was written in. */
  static String spellSize(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    return lower.endsWith("b") || lower.endsWith("w") ? lower : lower + "b";
  }

  /** {@code [[[[CC]YY]MM]DD]hhmm[.SS]} */
  public static Instant moment(String text, ZonedDateTime now) throws SyntaxException {
    Matcher parts = OptionValues.match(DATE, text, "a time as [[[[CC]YY]MM]DD]hhmm[.SS]");
    List<Integer> fields = new ArrayList<>();
    for (int at = 0; at < parts.group(1).length(); at += 2) {
      fields.add(Integer.parseInt(text.substring(at, at + 2)));
    }
    if (fields.size() >= 5) {
      int century = fields.size() == 6 ? fields.remove(0) : fields.get(0) > 68 ? 19 : 20;
      fields.set(0, century * 100 + fields.get(0));
    }
    return OptionValues.nextTime(now, fields, (int) OptionValues.field(parts, 2));
  }

  /**
   * One {@code resource=value} as a small request, for a queue's or a server's default. A resource
   * that is not acted on gives a request with an attribute and no settings.
   */
  public static JobRequest resource(String name, String value, Origin origin)
      throws SyntaxException {

    RequestDraft job =
        new RequestDraft(Dialect.PBS, QsubOptions.TABLE, CommandLine.EMPTY, Context.NOWHERE);
    ResourceList.apply(job, Map.of(name, GivenOption.of(name, value, origin)));
    Reading reading = job.finishChanges();
    if (!reading.mistakes().isEmpty()) {
      throw new SyntaxException(reading.mistakes().get(0).diagnostic().message(), 0, 0);
    }
    return reading.request();
  }
}
