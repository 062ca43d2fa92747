package org.qferry.model.job;

import java.util.Optional;

/** How far a job has come. */
public sealed interface JobState {
  record Waiting(WaitReason reason) implements JobState {}

  /** It holds its allocation in every phase. */
  record Running(Run run, Phase phase) implements JobState {}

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
