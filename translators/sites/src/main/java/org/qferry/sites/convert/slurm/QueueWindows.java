package org.qferry.sites.convert.slurm;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Queue;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;

/** Slurm has no windows of time, so cron opens and closes the partitions. */
final class QueueWindows {
  static final String FILE = "queue-windows.cron";
  private static final int DAY = 24 * 60;
  private static final int WEEK = 7 * DAY;

  private QueueWindows() {}

  static void write(Output out, List<Queue> queues) {
    StringBuilder lines = new StringBuilder();
    for (Queue queue : queues) {
      queue
          .sourced(Queue.WINDOWS)
          .ifPresent(
              windows -> {
                lines.append("# ").append(out.trace(List.of(windows.origin()))).append('\n');
                lines.append(
                    changes(SlurmNames.partition(queue.name()), openMinutes(windows.value())));
                out.approximated(
                    windows.origin(),
                    "cron opens and closes the partition; running jobs are not suspended, and it is open from each start of slurmctld until it next closes",
                    Outcome.ADMISSION);
              });
    }
    if (!lines.isEmpty()) {
      out.add(
          NewFile.text(
              FILE,
              "opens and closes partitions",
              "# Each queue's windows of time. "
                  + FileKind.INSTALLED
                  + "\nPATH=/usr/local/bin:/usr/bin:/bin\n"
                  + lines));
    }
  }

  /** Of the week, so that windows that touch or overlap become one. */
  private static BitSet openMinutes(List<Queue.Window> windows) {
    BitSet open = new BitSet(WEEK);
    for (Queue.Window window : windows) {
      int cycle = window.weekly() ? WEEK : DAY;
      int length = Math.floorMod(window.closes().minus(window.opens()).toMinutes() - 1, cycle) + 1;
      for (int start = (int) window.opens().toMinutes(), round = 0; round < WEEK; round += cycle) {
        IntStream.range(start + round, start + round + length)
            .forEach(minute -> open.set(minute % WEEK));
      }
    }
    return open;
  }

  private static String changes(String partition, BitSet open) {
    Map<List<String>, StringJoiner> days = new LinkedHashMap<>();
    for (int minute = 0; minute < WEEK; minute++) {
      if (open.get(minute) != open.get((minute + WEEK - 1) % WEEK)) {
        days.computeIfAbsent(
                List.of(minute % 60 + " " + minute % DAY / 60, open.get(minute) ? "UP" : "DOWN"),
                unused -> new StringJoiner(","))
            .add(Integer.toString(minute / DAY));
      }
    }
    return days.entrySet().stream()
        .map(
            change ->
                "%s * * %s root scontrol update PartitionName=%s State=%s\n"
                    .formatted(
                        change.getKey().get(0),
                        change.getValue(),
                        partition,
                        change.getKey().get(1)))
        .collect(joining());
  }
}
