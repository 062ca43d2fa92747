package org.qferry.migration.carry;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Handover;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.jobs.JobTable;

/**
 * Hands jobs to the back end one after another, and notes what becomes of each. A dry run only has
 * the back end check them.
 */
final class JobPlacer {
  private static final Payload NOTHING_TO_RUN =
      new Payload(Bytes.of("#!/bin/sh\nexit 1\n"), Environment.EMPTY, false);

  private final CarryRun run;
  private final OutcomeList outcomes;
  private final Prospects prospects;

  /**
   * The jobs that others can depend on: those that were here, and those that this carry has placed.
   */
  private final JobTable table = new JobTable();

  /** The same, before any was taken for killed. */
  private final JobTable asSaved = new JobTable();

  /** The back end works on it while the next is made ready. */
  private @Nullable Underway latest;

  /**
   * @param linked its elements for {@link #asSaved}
   * @param jobs its elements as they are stored
   */
  private record Underway(
      SavedJob job,
      List<Job> linked,
      List<Job> jobs,
      Set<String> notes,
      Handover.Placement placement) {}

  /**
   * @param earlier the jobs that earlier carries have placed
   */
  JobPlacer(CarryRun run, OutcomeList outcomes, List<Job> earlier, Set<String> stoppedQueues) {
    this.run = run;
    this.outcomes = outcomes;
    this.prospects =
        new Prospects(
            table,
            new Admission(new SiteIndex(run.cluster().site())),
            stoppedQueues,
            run.choices().now());
    earlier.forEach(table::put);
    earlier.forEach(asSaved::put);
  }

  /** The numbers of the jobs that the waiting ones of these elements depend on. */
  static List<Long> parents(List<Job> jobs) {
    Set<JobRequest> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return jobs.stream()
        .filter(job -> job.isWaiting() && seen.add(job.request()))
        .flatMap(job -> job.request().get(Timing.DEPENDENCY).stream())
        .flatMap(dependency -> dependency.numbers().stream())
        .distinct()
        .toList();
  }

  /** Its outcome may be noted only by the next call, or by {@link #awaitLatest}. */
  void place(SavedJob job, List<Job> read) throws IOException, RefusedException {
    if (latest != null
        && (parents(read).contains(latest.job().number())
            || read.stream().anyMatch(each -> each.request().has(Labels.JOB_GROUP)))) {
      awaitLatest();
    }
    if (job.obstacle().isPresent() && !job.isFinished() && !CarryRun.isInteractive(job)) {
      throw CarryRun.refusal(job.obstacle().get());
    }
    Set<String> notes = new LinkedHashSet<>(job.notes());
    boolean waits = read.stream().anyMatch(Job::isWaiting);
    List<Job> linked =
        Submissions.changed(
            read.stream().map(each -> heldIfParentIsUnknown(each, notes)).toList(),
            request ->
                (waits ? linked(request) : request.without(Timing.DEPENDENCY))
                    .without(Launch.INTERACTIVE));
    List<Job> jobs =
        IntStream.range(0, linked.size())
            .mapToObj(at -> toStore(linked.get(at), job, job.elements().get(at)))
            .toList();
    Payload payload =
        CarryRun.isInteractive(job) || jobs.stream().allMatch(Job::isFinished)
            ? NOTHING_TO_RUN
            : payload(job);
    if (run.isDryRun()) {
      run.handover().check(jobs);
    }
    Handover.Placement placement =
        run.isDryRun() ? job::number : run.handover().place(jobs, payload);
    awaitLatest();
    latest = new Underway(job, linked, jobs, notes, placement);
  }

  void awaitLatest() throws IOException {
    Underway due = latest;
    latest = null;
    if (due != null) {
      try {
        note(due, due.placement().await());
      } catch (RefusedException e) {
        outcomes.addRefused(due.job(), e);
      }
    }
  }

  private void note(Underway placed, long number) throws IOException, RefusedException {
    SavedJob job = placed.job();
    List<Job> jobs = placed.jobs();
    outcomes.addLost(
        job,
        IntStream.range(0, jobs.size())
            .filter(at -> jobs.get(at).isFinished())
            .mapToObj(job.elements()::get)
            .filter(each -> !each.isFinished())
            .toList());
    for (Job each : jobs) {
      if (each.isWaiting() && each.starts() > 0) {
        run.record(CarryRun.startedKey(each.id()), 1);
      }
    }
    run.record(CarryRun.key(job), number);
    jobs.forEach(table::put);
    placed.linked().forEach(asSaved::put);
    addOutcomes(job, jobs, placed.notes());
  }

  private void addOutcomes(SavedJob job, List<Job> jobs, Set<String> notes)
      throws RefusedException {
    IdentityHashMap<Submission, Optional<Refusal>> misfits = new IdentityHashMap<>();
    for (int at = 0; at < jobs.size(); at++) {
      Job here = jobs.get(at);
      JobState there = job.elements().get(at).state();
      if (there instanceof JobState.Finished end) {
        outcomes.addEnded(job, here, Outcome.Result.FINISHED, end.ending());
      } else if (here.runsOnOldSystem()) {
        outcomes.addLeft(job, here, (JobState.Running) there);
      } else if (here.isWaiting()) {
        if (!misfits.containsKey(here.submission())) {
          misfits.put(here.submission(), prospects.misfit(here));
        }
        Optional<Refusal> misfit = requireNonNull(misfits.get(here.submission()));
        Outcome.Result result =
            misfit.isPresent()
                ? Outcome.Result.DOES_NOT_FIT
                : here.starts() > 0 ? Outcome.Result.RUNS_AGAIN : Outcome.Result.MOVED;
        outcomes.add(
            job,
            here.id(),
            Optional.of(here),
            result,
            Stream.of(
                    misfit
                        .map(why -> "it waits until it or the site is changed: " + why.describe())
                        .stream(),
                    prospects.of(here).stream(),
                    notes.stream())
                .flatMap(some -> some)
                .toList());
      }
    }
  }

  private static Payload payload(SavedJob job) throws RefusedException {
    try {
      return job.payload().read();
    } catch (IOException e) {
      throw CarryRun.refusal(Failures.describe(e));
    }
  }

  private Job toStore(Job job, SavedJob whole, SavedJob.Element element) {
    Set<Job.Hold> elsewhere = Set.of(Job.Hold.OLD_SYSTEM);
    JobState waiting = new JobState.Waiting(new WaitReason.Undecided());
    if (job.isFinished()) {
      return job.withHolds(elsewhere);
    } else if (job.isRunning() && !run.runningWereKilled()) {
      return job.in(waiting).withHolds(elsewhere);
    } else if (CarryRun.isInteractive(whole) || (job.isRunning() && !element.isRerunnable())) {
      return job.in(run.lost(job.run())).withHolds(elsewhere);
    }
    return job.in(waiting);
  }

  private boolean namesOnlyKnownJobs(Dependency condition) {
    return condition
        .targets()
        .allMatch(
            target ->
                target instanceof Dependency.Target.ById other
                    && table.family(other.id().number()).isPresent());
  }

  /** Those that must all hold. */
  private static List<Dependency> conditions(JobRequest request) {
    return request
        .get(Timing.DEPENDENCY)
        .map(whole -> whole instanceof Dependency.All all ? all.operands() : List.of(whole))
        .orElse(List.of());
  }

  private Job heldIfParentIsUnknown(Job job, Set<String> notes) {
    List<Dependency> unknown =
        conditions(job.request()).stream()
            .filter(each -> job.isWaiting() && !namesOnlyKnownJobs(each))
            .toList();
    unknown.forEach(
        each ->
            notes.add(
                "its owner must release it when this is true, which nothing here can tell: "
                    + ValueText.of(each)));
    return unknown.isEmpty()
        ? job
        : job.withHolds(
            Stream.concat(job.holds().stream(), Stream.of(Job.Hold.USER))
                .collect(Collectors.toSet()));
  }

  /** With a dependency that names only jobs that are here. */
  private JobRequest linked(JobRequest request) {
    List<Dependency> conditions =
        conditions(request).stream().filter(this::namesOnlyKnownJobs).toList();
    if (conditions.isEmpty()) {
      return request.without(Timing.DEPENDENCY);
    }
    Dependency known = conditions.size() == 1 ? conditions.get(0) : new Dependency.All(conditions);
    JobRequest linked = request.with(Timing.DEPENDENCY, known, StateFiles.ORIGIN);
    // Torque deletes a job as its parent fails. One that came later than that it keeps waiting.
    return DependencyEvaluator.judge(known, asSaved, run.now()).isUnmeetable()
        ? linked.without(Timing.CANCEL_IF_UNMEETABLE)
        : linked;
  }
}
