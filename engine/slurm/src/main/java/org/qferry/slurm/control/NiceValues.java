package org.qferry.slurm.control;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;

/**
 * The nice values that make Slurm start a queue's waiting jobs in a given order. Jobs that stay in
 * their order move together, so that Slurm's own policy still decides among them.
 */
final class NiceValues {
  /** Slurm rounds each priority on its own, so two that are one apart may meet. */
  private static final int MARGIN = 2;

  /**
   * A waiting job, as Slurm has it.
   *
   * @param priority absent while it is held
   */
  record Standing(long rank, int nice, OptionalLong priority) {}

  private NiceValues() {}

  /**
   * One for each job. Empty if some job would need a lower priority than Slurm has.
   *
   * @param order as it is to be
   * @param mayRaise whether values below 0 are allowed, so that the fewest jobs have to change
   */
  static List<Integer> of(List<Standing> order, boolean mayRaise) {
    List<Long> values = new ArrayList<>();
    long lowestPriority = Long.MAX_VALUE;
    long highestNice = Integer.MIN_VALUE;
    long commonestShift = 0;
    int longest = 0;
    for (List<Standing> run : runs(order)) {
      LongSummaryStatistics priorities =
          run.stream().flatMapToLong(job -> job.priority().stream()).summaryStatistics();
      IntSummaryStatistics nices = run.stream().mapToInt(Standing::nice).summaryStatistics();
      long shift = Math.max(0, highestNice + 1 - nices.getMin());
      if (priorities.getCount() > 0) {
        shift = Math.max(shift, priorities.getMax() - lowestPriority + MARGIN);
        lowestPriority = priorities.getMin() - shift;
      }
      highestNice = nices.getMax() + shift;
      for (Standing job : run) {
        values.add(job.nice() + shift);
      }
      if (run.size() > longest) {
        longest = run.size();
        commonestShift = shift;
      }
    }
    // Without this, every move would push a user's jobs further behind everybody else's.
    long back =
        mayRaise
            ? commonestShift
            : Collections.min(values)
                - Math.max(0, order.stream().mapToInt(Standing::nice).min().orElseThrow());
    return lowestPriority < 1 - back || highestNice - back > Integer.MAX_VALUE / 2
        ? List.of()
        : values.stream().map(value -> (int) (value - back)).toList();
  }

  /** The longest stretches that are in order already. */
  private static List<List<Standing>> runs(List<Standing> order) {
    List<List<Standing>> runs = new ArrayList<>();
    for (int from = 0, to = 1; to <= order.size(); to++) {
      if (to == order.size() || order.get(to).rank() < order.get(to - 1).rank()) {
        runs.add(order.subList(from, to));
        from = to;
      }
    }
    return runs;
  }
}
