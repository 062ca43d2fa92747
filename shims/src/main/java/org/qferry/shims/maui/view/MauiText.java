package org.qferry.shims.maui.view;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import org.qferry.model.quantity.Memory;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Text;

/** Maui's ways to write a time, a list and a failure. */
public final class MauiText {
  public static final String NONE = "[NONE]";

  /** What Maui assumes of a job with no walltime. */
  public static final Duration LONGEST = Duration.ofDays(100).minusSeconds(1);

  private MauiText() {}

  /** {@code 00:10:00}, {@code 2:00:00}, {@code 1:12:00:00}. */
  public static String time(Duration time) {
    long seconds = time.abs().toSeconds();
    String sign = time.isNegative() && seconds > 0 ? "-" : "";
    if (seconds > LONGEST.toSeconds()) {
      return sign + "INFINITY";
    }
    long hours = seconds / 3600;
    return sign
        + (hours >= 24
            ? hours / 24 + ":" + Text.twoDigits(hours % 24)
            : hours == 0 ? "00" : Long.toString(hours))
        + ":"
        + Text.twoDigits(seconds / 60 % 60)
        + ":"
        + Text.twoDigits(seconds % 60);
  }

  /** From now until then. Maui's clock counts whole seconds. */
  public static String until(Instant then, ShimCall call) {
    return time(Duration.ofSeconds(then.getEpochSecond() - call.now().toEpochSecond()));
  }

  /** {@code Fri Jan 2 03:04:05}. */
  public static String date(Instant time, ShimCall call) {
    return Text.date(time, call.now().getZone());
  }

  /** {@code [dser][ib]}. */
  public static String list(Collection<String> items) {
    return items.isEmpty()
        ? NONE
        : items.stream().map(item -> "[" + Text.plain(item) + "]").collect(joining());
  }

  public static String size(Memory size) {
    return size.megabytes() < 10_240 ? size.megabytes() + "M" : size.megabytes() / 1024 + "G";
  }

  public static Complaint failure(ShimCall call, String cause) {
    return new Complaint(1, "ERROR:    '" + call.command() + "' failed\n" + cause + "\n");
  }

  public static String noSuchJob(String name) {
    return "ERROR:  cannot locate job '" + name + "'";
  }
}
