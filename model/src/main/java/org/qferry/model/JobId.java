package org.qferry.model;

import java.util.OptionalInt;
import java.util.function.LongUnaryOperator;

/**
 * One identity: {@code 12[3].head}, {@code 12[3]} and {@code 12_3} are how three dialects print it.
 * With no index, an array's number stands for all its elements.
 */
public record JobId(long number, OptionalInt index) implements Comparable<JobId> {
  public static JobId of(long number) {
    return new JobId(number, OptionalInt.empty());
  }

  public static JobId of(long number, int index) {
    return new JobId(number, OptionalInt.of(index));
  }

  public JobId renumbered(LongUnaryOperator numbering) {
    return new JobId(numbering.applyAsLong(number), index);
  }

  /** Whether this names the job, or the array that it belongs to. */
  public boolean covers(JobId job) {
    return number == job.number && (index.isEmpty() || index.equals(job.index));
  }

  @Override
  public int compareTo(JobId other) {
    int byNumber = Long.compare(number, other.number);
    return byNumber != 0 ? byNumber : Integer.compare(index.orElse(-1), other.index.orElse(-1));
  }

  @Override
  public String toString() {
    return number + (index.isPresent() ? "[" + index.getAsInt() + "]" : "");
  }
}
