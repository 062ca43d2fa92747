package org.qferry.model.job;

import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.request.JobRequest;
import org.qferry.model.user.Account;

/**
 * A job, or one element of an array, at one moment.
 *
 * @param rank its place in the order of arrival; lower is sooner
 * @param starts how many times it has been started
 * @param priority set by a manager, to put it ahead of all that have none
 */
public record Job(
    JobId id,
    Submission submission,
    JobState state,
    Set<Hold> holds,
    long rank,
    int starts,
    OptionalLong priority) {
  public Job {
    holds = Set.copyOf(holds);
  }

  public Job(
      JobId id, Submission submission, JobState state, Set<Hold> holds, long rank, int starts) {
    this(id, submission, state, holds, rank, starts, OptionalLong.empty());
  }

  /** Whether Slurm's reason may stand for one. A converted site counts some with licences. */
  public boolean mayWaitForAQuota() {
    return state instanceof JobState.Waiting waiting
        && (waiting.reason() instanceof WaitReason.CountedInUse
            || (waiting.reason() instanceof WaitReason.GivenBySlurm given
                && given.reason().matches("(Assoc|QOS|Max).*")));
  }

  /** Slurm gives no reason for a new job, nor for one over a limit that backfill has looked at. */
  public boolean waitsWithoutReason() {
    return state instanceof JobState.Waiting waiting
        && waiting.reason() instanceof WaitReason.Undecided;
  }

  /** Who placed a hold, and so who may lift it. */
  public enum Hold {
    USER,
    OPERATOR,
    SYSTEM,
    /** Placed through the scheduler's own commands, and not shown by the others. */
    SCHEDULER,
    /** Until {@code qferry carry} has put the whole of the old queue in place. */
    CARRY,
    /** It had started on its old system, and runs or has ended there. It must not start here. */
    OLD_SYSTEM;

    /** Those that a command may place or lift. */
    public static Set<Hold> byCommand() {
      return EnumSet.range(USER, SCHEDULER);
    }
  }

  public JobRequest request() {
    return submission.request();
  }

  public Account owner() {
    return submission.submitter().account();
  }

  public boolean belongsTo(Account account) {
    return owner().uid() == account.uid();
  }

  /** Where it runs or ran; until then, the first queue that it may run in. */
  public String queue() {
    return run().map(Run::queue).orElseGet(() -> submission.queues().get(0));
  }

  /** Absent while it waits, and if it ended without starting. */
  public Optional<Run> run() {
    if (state instanceof JobState.Running running) {
      return Optional.of(running.run());
    }
    return state instanceof JobState.Finished finished ? finished.run() : Optional.empty();
  }

  public Optional<Ending> ending() {
    return state instanceof JobState.Finished finished
        ? Optional.of(finished.ending())
        : Optional.empty();
  }

  public boolean isWaiting() {
    return state instanceof JobState.Waiting;
  }

  /** To the scheduler it waits, until a later {@code qferry carry} says what became of it. */
  public boolean runsOnOldSystem() {
    return isWaiting() && holds.contains(Hold.OLD_SYSTEM);
  }

  public boolean isRunning() {
    return state instanceof JobState.Running;
  }

  public boolean isFinished() {
    return state instanceof JobState.Finished;
  }

  public Job in(JobState next) {
    return new Job(id, submission, next, holds, rank, starts, priority);
  }

  public Job with(Submission amended) {
    return new Job(id, amended, state, holds, rank, starts, priority);
  }

  public Job withHolds(Set<Hold> other) {
    return new Job(id, submission, state, other, rank, starts, priority);
  }
}
