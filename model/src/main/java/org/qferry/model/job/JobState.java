package org.qferry.model.job;

import java.util.Optional;

/** How far a job has come. */
public sealed interface JobState {
  record Waiting(WaitReason reason) implements JobState {}

  /**
   * It holds its allocation in every phase.
   *
   * @param toRequeue it is being ended in order to wait again
   */
  record Running(Run run, Phase phase, boolean toRequeue) implements JobState {
    public Running(Run run, Phase phase) {
      this(run, phase, false);
    }
  }

  /** With no {@code run}, it never started. */
  record Finished(Optional<Run> run, Ending ending) implements JobState {}

  /** What a started job's processes are doing. */
  enum Phase {
    ACTIVE,
    SUSPENDED,
    /** Told to end, and not yet gone. */
    CANCELLING
  }
}
