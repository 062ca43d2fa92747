package org.qferry.model.request.value;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.qferry.model.JobId;

/**
 * The indexes of an array's elements.
 *
 * @param atOnce how many may run at the same time
 */
public record ArraySpec(List<Range> ranges, OptionalInt atOnce) {
  public ArraySpec {
    ranges = List.copyOf(ranges);
  }

  /** From {@code first} to at most {@code last}. */
  public record Range(int first, int last, int step) {
    public Range {
      if (first < 0 || last < first || step < 1) {
        throw new IllegalArgumentException("not a range: " + first + "-" + last + ":" + step);
      }
    }

    public long size() {
      return (last - first) / step + 1L;
    }

    public boolean contains(int index) {
      return index >= first && index <= last && (index - first) % step == 0;
    }

    public IntStream indexes() {
      return LongStream.range(0, size()).mapToInt(n -> (int) (first + n * step));
    }
  }

  /** As few ranges as a walk from the first index gives. */
  public static ArraySpec of(List<Integer> rising, OptionalInt atOnce) {
    List<Range> ranges = new ArrayList<>();
    for (int first = 0, last = 0; first < rising.size(); first = ++last) {
      int step = first + 1 < rising.size() ? rising.get(first + 1) - rising.get(first) : 1;
      while (last + 1 < rising.size() && rising.get(last + 1) - rising.get(last) == step) {
        last++;
      }
      ranges.add(new Range(rising.get(first), rising.get(last), step));
    }
    return new ArraySpec(ranges, atOnce);
  }

  /** Without listing them, so an index given twice counts twice. Check this before listing. */
  public long sizeAtMost() {
    return ranges.stream().mapToLong(Range::size).sum();
  }

  /** Each once, in rising order. */
  public IntStream indexes() {
    return ranges.stream().flatMapToInt(Range::indexes).sorted().distinct();
  }

  private boolean contains(int index) {
    return ranges.stream().anyMatch(range -> range.contains(index));
  }

  /** Whether the job is an element with one of these indexes. */
  public boolean covers(JobId job) {
    return job.index().isPresent() && contains(job.index().getAsInt());
  }
}
