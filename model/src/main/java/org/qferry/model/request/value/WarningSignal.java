package org.qferry.model.request.value;

import java.time.Duration;
import org.qferry.model.quantity.Signal;
import org.qferry.model.text.English;

/** A signal that tells a job that its time limit is near. */
public record WarningSignal(Signal signal, Duration before, Recipients recipients) {
  /** Which of the job's processes get it. */
  public enum Recipients {
    ALL,
    SCRIPT,
    /** The tasks that srun has started. */
    STEPS
  }

  @Override
  public String toString() {
    return "SIG%s to %s, %d s before the limit"
        .formatted(signal, English.of(recipients), before.toSeconds());
  }
}
