package org.qferry.migration.verify.check;

import org.qferry.migration.verify.live.QueuedJob;
import org.qferry.migration.verify.probe.OldOutcome;
import org.qferry.migration.verify.probe.Probe;

/** A job that runs in the same queue on both systems, with what each has made of it. */
public record Observation(Probe probe, String typed, OldOutcome.Runs old, QueuedJob slurm) {
  Differences.Example example() {
    return new Differences.Example(probe.user().user(), typed);
  }

  String subject() {
    return "user %s in queue %s".formatted(probe.user().user(), old.queue());
  }
}
