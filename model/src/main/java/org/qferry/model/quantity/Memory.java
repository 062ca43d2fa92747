package org.qferry.model.quantity;

import java.util.List;

/** An amount of memory or disk. Every dialect counts in multiples of 1024. */
public record Memory(long bytes) implements Comparable<Memory> {
  public static final Memory ZERO = new Memory(0);

  public Memory {
    if (bytes < 0) {
      throw new IllegalArgumentException("negative amount: " + bytes);
    }
  }

  public static Memory ofKilobytes(long amount) {
    return new Memory(Math.multiplyExact(amount, 1L << 10));
  }

  public static Memory ofMegabytes(long amount) {
    return new Memory(Math.multiplyExact(amount, 1L << 20));
  }

  public static Memory ofGigabytes(long amount) {
    return new Memory(Math.multiplyExact(amount, 1L << 30));
  }

  /** Rounded up, so that a small request never becomes none. */
  public long kilobytes() {
    return dividedBy(1L << 10).bytes;
  }

  /** Rounded up: Slurm reads 0 as "all of the node's memory". */
  public long megabytes() {
    return dividedBy(1L << 20).bytes;
  }

  /** Stops at the largest amount, which no node has, rather than overflow. */
  public Memory times(long factor) {
    return new Memory(
        factor != 0 && bytes > Long.MAX_VALUE / factor ? Long.MAX_VALUE : bytes * factor);
  }

  /** Rounded up, so that the parts cover the whole. */
  public Memory dividedBy(long parts) {
    return new Memory(-Math.floorDiv(-bytes, parts));
  }

  public Memory plus(Memory other) {
    return new Memory(bytes + Math.min(other.bytes, Long.MAX_VALUE - bytes));
  }

  public Memory minus(Memory other) {
    return new Memory(bytes - other.bytes);
  }

  public boolean exceeds(Memory other) {
    return bytes > other.bytes;
  }

  @Override
  public int compareTo(Memory other) {
    return Long.compare(bytes, other.bytes);
  }

  /** In the largest unit that is exact: {@code 1536 MB}, {@code 2 GB}. */
  @Override
  public String toString() {
    List<String> units = List.of("B", "KB", "MB", "GB", "TB", "PB");
    int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, units.size() - 1);
    return (bytes >> (10 * unit)) + " " + units.get(unit);
  }
}
