package org.qferry.cluster.wrapper;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Signal;

/**
 * How a dialect ends a job: the signals that come before SIGKILL, each with the wait after it.
 *
 * @param enforcesMemory whether a job that outgrows the memory reserved for it is ended
 */
public record KillSequence(List<Step> onCancel, List<Step> onTimeLimit, boolean enforcesMemory) {
  /** A signal, and how long the job then has. */
  public record Step(Signal signal, Duration patience) {}

  /**
   * @param delay the site's wait between signals, if it sets one
   */
  public static KillSequence of(Dialect dialect, Optional<Duration> delay) {
    return switch (dialect) {
      case PBS -> terminating(delay.orElse(Duration.ofSeconds(2)));
      case SLURM -> terminating(delay.orElse(Duration.ofSeconds(30)));
      case LSF -> {
        Duration patience = delay.orElse(Duration.ofSeconds(10));
        // rusage[mem=] only reserves: scripts exceed it, and their unit is often a guess.
        yield new KillSequence(
            List.of(new Step(Signal.INT, patience), new Step(Signal.TERM, patience)),
            List.of(new Step(Signal.USR2, Duration.ofMinutes(10))),
            false);
      }
    };
  }

  private static KillSequence terminating(Duration patience) {
    List<Step> steps = List.of(new Step(Signal.TERM, patience));
    return new KillSequence(steps, steps, true);
  }
}
