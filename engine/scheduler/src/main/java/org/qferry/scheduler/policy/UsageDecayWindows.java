package org.qferry.scheduler.policy;

import java.time.Duration;
import java.util.Arrays;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;

/**
 * How past use fades: it is summed in windows, each of which counts for less than the one after it.
 */
public final class UsageDecayWindows {
  /** An even decay is followed in so many steps to the half-life, and for ten half-lives. */
  private static final int STEPS = 8;

  private static final int MOST_WINDOWS = 10_000;

  private final long windowSeconds;

  /** By a window's age. */
  private final double[] weights;

  /** For each age, the weights of the windows between that one and the present one. */
  private final double[] between;

  private UsageDecayWindows(long windowSeconds, int kept, double decay) {
    this.windowSeconds = windowSeconds;
    weights = new double[Math.max(1, Math.min(kept, MOST_WINDOWS))];
    Arrays.setAll(weights, age -> StrictMath.pow(decay, age));
    between = new double[weights.length + 1];
    Arrays.setAll(between, age -> age < 2 ? 0 : between[age - 1] + weights[age - 1]);
  }

  public static UsageDecayWindows of(Site site) {
    return site.get(Policy.USAGE_HALF_LIFE)
        .filter(halfLife -> halfLife.toSeconds() >= STEPS)
        .map(
            halfLife ->
                new UsageDecayWindows(
                    halfLife.toSeconds() / STEPS, 10 * STEPS, StrictMath.pow(0.5, 1.0 / STEPS)))
        .orElseGet(
            () ->
                new UsageDecayWindows(
                    Math.max(
                        1, site.get(Policy.USAGE_WINDOW).orElse(Duration.ofHours(12)).toSeconds()),
                    site.get(Policy.USAGE_WINDOWS_KEPT).orElse(8),
                    site.get(Policy.USAGE_DECAY).orElse(1.0)));
  }

  public long windowSeconds() {
    return windowSeconds;
  }

  /** The start of the window that holds a second. */
  public long windowOf(long second) {
    return second / windowSeconds * windowSeconds;
  }

  long firstKept(long now) {
    return windowOf(now) - (weights.length - 1) * windowSeconds;
  }

  /** What a window counts for, while another is the present one. */
  public double weight(long window, long present) {
    long age = Math.max(0, present - window) / windowSeconds;
    return age < weights.length ? weights[(int) age] : 0;
  }

  /** What the time from a start until now counts for. */
  double weightedSeconds(long start, long now) {
    long present = windowOf(now);
    if (start >= present) {
      return (double) Math.max(0, now - start);
    }
    long first = windowOf(start);
    int age = (int) Math.min((present - first) / windowSeconds, weights.length);
    return (now - present)
        + between[age] * windowSeconds
        + weight(first, present) * (first + windowSeconds - start);
  }
}
