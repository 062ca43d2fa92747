package org.qferry.slurm.record;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.quantity.Memory;
import org.qferry.model.quantity.Signal;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.SlurmFields;

/**
 * One line of squeue or sacct: a job, an element, or all the elements of an array that still wait.
 *
 * @param number of the job or its array
 * @param indexes empty outside an array
 * @param state such as {@code PENDING}
 * @param start for a job that waits, when it is expected to start
 * @param dependency what is still unmet
 * @param cpus in all, as are {@code memory} and {@code gpus}
 * @param hosts as a host list
 */
public record Row(
    long number,
    String indexes,
    long ownNumber,
    String state,
    String reason,
    Account owner,
    String partition,
    Instant submitted,
    Optional<Instant> eligible,
    Optional<Instant> start,
    Optional<Instant> end,
    Optional<Duration> timeLimit,
    int nodes,
    int tasks,
    int cpus,
    Memory memory,
    int gpus,
    String hosts,
    Ending.Exit exit,
    int restarts,
    long priority,
    int nice,
    String dependency,
    Labels labels) {

  /** What users and their scripts chose. */
  public record Labels(
      String name,
      String comment,
      String account,
      String submitHost,
      String directory,
      String output) {}

  /** The accounting does not count them. */
  public static final int RESTARTS_UNKNOWN = -1;

  /**
   * The start time of a job that stands in for one on the old nodes. Unlike its hold, no release
   * lifts it.
   */
  public static final Instant WHILE_ON_OLD_SYSTEM = Instant.parse("2037-12-28T00:00:00Z");

  private static final Set<String> ENDED =
      Set.of(
          "COMPLETED",
          "FAILED",
          "CANCELLED",
          "TIMEOUT",
          "NODE_FAIL",
          "BOOT_FAIL",
          "DEADLINE",
          "OUT_OF_MEMORY",
          "PREEMPTED",
          "REVOKED");

  private static final Set<String> WAITING =
      Set.of(
          "PENDING",
          "REQUEUED",
          "REQUEUE_HOLD",
          "REQUEUE_FED",
          "RESV_DEL_HOLD",
          "SPECIAL_EXIT",
          "EXPEDITING");
  private static final Set<String> STARTED =
      Set.of(
          "RUNNING",
          "SUSPENDED",
          "STOPPED",
          "CONFIGURING",
          "RESIZING",
          "SIGNALING",
          "COMPLETING",
          "STAGE_OUT");

  public static boolean isKnownState(String state) {
    return ENDED.contains(state) || WAITING.contains(state) || STARTED.contains(state);
  }

  /** Slurm gives 0:0 for some jobs that did not succeed, such as one that it ended itself. */
  public Ending.Exit exitByState() {
    if (state.equals("COMPLETED") || exit.shellStatus() != 0) {
      return exit;
    }
    return Set.of("CANCELLED", "PREEMPTED", "REVOKED", "TIMEOUT").contains(state)
        ? new Ending.Exit.BySignal(Signal.TERM)
        : new Ending.Exit.WithCode(1);
  }

  public Row with(Ending.Exit other) {
    return new Row(
        number,
        indexes,
        ownNumber,
        state,
        reason,
        owner,
        partition,
        submitted,
        eligible,
        start,
        end,
        timeLimit,
        nodes,
        tasks,
        cpus,
        memory,
        gpus,
        hosts,
        other,
        restarts,
        priority,
        nice,
        dependency,
        labels);
  }

  public boolean hasEnded() {
    return ENDED.contains(state);
  }

  public boolean isWaiting() {
    return WAITING.contains(state);
  }

  /** Whether it speaks of the start that followed so many restarts. */
  public boolean isOfStart(int count) {
    return restarts == count || restarts == RESTARTS_UNKNOWN;
  }

  public boolean isHeld() {
    return isWaiting() && priority == 0;
  }

  public List<JobId> ids() {
    return SlurmFields.ranges(indexes)
        .map(array -> array.indexes().mapToObj(index -> JobId.of(number, index)).toList())
        .orElseGet(() -> List.of(JobId.of(number)));
  }
}
