package org.qferry.local.launch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Timing;

/** The lines that change a running job. {@code orders.c} reads them. */
final class Orders {
  static final String CANCEL = "cancel";

  /** The supervisor reads no further than the number. The rest tells it from a user's own STOP. */
  private static final String SUSPEND = "signal " + Signal.STOP.number() + " to suspend";

  private static final String RESUME = "signal " + Signal.CONT.number();

  private Orders() {}

  static String signal(Job job, Signal signal, boolean scriptOnly) {
    if (scriptOnly) {
      return "signal-script " + signal.number();
    }
    return signal.equals(Signal.STOP) && isIn(job, JobState.Phase.SUSPENDED)
        ? SUSPEND
        : "signal " + signal.number();
  }

  /** Sets, moves or lifts the deadline. */
  static String deadline(Job job) {
    JobState.Running running = (JobState.Running) job.state();
    Run run = running.run();
    return "deadline "
        + Stream.concat(
                run
                    .timeLimit()
                    .filter(limit -> !running.isSuspendedForAnother())
                    .map(run.started()::plus)
                    .stream(),
                job.request().get(Timing.DEADLINE).stream())
            .min(Comparator.naturalOrder())
            .map(Instant::toEpochMilli)
            .orElse(0L);
  }

  /**
   * What a supervisor that was given these orders must still be told, for the job to be as stored.
   */
  static List<String> toCatchUp(Job job, List<String> given) {
    List<String> owed = new ArrayList<>();
    String deadline = deadline(job);
    if (!given.stream()
        .filter(line -> line.startsWith("deadline "))
        .reduce("", (earlier, later) -> later)
        .equals(deadline)) {
      owed.add(deadline);
    }
    if (isCancelled(job) && !given.contains(CANCEL)) {
      owed.add(CANCEL);
    }
    boolean suspended = isIn(job, JobState.Phase.SUSPENDED);
    if (suspended != (given.lastIndexOf(SUSPEND) > given.lastIndexOf(RESUME))) {
      owed.add(suspended ? SUSPEND : RESUME);
    }
    return owed;
  }

  static boolean isCancelled(Job job) {
    return isIn(job, JobState.Phase.CANCELLING);
  }

  private static boolean isIn(Job job, JobState.Phase phase) {
    return job.state() instanceof JobState.Running running && running.phase() == phase;
  }
}
