package org.qferry.model.job;

import java.time.Instant;
import java.util.Optional;

/** How far a job has come. */
public sealed interface JobState {
  record Waiting(WaitReason reason) implements JobState {}

  /**
   * It holds its allocation in every phase.
   *
   * @param toRequeue it is being ended in order to wait again
   * @param preempted since when it has been suspended, or told to end, for another job's sake
   * @param asDone it is being ended, and will then count as having exited 0
   */
  record Running(
      Run run, Phase phase, boolean toRequeue, Optional<Instant> preempted, boolean asDone)
      implements JobState {
    public Running(Run run, Phase phase, boolean toRequeue, Optional<Instant> preempted) {
      this(run, phase, toRequeue, preempted, false);
    }

    public Running(Run run, Phase phase) {
      this(run, phase, false);
    }

    public Running(Run run, Phase phase, boolean toRequeue) {
      this(run, phase, toRequeue, Optional.empty());
    }

    public Running with(Run revised) {
      return new Running(revised, phase, toRequeue, preempted, asDone);
    }

    /** It goes on by itself once its CPUs are free, and its time limit stands still till then. */
    public boolean isSuspendedForAnother() {
      return phase == Phase.SUSPENDED && preempted.isPresent();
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
