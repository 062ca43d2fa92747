package org.qferry.migration.carry;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.Redaction;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;

/** Looks in a copy for what has become of the jobs that an earlier carry left on the old nodes. */
record LeftJobs(CarryRun run, OutcomeList outcomes) {
  /**
   * @param present as they were before this carry
   */
  void settle(List<Job> present) throws IOException, RefusedException {
    Map<Long, SavedJob> saved =
        run.saved().jobs().stream().collect(Collectors.toMap(SavedJob::number, job -> job));
    Map<Long, List<Job>> left =
        present.stream()
            .filter(
                job -> job.runsOnOldSystem() && job.request().isWrittenFor(run.saved().dialect()))
            .collect(Collectors.groupingBy(job -> job.id().number()));
    for (Map.Entry<Long, List<Job>> some : left.entrySet()) {
      settle(some.getValue(), saved.get(some.getKey()));
    }
  }

  private void settle(List<Job> left, @Nullable SavedJob job) throws IOException, RefusedException {
    Map<JobId, SavedJob.Element> elements =
        Stream.ofNullable(job)
            .flatMap(its -> its.elements().stream())
            .collect(Collectors.toMap(SavedJob.Element::id, each -> each));
    List<SavedJob.Element> lost = new ArrayList<>();
    for (Job standIn : left) {
      SavedJob.Element there = elements.get(standIn.id());
      if (job == null || there == null || there.isInDoubt()) {
        settleUnknown(standIn);
      } else if (there.state() instanceof JobState.Finished end) {
        settle(standIn.id(), Optional.of(end), Set.of());
        outcomes.addEnded(job, standIn, Outcome.Result.SETTLED, end.ending());
      } else if (there.state() instanceof JobState.Running running && !run.runningWereKilled()) {
        outcomes.addLeft(job, standIn, running);
      } else if (CarryRun.isInteractive(job)
          || (there.state() instanceof JobState.Running && !there.isRerunnable())) {
        lost.add(there);
      } else {
        settle(standIn.id(), Optional.empty(), there.holds());
        outcomes.add(job, standIn.id(), Optional.of(standIn), Outcome.Result.RUNS_AGAIN, List.of());
      }
    }
    if (job != null) {
      // First, since a later carry does not come back to a job that is settled.
      outcomes.addLost(job, lost);
    }
    for (SavedJob.Element each : lost) {
      settle(
          each.id(),
          Optional.of(
              run.lost(
                  each.state() instanceof JobState.Running running
                      ? Optional.of(running.run())
                      : Optional.empty())),
          Set.of());
    }
  }

  private void settleUnknown(Job standIn) throws IOException, RefusedException {
    boolean isKilled = run.runningWereKilled();
    if (isKilled) {
      settle(
          standIn.id(),
          Optional.of(
              run.lost(
                  Optional.of(
                      SavedJob.run(
                          standIn.id().number(),
                          standIn.queue(),
                          List.of(),
                          standIn.submission().submitted())))),
          Set.of());
    }
    outcomes.add(
        new Outcome(
            standIn.id(),
            OptionalLong.empty(),
            standIn.owner().user(),
            Redaction.name(standIn.request()),
            standIn.queue(),
            isKilled ? Outcome.Result.CANNOT_MOVE : Outcome.Result.LEFT,
            "this copy does not say what has become of it"
                + (isKilled
                    ? ", so it counts as failed"
                    : "; with --running killed it counts as failed")));
  }

  private void settle(JobId id, Optional<JobState.Finished> end, Set<Job.Hold> holds)
      throws IOException, RefusedException {
    if (!run.isDryRun()) {
      run.handover().settle(id, end, holds);
    }
  }
}
