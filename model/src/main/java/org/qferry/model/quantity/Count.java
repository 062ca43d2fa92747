package org.qferry.model.quantity;

/** How many nodes or tasks: at least {@code min}, and up to {@code max} if they are free. */
public record Count(int min, int max) {
  public Count {
    if (min < 0 || max < min) {
      throw new IllegalArgumentException("not a range: " + min + "-" + max);
    }
  }

  public static Count exactly(int count) {
    return new Count(count, count);
  }

  public boolean isExact() {
    return min == max;
  }

  @Override
  public String toString() {
    return isExact() ? Integer.toString(min) : min + "-" + max;
  }
}
