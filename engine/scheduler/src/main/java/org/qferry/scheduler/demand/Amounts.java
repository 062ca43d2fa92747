package org.qferry.scheduler.demand;

import java.time.Duration;
import java.util.Locale;
import org.qferry.model.quantity.Memory;

/** Words the numbers in a cause. */
public final class Amounts {
  private static final long GIGABYTE = Memory.ofGigabytes(1).bytes();

  /** {@code 1 CPU}, {@code 4 CPUs}. */
  public static String of(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** In whole GB where that is exact, and otherwise in MB, so that amounts compare at a glance. */
  public static String of(Memory amount) {
    return amount.bytes() > 0 && amount.bytes() % GIGABYTE == 0
        ? amount.bytes() / GIGABYTE + " GB"
        : amount.megabytes() + " MB";
  }

  /** As {@code HH:MM:SS}. */
  public static String of(Duration time) {
    return String.format(
        Locale.ROOT, "%02d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }

  private Amounts() {}
}
