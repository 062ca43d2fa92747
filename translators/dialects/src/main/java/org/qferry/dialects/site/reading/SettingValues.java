package org.qferry.dialects.site.reading;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.quantity.Memory;

/** The plain kinds of value that every system's files have. */
public final class SettingValues {
  private static final Pattern SEPARATORS = Pattern.compile("[\\s,]+");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?([0-9]{1,18}(\\.[0-9]*)?|\\.[0-9]+)");
  private static final Set<String> YES = Set.of("true", "t", "yes", "y", "on", "1");
  private static final Set<String> NO = Set.of("false", "f", "no", "n", "off", "0");

  private SettingValues() {}

  public static long whole(String text) throws BadValue {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new BadValue("expected a whole number");
    }
  }

  public static int integer(String text) throws BadValue {
    long number = whole(text);
    if (number != (int) number) {
      throw new BadValue("the number is too large");
    }
    return (int) number;
  }

  public static int count(String text) throws BadValue {
    int number = integer(text);
    if (number < 0) {
      throw new BadValue("it cannot be negative");
    }
    return number;
  }

  /** The CPUs, sockets, cores or GPUs of one node, which Slurm keeps in 16 bits. */
  public static int perNode(String text) throws BadValue {
    int number = count(text);
    if (number > SlurmValues.LARGEST_SHORT) {
      throw new BadValue("a node can have at most " + SlurmValues.LARGEST_SHORT);
    }
    return number;
  }

  public static double decimal(String text) throws BadValue {
    if (!DECIMAL.matcher(text).matches()) {
      throw new BadValue("expected a number");
    }
    return Double.parseDouble(text);
  }

  public static boolean truth(String text) throws BadValue {
    if (!isTrue(text) && !NO.contains(text.toLowerCase(Locale.ROOT))) {
      throw new BadValue("expected true or false");
    }
    return isTrue(text);
  }

  /** For a switch whose mistakes are reported elsewhere. */
  public static boolean isTrue(String text) {
    return YES.contains(text.toLowerCase(Locale.ROOT));
  }

  public static Duration seconds(String text) throws BadValue {
    return Duration.ofSeconds(count(text));
  }

  public static Memory megabytes(String text) throws BadValue {
    return Memory.ofMegabytes(count(text));
  }

  /** The words between blanks or commas. */
  public static List<String> names(String text) {
    return SEPARATORS.splitAsStream(text).filter(name -> !name.isEmpty()).toList();
  }

  /** The same, of a list that may stand in parentheses: {@code (a b)}. */
  public static List<String> listed(String text) {
    return names(text.replace('(', ' ').replace(')', ' '));
  }

  /** The meaning of one of a few upper-case words, typed in any case. */
  public static <T> T choice(String text, Map<String, T> meanings) throws BadValue {
    T meaning = meanings.get(upper(text));
    if (meaning == null) {
      throw new BadValue("expected one of " + String.join(", ", new TreeSet<>(meanings.keySet())));
    }
    return meaning;
  }

  public static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }
}
