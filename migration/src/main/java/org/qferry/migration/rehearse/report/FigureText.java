package org.qferry.migration.rehearse.report;

import java.util.List;
import java.util.Locale;
import org.qferry.migration.rehearse.figures.Cause;

/** Figures, as people read them. */
public final class FigureText {
  private static final int MOST_NAMES = 8;

  private FigureText() {}

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String counted(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String time(long seconds) {
    if (seconds < 120) {
      return seconds + " s";
    } else if (seconds < 7200) {
      return Math.round(seconds / 60.0) + " min";
    }
    return seconds < 172_800
        ? String.format(Locale.ROOT, "%.1f h", seconds / 3600.0)
        : String.format(Locale.ROOT, "%.1f d", seconds / 86_400.0);
  }

  public static String change(long seconds) {
    return seconds == 0 ? "none" : (seconds > 0 ? "+" : "\u2212") + time(Math.abs(seconds));
  }

  public static String names(List<String> names) {
    return names.size() <= MOST_NAMES
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, MOST_NAMES))
            + " and "
            + number(names.size() - (long) MOST_NAMES)
            + " more";
  }

  /** As in {@code 12 jobs refused}. */
  public static String harm(Cause cause) {
    return counted(cause.jobs(), "job")
        + " "
        + switch (cause.kind()) {
          case REFUSED -> "refused";
          case NEVER_STARTS -> "never started";
          case CUT_SHORT -> "cut short";
        };
  }
}
