package org.qferry.slurm.control;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.status.TrackedJob;

/** Cancels, holds or releases many waiting jobs with one of Slurm's commands. */
public final class BatchedOrders {
  private static final int NAMES_AT_ONCE = 500;

  private BatchedOrders() {}

  /** {@link Controls} then finds its order for each job given already, and writes the record. */
  public static void send(Slurm slurm, List<TrackedJob> jobs, Change change) throws IOException {
    Map<List<String>, List<String>> numbers = new LinkedHashMap<>();
    for (TrackedJob job : jobs) {
      commandFor(job, change)
          .ifPresent(
              command ->
                  numbers
                      .computeIfAbsent(command, any -> new ArrayList<>())
                      .add(Long.toString(job.submission().number())));
    }
    for (Map.Entry<List<String>, List<String>> each : numbers.entrySet()) {
      List<String> all = each.getValue();
      for (int from = 0; from < all.size(); from += NAMES_AT_ONCE) {
        slurm.orderAhead(
            each.getKey(), all.subList(from, Math.min(all.size(), from + NAMES_AT_ONCE)));
      }
    }
  }

  /** Absent unless one command does all that is due to every element. */
  private static Optional<List<String>> commandFor(TrackedJob job, Change change) {
    Set<Job.Hold> byUser = Set.of(Job.Hold.USER);
    boolean isPlain =
        job.kept().stream()
                .allMatch(
                    kept ->
                        kept.record().terms().gate().isEmpty()
                            && kept.record().ofElements().isEmpty())
            && job.jobs().allMatch(Job::isWaiting);
    if (!isPlain) {
      return Optional.empty();
    } else if (change instanceof Change.Cancel) {
      return Optional.of(List.of("scancel"));
    } else if (change.equals(new Change.Hold(byUser))
        && job.jobs().allMatch(each -> each.holds().isEmpty())) {
      return Optional.of(List.of("scontrol", "uhold"));
    } else if (change.equals(new Change.Release(byUser))
        && job.jobs().allMatch(each -> each.holds().equals(byUser))) {
      return Optional.of(List.of("scontrol", "release"));
    }
    return Optional.empty();
  }
}
