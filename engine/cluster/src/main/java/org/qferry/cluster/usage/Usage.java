package org.qferry.cluster.usage;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;

/**
 * How often one user called one old command in one week, on one server.
 *
 * @param verdict what {@code translate} makes of the script as it was last sent; empty if there is
 *     no script, or it was not rated
 * @param reason the first of the gravest findings, if the verdict is not the best
 */
public record Usage(Usage.Key key, long calls, String verdict, String reason) {
  /**
   * @param week its Monday
   * @param script empty for all calls of the command; else just for those that sent this script
   */
  public record Key(LocalDate week, String user, String command, String script) {}

  public static LocalDate weekOf(LocalDate day) {
    return day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
  }

  public boolean isOfScript() {
    return !key.script().isEmpty();
  }

  /** With the later one's verdict, if it has one. */
  public Usage plus(Usage later) {
    Usage rated = later.verdict.isEmpty() ? this : later;
    return new Usage(key, calls + later.calls, rated.verdict, rated.reason);
  }
}
