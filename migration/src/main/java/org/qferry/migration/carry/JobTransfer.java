package org.qferry.migration.carry;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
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
import org.qferry.model.request.value.OldIdentity;
import org.qferry.model.text.Ranges;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scheduler.queue.WaitingOrder;

/**
 * Puts each saved job in place that is not here yet, its parents first. A dry run only has the back
 * end check it.
 */
final class JobTransfer {
  private static final Payload NOTHING_TO_RUN =
      new Payload(Bytes.of("#!/bin/sh\nexit 1\n"), Environment.EMPTY, false);
  private static final String STARTED = "started ";

  private final CarryRun run;
  private final SavedQueue saved;
  private final OutcomeList outcomes;
  private final Map<Long, List<Job>> present;

  /**
   * The jobs that others can depend on: those that were here, and those that this carry has placed.
   */
  private final JobTable table = new JobTable();

  /** The same, before any was taken for killed. */
  private final JobTable asSaved = new JobTable();

  JobTransfer(CarryRun run, List<Job> present, OutcomeList outcomes) {
    this.run = run;
    this.saved = run.saved();
    this.outcomes = outcomes;
    this.present = present.stream().collect(Collectors.groupingBy(job -> job.id().number()));
  }

  /** The job as an earlier carry has placed it, if that is still known. */
  private List<Job> here(SavedJob job) {
    return present.getOrDefault(job.number(), List.of()).stream()
        .filter(
            each ->
                each.request().has(Labels.CARRIED)
                    && each.request().isWrittenFor(saved.dialect())
                    && (job.user().isEmpty() || each.owner().user().equals(job.user())))
        .toList();
  }

  /** One that an interrupted carry has placed is gone through again, and so is reported in full. */
  private boolean isDue(SavedJob job) {
    List<Job> unfinished = here(job).stream().filter(each -> !each.isFinished()).toList();
    return unfinished.isEmpty()
        ? !run.journal().has(CarryRun.key(job))
        : unfinished.stream().allMatch(each -> each.holds().contains(Job.Hold.CARRY));
  }

  private boolean isNumberInUse(SavedJob job) {
    return here(job).isEmpty()
        && !present.getOrDefault(job.number(), List.of()).stream().allMatch(Job::isFinished);
  }

  /** Refuses, before anything is changed, what would cost many jobs their move. */
  void check(boolean isFirstCarry) throws IOException, RefusedException {
    List<Integer> inUse =
        saved.jobs().stream()
            .filter(this::isNumberInUse)
            .map(job -> (int) job.number())
            .sorted()
            .toList();
    if (!inUse.isEmpty() && isFirstCarry) {
      throw CarryRun.refusal(
          "jobs that are here already have the numbers "
              + Ranges.of(inUse)
              + ", which old jobs need; let them end or delete them. Nothing is changed");
    }
    run.handover()
        .checkRoom(
            saved.jobs().stream()
                .filter(job -> isDue(job) && here(job).isEmpty())
                .flatMap(job -> job.elements().stream())
                .filter(each -> !each.isFinished())
                .count());
  }

  /** Those that the jobs to be placed are in, or came through. */
  Set<String> queues() {
    return saved.jobs().stream()
        .filter(this::isDue)
        .flatMap(
            job ->
                job.elements().stream()
                    .filter(each -> !each.isFinished())
                    .flatMap(each -> Stream.of(job.firstQueue(), each.request().queue())))
        .collect(Collectors.toSet());
  }

  void move(Set<String> stoppedQueues, Carry.Progress progress) throws IOException {
    takeInEarlierJobs();
    Map<Long, List<Job>> read = read();
    Map<Long, SavedJob> line = new LinkedHashMap<>();
    CarryOrder.inLine(
            saved.jobs().stream().filter(job -> read.containsKey(job.number())).toList(),
            job ->
                WaitingOrder.userPriority(requireNonNull(read.get(job.number())).get(0).request()))
        .forEach(job -> line.put(job.number(), job));
    Map<Long, CarryOrder.Place> places = CarryOrder.places(line.values());
    Set<Long> parents =
        read.values().stream().flatMap(jobs -> parents(jobs).stream()).collect(Collectors.toSet());
    Prospects prospects =
        new Prospects(
            table,
            new Admission(new SiteIndex(run.cluster().site())),
            stoppedQueues,
            run.choices().now());
    int done = 0;
    for (long number :
        CarryOrder.parentsFirst(
            List.copyOf(line.keySet()), each -> parents(requireNonNull(read.get(each))))) {
      progress.report(done++, line.size());
      SavedJob job = requireNonNull(line.get(number));
      List<Job> jobs =
          inPlace(requireNonNull(read.remove(number)), job, requireNonNull(places.get(number)));
      try {
        if (job.isFinished() && (isNumberInUse(job) || !(isDue(job) || parents.contains(number)))) {
          jobs.forEach(
              each ->
                  outcomes.addEnded(
                      job, each, Outcome.Result.FINISHED, each.ending().orElseThrow()));
        } else {
          place(job, jobs, prospects);
        }
      } catch (RefusedException e) {
        outcomes.addRefused(job, e);
      }
    }
  }

  /** A job whose file is damaged now may have been carried from an earlier copy. */
  private void takeInEarlierJobs() {
    present.values().stream()
        .flatMap(List::stream)
        .filter(
            job -> job.request().has(Labels.CARRIED) && job.request().isWrittenFor(saved.dialect()))
        .forEach(
            job -> {
              table.put(job);
              asSaved.put(job);
            });
    saved
        .unreadable()
        .forEach(
            (number, cause) -> {
              if (table.family(number).isEmpty()) {
                outcomes.add(
                    new Outcome(
                        JobId.of(number),
                        OptionalLong.empty(),
                        "",
                        "",
                        "",
                        Outcome.Result.CANNOT_MOVE,
                        cause));
              }
            });
  }

  /** Those that are due, or have ended and may be depended on. The rest get their outcome. */
  private Map<Long, List<Job>> read() throws IOException {
    Submissions submissions =
        new Submissions(
            saved.dialect(), run.cluster().site(), run.choices().now(), run.caller().environment());
    Map<Long, List<Job>> read = new HashMap<>();
    for (SavedJob job : saved.jobs()) {
      try {
        if (isDue(job) || (job.isFinished() && here(job).isEmpty())) {
          read.put(
              job.number(),
              submissions.jobs(
                  job,
                  job.isFinished()
                      ? run.owners().ofEnded(job.user())
                      : run.owners().of(job.user())));
        } else {
          addMovedEarlier(job);
        }
      } catch (RefusedException e) {
        outcomes.addRefused(job, e);
      }
    }
    return read;
  }

  private void addMovedEarlier(SavedJob job) throws IOException {
    for (SavedJob.Element each : job.elements()) {
      Optional<Job> here = table.job(each.id());
      boolean hasStartedThere =
          each.state() instanceof JobState.Running
              || (each.state() instanceof JobState.Finished end && end.run().isPresent());
      if (hasStartedThere
          && here.filter(its -> !its.isFinished()).isPresent()
          && !run.journal().has(STARTED + each.id())) {
        run.warnings()
            .add(
                "job "
                    + each.id()
                    + " has started on the old system since it was moved, and is here too; delete one of the two");
      }
      boolean isOver =
          each.isFinished()
              && here.map(its -> its.holds().contains(Job.Hold.OLD_SYSTEM)).orElse(true);
      outcomes.add(
          job,
          each.id(),
          here,
          isOver ? Outcome.Result.FINISHED : Outcome.Result.MOVED_EARLIER,
          isOver ? List.of() : job.notes());
    }
    outcomes.addLost(
        job,
        job.elements().stream()
            .filter(each -> !each.isFinished() && outcomes.wasLost(each.id()))
            .toList());
  }

  private static List<Long> parents(List<Job> jobs) {
    Set<JobRequest> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return jobs.stream()
        .filter(job -> job.isWaiting() && seen.add(job.request()))
        .flatMap(job -> job.request().get(Timing.DEPENDENCY).stream())
        .flatMap(dependency -> dependency.numbers().stream())
        .distinct()
        .toList();
  }

  private static List<Job> inPlace(List<Job> jobs, SavedJob saved, CarryOrder.Place place) {
    OldIdentity identity = new OldIdentity(saved.number(), saved.submitted(), place.since());
    return Submissions.changed(
            jobs, request -> request.with(Labels.CARRIED, identity, StateFiles.ORIGIN))
        .stream()
        .map(
            job ->
                new Job(
                    job.id(),
                    job.submission(),
                    job.state(),
                    job.holds(),
                    place.rank() + job.rank(),
                    job.starts(),
                    job.priority()))
        .toList();
  }

  private void place(SavedJob job, List<Job> read, Prospects prospects)
      throws IOException, RefusedException {
    if (isNumberInUse(job)) {
      throw CarryRun.refusal("a job that is here already has its number");
    } else if (job.obstacle().isPresent() && !job.isFinished() && !CarryRun.isInteractive(job)) {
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
    long number = job.number();
    if (run.isDryRun()) {
      run.handover().check(jobs);
    } else {
      number = run.handover().place(jobs, payload);
    }
    outcomes.addLost(
        job,
        IntStream.range(0, jobs.size())
            .filter(at -> jobs.get(at).isFinished())
            .mapToObj(job.elements()::get)
            .filter(each -> !each.isFinished())
            .toList());
    for (Job each : jobs) {
      if (each.isWaiting() && each.starts() > 0) {
        run.record(STARTED + each.id(), 1);
      }
    }
    run.record(CarryRun.key(job), number);
    jobs.forEach(table::put);
    linked.forEach(asSaved::put);
    addOutcomes(job, jobs, prospects, notes);
  }

  private void addOutcomes(SavedJob job, List<Job> jobs, Prospects prospects, Set<String> notes)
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
