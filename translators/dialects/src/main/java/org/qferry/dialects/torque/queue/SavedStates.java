package org.qferry.dialects.torque.queue;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.model.job.Ending;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;

/** How far a saved job had come. */
final class SavedStates {
  private static final Pattern CPUS = Pattern.compile("([0-9]{1,5})(?:-([0-9]{1,5}))?");
  private static final int BY_SIGNAL = 256;
  private static final Map<Long, Ending.Cause> BY_STATUS =
      Map.of(
          -2L,
          Ending.Cause.SETUP_FAILED,
          -4L,
          Ending.Cause.LOST,
          -10L,
          Ending.Cause.MEMORY_LIMIT,
          -11L,
          Ending.Cause.TIME_LIMIT);

  private SavedStates() {}

  static JobState of(JobFile job, long number) {
    String letter = job.text("job_state").orElse("Q");
    Instant changed = job.time("mtime").or(() -> job.time("ctime")).orElse(Instant.EPOCH);
    List<String> slots = job.text("exec_host").map(SavedStates::slots).orElse(List.of());
    Run run =
        SavedJob.run(
            number, job.text("queue").orElse(""), slots, job.time("start_time").orElse(changed));
    return switch (letter) {
      case "C" -> {
        boolean hasRun = !slots.isEmpty() || job.time("start_time").isPresent();
        yield new JobState.Finished(
            Optional.of(run).filter(its -> hasRun),
            ending(
                job.number("exit_status").filter(status -> hasRun),
                job.time("comp_time").orElse(changed)));
      }
      case "R", "S", "E" ->
          new JobState.Running(
              run, letter.equals("E") ? JobState.Phase.CANCELLING : JobState.Phase.ACTIVE);
      default -> new JobState.Waiting(new WaitReason.Undecided());
    };
  }

  private static Ending ending(Optional<Long> status, Instant at) {
    long code = status.orElse(-1L);
    if (code < 0) {
      return Ending.withoutExit(
          status.isEmpty()
              ? Ending.Cause.CANCELLED
              : BY_STATUS.getOrDefault(code, Ending.Cause.LAUNCH_FAILED),
          at);
    }
    Ending.Exit exit =
        code > BY_SIGNAL && code <= BY_SIGNAL + 64
            ? new Ending.Exit.BySignal(new Signal((int) code - BY_SIGNAL))
            : new Ending.Exit.WithCode((int) Math.min(code, 255));
    return new Ending(Ending.Cause.BY_ITSELF, Optional.of(exit), Ending.Usage.NONE, at, List.of());
  }

  /** Of {@code n01/0-1,3+n02/0}. */
  private static List<String> slots(String hosts) {
    List<String> slots = new ArrayList<>();
    for (String share : hosts.split("\\+", -1)) {
      String[] parts = share.split("/", 2);
      int count =
          CPUS.matcher(parts.length > 1 ? parts[1] : "0")
              .results()
              .mapToInt(
                  range ->
                      range.group(2) == null
                          ? 1
                          : Math.max(
                              1,
                              Integer.parseInt(range.group(2))
                                  - Integer.parseInt(range.group(1))
                                  + 1))
              .sum();
      slots.addAll(Collections.nCopies(Math.max(1, count), parts[0]));
    }
    return slots;
  }
}
