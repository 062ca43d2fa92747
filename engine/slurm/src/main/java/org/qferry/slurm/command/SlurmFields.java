package org.qferry.slurm.command;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.JobId;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.ArraySpec;

/** Values as Slurm's commands print them. What cannot be read is absent. */
public final class SlurmFields {
  private static final Pattern TIME = Pattern.compile("(?:(?:(\\d+)-)?(\\d+):)?(\\d+):(\\d+)");
  private static final Pattern SIZE = Pattern.compile("([0-9.]+)([KMGTP]?)");

  private SlurmFields() {}

  public static List<String> hosts(String list) {
    if (list.isEmpty() || list.equals("(null)")) {
      return List.of();
    }
    try {
      return list.contains("[") ? HostLists.expand(list) : List.of(list.split(","));
    } catch (SyntaxException e) {
      return List.of(list);
    }
  }

  /** From {@code 1-3,7-11:2%4}, or a list of CPUs. */
  public static Optional<ArraySpec> ranges(String text) {
    if (!text.isEmpty() && text.length() < 10 && text.chars().allMatch(Character::isDigit)) {
      int only = Integer.parseInt(text);
      return Optional.of(
          new ArraySpec(List.of(new ArraySpec.Range(only, only, 1)), OptionalInt.empty()));
    }
    try {
      return text.isEmpty() ? Optional.empty() : Optional.of(ArrayRanges.parse(text));
    } catch (SyntaxException e) {
      return Optional.empty();
    }
  }

  public static Optional<Duration> time(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.lookingAt()) {
      return Optional.empty();
    }
    IntToLongFunction part = n -> parts.group(n) == null ? 0 : Long.parseLong(parts.group(n));
    return Optional.of(
        Duration.ofDays(part.applyAsLong(1))
            .plusHours(part.applyAsLong(2))
            .plusMinutes(part.applyAsLong(3))
            .plusSeconds(part.applyAsLong(4)));
  }

  /** In megabytes unless it says otherwise. */
  public static Optional<Memory> size(String text) {
    Matcher parts = SIZE.matcher(text);
    if (!parts.lookingAt()) {
      return Optional.empty();
    }
    int power = parts.group(2).isEmpty() ? 2 : "KMGTP".indexOf(parts.group(2)) + 1;
    return Optional.of(
        new Memory((long) (Double.parseDouble(parts.group(1)) * Math.pow(1024, power))));
  }

  /** The {@code Key=value} words of a line. Of two with one key, the first counts. */
  public static Map<String, String> pairs(String line, String between) {
    Map<String, String> pairs = new HashMap<>();
    for (String word : line.split(between, -1)) {
      int equals = word.indexOf('=');
      if (equals > 0) {
        pairs.putIfAbsent(word.substring(0, equals).strip(), word.substring(equals + 1).strip());
      }
    }
    return pairs;
  }

  /** Rounded up, since 0 would be no limit. */
  public static long minutes(Duration time) {
    return Math.max(1, time.plusSeconds(59).toMinutes());
  }

  public static String id(JobId id) {
    return id.number() + (id.index().isPresent() ? "_" + id.index().getAsInt() : "");
  }
}
