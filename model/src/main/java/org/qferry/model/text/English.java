package org.qferry.model.text;

import java.util.Locale;

/** Small pieces of English. */
public final class English {
  private English() {}

  /** {@code 1 CPU}, {@code 4 CPUs}. */
  public static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** {@code TIME_LIMIT} as {@code time limit}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** {@code QUEUE} as {@code Queue}. */
  public static String capitalised(String word) {
    return word.substring(0, 1).toUpperCase(Locale.ROOT)
        + word.substring(1).toLowerCase(Locale.ROOT);
  }
}
