package org.qferry.local;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.local.store.Commit;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.scheduler.queue.Decision;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Scheduler;

/** Turns one event's outcome into entries in its jobs' histories. */
final class HistoryEntries {
  private HistoryEntries() {}

  /** A action is put down to the jobs that it was aimed at, and not to those that it let start. */
  static List<Commit.Step> steps(
      Event event,
      Optional<Moment.Action> action,
      List<Decision> decisions,
      Scheduler scheduler,
      Instant now) {
    Map<JobId, Job> changed = new LinkedHashMap<>();
    long newest = -1;
    for (Decision decision : decisions) {
      if (decision instanceof Decision.Changed step) {
        changed.put(step.job().id(), step.job());
      } else if (decision instanceof Decision.Accepted accepted) {
        newest = Math.max(newest, accepted.submission().number());
      }
    }
    JobId aim = event instanceof Event.Requested requested ? requested.id() : JobId.of(newest);
    if (event instanceof Event.Requested) {
      // A signal or an altered request changes no state, and is history all the same.
      scheduler.jobs(aim).stream()
          .filter(job -> !job.isFinished())
          .forEach(job -> changed.putIfAbsent(job.id(), job));
    }
    return changed.values().stream()
        .map(
            job ->
                new Commit.Step(
                    job,
                    new Moment(
                        now,
                        action.filter(done -> aim.covers(job.id())),
                        job.queue(),
                        job.state(),
                        job.holds())))
        .toList();
  }
}
