package org.qferry.local;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.local.store.Commit;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.WaitReason;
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
    if (event instanceof Event.Placed) {
      long placed = newest;
      return changed.values().stream()
          .filter(job -> job.id().number() == placed)
          .flatMap(HistoryEntries::onOldSystem)
          .toList();
    }
    JobId aim = event instanceof Event.Requested requested ? requested.id() : JobId.of(newest);
    if (event instanceof Event.Requested) {
      // A signal or an altered request changes no state, and is history all the same.
      scheduler.jobs(aim).stream()
          .filter(job -> !job.isFinished())
          .forEach(job -> changed.putIfAbsent(job.id(), job));
    }
    return changed.values().stream()
        .filter(
            job ->
                !(event instanceof Event.AllPlaced)
                    || !job.isFinished()
                    || !job.holds().contains(Job.Hold.OLD_SYSTEM))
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

  private static Stream<Commit.Step> onOldSystem(Job job) {
    Optional<Moment.Action> submit =
        Optional.of(new Moment.Action(job.owner().user(), Moment.Kind.SUBMIT));
    JobState waiting = new JobState.Waiting(new WaitReason.Undecided());
    List<Moment> moments =
        new ArrayList<>(
            List.of(
                new Moment(job.submission().submitted(), submit, job.queue(), waiting, Set.of())));
    job.run()
        .ifPresent(
            run ->
                moments.add(
                    new Moment(
                        run.started(),
                        Optional.empty(),
                        job.queue(),
                        new JobState.Running(run, JobState.Phase.ACTIVE),
                        Set.of())));
    job.ending()
        .ifPresent(
            end ->
                moments.add(
                    new Moment(end.at(), Optional.empty(), job.queue(), job.state(), Set.of())));
    return moments.stream().map(moment -> new Commit.Step(job, moment));
  }
}
