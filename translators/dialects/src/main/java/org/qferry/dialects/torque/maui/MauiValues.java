package org.qferry.dialects.torque.maui;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.model.site.Node;

/** Maui's times and lists. */
public final class MauiValues {
  private static final List<List<Integer>> SECONDS_PER_FIELD =
      List.of(List.of(1), List.of(3600, 60), List.of(3600, 60, 1), List.of(86_400, 3600, 60, 1));

  private MauiValues() {}

  /** Unlike Torque, Maui reads two fields as hours and minutes. */
  public static Duration time(String text) throws BadValue {
    if (!text.matches("[0-9]{1,9}(:[0-9]{1,9}){0,3}")) {
      throw new BadValue("expected seconds, HH:MM, HH:MM:SS or DD:HH:MM:SS");
    }
    String[] fields = text.split(":");
    List<Integer> units = SECONDS_PER_FIELD.get(fields.length - 1);
    return Duration.ofSeconds(
        IntStream.range(0, fields.length)
            .mapToLong(i -> Long.parseLong(fields[i]) * units.get(i))
            .sum());
  }

  public static List<String> list(String text) {
    return SettingValues.names(text.replace(':', ','));
  }

  /** Maui takes a fraction where it wants a whole number, and cuts it off. */
  static long whole(String text) throws BadValue {
    return (long) SettingValues.decimal(text);
  }

  /** The nodes that a host expression of setres finds. */
  public static List<Node> hosts(String expression, List<Node> candidates) throws BadValue {
    try {
      Pattern hosts =
          Pattern.compile(
              expression.equals("ALL") ? "" : expression.replaceAll(",(?![^\\[{]*[\\]}])", "|"),
              Pattern.CASE_INSENSITIVE);
      return candidates.stream().filter(node -> hosts.matcher(node.name()).find()).toList();
    } catch (PatternSyntaxException e) {
      throw new BadValue("'" + expression + "' is not a regular expression: " + e.getDescription());
    }
  }
}
