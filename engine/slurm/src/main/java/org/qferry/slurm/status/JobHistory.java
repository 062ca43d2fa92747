package org.qferry.slurm.status;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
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

  private static final Set<Moment.Kind> AFTER_A_START =
      EnumSet.of(
          Moment.Kind.SUSPEND,
          Moment.Kind.RESUME,
          Moment.Kind.SEND,
          Moment.Kind.CANCEL,
          Moment.Kind.PURGE,
          Moment.Kind.REQUEUE);

  private JobHistory() {}

  /** A step, before the state that it left is known. */
  private record Step(Instant at, Optional<Entry.Done> done, Optional<JobState> state) {}

  public static List<Moment> history(TrackedJob tracked, Job job) {
    return history(tracked.kept().map(TrackedJob.Kept::record), job, List.of());
  }

  /**
   * @param requeued its earlier starts as the accounting has them, for a job whose record has none
   */
  static List<Moment> history(Optional<JobRecord> record, Job job, List<Job> requeued) {
    JobState state = new JobState.Waiting(new WaitReason.Undecided());
    String queue =
        record.map(its -> its.opened().terms().submission().queues().get(0)).orElse(job.queue());
    // Slurm does not tell since when it has held a job.
    boolean heldAtFirst =
        job.request().is(Timing.HELD) || (record.isEmpty() && !job.holds().isEmpty());
    List<Entry.Done> actions = new ArrayList<>();
    List<Moment> moments = new ArrayList<>();
    moments.add(
        new Moment(
            job.submission().submitted(),
            Optional.of(new Moment.Action(job.owner().user(), Moment.Kind.SUBMIT)),
            queue,
            state,
            new JobActions(actions).holds(heldAtFirst)));
    for (Step step : steps(record, job, requeued)) {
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
   * Slurm and the nodes count whole seconds. Within one, an action comes before the start that it
   * may have caused, unless it is done to a running job; and any action comes before an end.
   */
  private static List<Step> steps(Optional<JobRecord> record, Job job, List<Job> requeued) {
    List<Step> steps = new ArrayList<>();
    for (Entry.Done done : record.map(its -> its.actionsTo(job.id())).orElse(List.of())) {
      if (!Job.Hold.byCommand().containsAll(done.holds())) {
        continue;
      }
      Instant second = done.at().truncatedTo(ChronoUnit.SECONDS);
      steps.add(
          new Step(
              second.plusNanos(AFTER_A_START.contains(done.action().kind()) ? 1 : 0),
              Optional.of(done),
              Optional.empty()));
    }
    Instant last = Instant.MIN;
    for (Step step : startsAndEnds(record, job, requeued)) {
      boolean isStart = step.state().orElseThrow() instanceof JobState.Running;
      last =
          Collections.max(
              List.of(last, step.at().truncatedTo(ChronoUnit.SECONDS).plusNanos(isStart ? 0 : 1)));
      steps.add(new Step(last, Optional.empty(), step.state()));
    }
    steps.sort(Comparator.comparing(Step::at));
    return steps;
  }

  private static List<Step> startsAndEnds(Optional<JobRecord> record, Job job, List<Job> requeued) {
    List<Step> steps = new ArrayList<>();
    JobState waiting = new JobState.Waiting(new WaitReason.Undecided());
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
      earlier.ending().ifPresent(end -> steps.add(step(end.at(), waiting)));
    }
    for (Job earlier : attempts.isEmpty() ? requeued : List.<Job>of()) {
      earlier.run().ifPresent(run -> steps.add(start(run)));
      earlier.ending().ifPresent(end -> steps.add(step(end.at(), waiting)));
    }
    job.run().ifPresent(run -> steps.add(start(run)));
    job.ending().ifPresent(end -> steps.add(step(end.at(), job.state())));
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
      causes.add(
          job.runsOnOldSystem()
              ? "it still runs on the old nodes"
              : job.holds().contains(Job.Hold.CARRY)
                  ? "it waits for qferry carry to end"
                  : cause(reason, element.row().orElseThrow()));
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
