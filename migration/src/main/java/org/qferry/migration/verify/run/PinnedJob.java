package org.qferry.migration.verify.run;

import java.util.Optional;
import org.qferry.migration.verify.check.Observation;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.model.user.Account;
import org.qferry.scheduler.policy.JobSize;

/**
 * A job that is given the same node in both systems, so that their choices of node play no part.
 *
 * @param kind the job that it is a variant of, as Slurm queued that
 * @param node by its old name
 * @param byOldCommand it comes to Slurm as qferry's qsub or bsub would send it
 */
record PinnedJob(
    Observation kind, Probe probe, OldOutcome.Runs old, String node, boolean byOldCommand) {
  /** Absent if the old site would not run that variant in the same queue. */
  static Optional<PinnedJob> of(Observation kind, Probe variant, String node, OldSystem old) {
    return old.run(variant)
        .filter(run -> run.queue().equals(kind.old().queue()))
        .map(run -> new PinnedJob(kind, variant, run, node, false));
  }

  PinnedJob sentByOldCommand() {
    return new PinnedJob(kind, probe, old, node, true);
  }

  Account user() {
    return probe.user();
  }

  JobSize size() {
    return JobSize.asked(old.request());
  }

  String subject() {
    return "user %s in queue %s on node %s".formatted(user().user(), old.queue(), node);
  }
}
