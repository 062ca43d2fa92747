package org.qferry.slurm.status;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.cluster.Moment;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Timing;
import org.qferry.model.text.English;
import org.qferry.model.why.Explanation;
import org.qferry.scheduler.admission.Admission;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;

/** A job's history, and why it is where it is. */
public final class JobHistory {
  private static final Set<Class<?>> LACK_OF_ROOM =
      Set.of(
          WaitReason.Undecided.class,
          WaitReason.InUse.class,
          WaitReason.CountedInUse.class,
          WaitReason.BehindOthers.class);

  private JobHistory() {}

  /** A step, before the state that it left is known. */
  private record Step(Instant at, Optional<Entry.Done> done, Optional<JobState> state) {}

  public static List<Moment> history(TrackedJob tracked, Job job) {
    Optional<JobRecord> record = tracked.kept().map(TrackedJob.Kept::record);
    JobState state = new JobState.Waiting(new WaitReason.Undecided());
    String queue =
        record.map(its -> its.opened().terms().submission().queues().get(0)).orElse(job.queue());
    boolean heldAtFirst = job.request().is(Timing.HELD);
    List<Entry.Done> actions = new ArrayList<>();
    List<Moment> moments = new ArrayList<>();
    moments.add(
        new Moment(
            job.submission().submitted(),
            Optional.of(new Moment.Action(job.owner().user(), Moment.Kind.SUBMIT)),
            queue,
            state,
            new JobActions(actions).holds(heldAtFirst)));
    for (Step step : steps(record, job)) {
      step.done().ifPresent(actions::add);
      queue = step.done().map(Entry.Done::queue).orElse(queue);
      state = step.state().orElse(state);
      if (state instanceof JobState.Running running && step.done().isPresent()) {
        boolean suspended = new JobActions(actions).suspendedSince(running.run().started());
        state =
            new JobState.Running(
                running.run(), suspended ? JobState.Phase.SUSPENDED : JobState.Phase.ACTIVE);
      }
      moments.add(
          new Moment(
              step.at(),
              step.done().map(Entry.Done::action),
              queue,
              state,
              new JobActions(actions).holds(heldAtFirst)));
    }
    return moments;
  }

  /**
   * Slurm and the nodes count whole seconds, so of two steps in one second the action is the cause.
   */
  private static List<Step> steps(Optional<JobRecord> record, Job job) {
    List<Step> steps = new ArrayList<>();
    for (Entry.Done done : record.map(its -> its.actionsTo(job.id())).orElse(List.of())) {
      steps.add(
          new Step(done.at().truncatedTo(ChronoUnit.SECONDS), Optional.of(done), Optional.empty()));
    }
    List<RunLog.Attempt> attempts =
        record.map(its -> its.runsOf(job.id()).attempts()).orElse(List.of());
    for (RunLog.Attempt earlier :
        attempts.stream()
            .limit(Math.max(0, job.starts() - (job.run().isPresent() ? 1 : 0)))
            .toList()) {
      Allocation held =
          new Allocation(
              AllocatedNodes.of(job.request(), Optional.empty(), Optional.of(earlier), List.of()),
              Map.of());
      steps.add(
          start(
              new Run(
                  earlier.ownNumber(),
                  earlier.partition(),
                  held,
                  earlier.started(),
                  Optional.empty())));
      earlier
          .ending()
          .ifPresent(
              end -> steps.add(step(end.at(), new JobState.Waiting(new WaitReason.Undecided()))));
    }
    job.run().ifPresent(run -> steps.add(start(run)));
    job.ending().ifPresent(end -> steps.add(step(end.at(), job.state())));
    steps.sort(Comparator.comparing(Step::at));
    return steps;
  }

  private static Step start(Run run) {
    return step(run.started(), new JobState.Running(run, JobState.Phase.ACTIVE));
  }

  private static Step step(Instant at, JobState state) {
    return new Step(at, Optional.empty(), Optional.of(state));
  }

  public static Explanation explain(TrackedJob.Element element) {
    Job job = element.job();
    List<String> causes = new ArrayList<>();
    Explanation.Outlook outlook =
        job.isRunning() ? Explanation.Outlook.RUNNING : Explanation.Outlook.FINISHED;
    if (job.state() instanceof JobState.Waiting waiting) {
      WaitReason reason = waiting.reason();
      boolean never =
          reason instanceof WaitReason.DependencyUnmeetable
              || Admission.finalCause(reason).isPresent();
      outlook = never ? Explanation.Outlook.NEVER : Explanation.Outlook.NOT_NOW;
      causes.add(cause(reason, element.row().orElseThrow()));
    }
    job.ending()
        .ifPresent(
            end -> {
              causes.add(
                  (end.cause() == Ending.Cause.BY_ITSELF
                          ? "it ended by itself"
                          : "it was ended: " + English.of(end.cause()))
                      + end.exit().map(exit -> ", with status " + exit.shellStatus()).orElse(""));
              causes.addAll(end.notes());
            });
    return new Explanation(
        outlook,
        causes.stream().map(text -> Explanation.Cause.of(text, List.of())).toList(),
        List.of(),
        job.run()
            .map(run -> new Forecast(run.queue(), run.allocation(), Optional.of(run.started()))),
        job.submission().warnings());
  }

  private static String cause(WaitReason reason, Row row) {
    if (reason instanceof WaitReason.Held) {
      return "it is held";
    } else if (reason instanceof WaitReason.DependencyUnmeetable never) {
      return "its dependency can no longer be met: " + ValueText.of(never.failed());
    } else if (reason instanceof WaitReason.OnDependency waiting) {
      return "it waits for other jobs: " + ValueText.of(waiting.unmet());
    }
    return Admission.finalCause(reason)
        .map(Refusal::describe)
        .orElseGet(
            () ->
                row.reason().isEmpty()
                    ? "Slurm's scheduler has not looked at it yet"
                    : "Slurm gives the reason "
                        + row.reason()
                        + row.start().map(at -> ", and expects to start it at " + at).orElse(""));
  }

  /** The jobs that only lack room, in Slurm's order. */
  public static Schedule schedule(List<TrackedJob> jobs) {
    return new Schedule(
        jobs.stream()
            .flatMap(job -> job.elements().stream())
            .filter(
                each ->
                    each.job().state() instanceof JobState.Waiting waiting
                        && LACK_OF_ROOM.contains(waiting.reason().getClass()))
            .map(
                each ->
                    new Schedule.Entry(
                        each.job().id(),
                        each.job().queue(),
                        new Schedule.Priority(
                            (double) each.row().map(Row::priority).orElse(0L), Map.of(), false),
                        Optional.empty()))
            .sorted(Comparator.comparing(entry -> -entry.priority().value()))
            .toList(),
        List.of(),
        Map.of());
  }
}
