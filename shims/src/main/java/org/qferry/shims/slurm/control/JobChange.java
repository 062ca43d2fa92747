package org.qferry.shims.slurm.control;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.SlurmIds;

/** What {@code scontrol} does to the jobs of one id, whichever its command. */
final class JobChange {
  private JobChange() {}

  /** Returns Slurm's words for what went wrong, if anything did. */
  static Optional<String> attempt(String text, Function<Job, Change> change, ShimCall call) {
    List<JobId> ids = SlurmIds.resolve(text, call.cluster()).orElse(List.of());
    Optional<String> failure =
        Optional.of("Invalid job id specified").filter(words -> ids.isEmpty());
    for (JobId id : ids) {
      for (Job job : call.cluster().jobs(id).stream().limit(1).toList()) {
        try {
          call.change(id, change.apply(job));
        } catch (RefusedException e) {
          boolean isOthers = e.refusal() instanceof Refusal.NotPermitted && !call.owns(job);
          failure = Optional.of(isOthers ? "Invalid user id" : SlurmErrors.words(e.refusal()));
        }
      }
    }
    return failure;
  }
}
