package org.qferry.dialects.profile;

import java.time.Duration;
import java.util.List;
import org.qferry.model.quantity.Signal;

/**
 * How a dialect ends a job: the signals that come before SIGKILL, each with the wait after it.
 *
 * @param enforcesMemory whether a job that outgrows the memory reserved for it is ended
 */
public record KillSequence(List<Step> onCancel, List<Step> onTimeLimit, boolean enforcesMemory) {
  /** A signal, and how long the job then has. */
  public record Step(Signal signal, Duration patience) {}

  /** SIGTERM alone, whatever the cause. */
  public static KillSequence terminating(Duration patience) {
    List<Step> steps = List.of(new Step(Signal.TERM, patience));
    return new KillSequence(steps, steps, true);
  }
}
