package org.qferry.migration.verify.run;

import java.util.Locale;
import java.util.Optional;

/**
 * A job as squeue shows it.
 *
 * @param preempted Slurm has told it to give way, though it may have a time of grace
 */
record JobStatus(String state, String reason, boolean preempted) {
  /** One that the controller has forgotten. */
  static final JobStatus GONE = new JobStatus("", "", false);

  boolean runs() {
    return state.equals("RUNNING") && !reason.equals("Prolog") && !preempted;
  }

  boolean isPending() {
    return state.equals("PENDING");
  }

  /** Any other reason may be there before the scheduler has tried the job. */
  boolean waitsForLimit() {
    return isPending() && reason.matches("Licenses|(Assoc|QOS|Max).*");
  }

  boolean waitsForRoom() {
    return isPending() && reason.equals("Resources");
  }

  /** As Slurm leaves a job whose Prolog has failed. */
  boolean isHeld() {
    return reason.matches("(?i).*held.*");
  }

  boolean willNotRunNow() {
    return waitsForLimit() || waitsForRoom() || isHeld() || hasEnded();
  }

  boolean hasEnded() {
    return !state.matches("PENDING|RUNNING|SUSPENDED|CONFIGURING|COMPLETING|REQUEUE.*");
  }

  /** Of a job that has run. Absent while it is on its way out. */
  Optional<JobFate> fate() {
    if (isPending()) {
      return Optional.of(JobFate.REQUEUED);
    } else if (state.equals("SUSPENDED")) {
      return Optional.of(JobFate.SUSPENDED);
    } else if (hasEnded()) {
      return Optional.of(JobFate.CANCELLED);
    }
    return runs() ? Optional.of(JobFate.RUNS) : Optional.empty();
  }

  String words() {
    return state.toLowerCase(Locale.ROOT) + (reason.equals("None") ? "" : " (" + reason + ")");
  }
}
