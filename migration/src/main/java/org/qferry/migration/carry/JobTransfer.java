package org.qferry.migration.carry;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.queue.SavedJob;
import org.qferry.dialects.queue.SavedQueue;
import org.qferry.dialects.queue.StateFiles;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Labels;
import org.qferry.model.request.value.OldIdentity;
import org.qferry.model.text.Ranges;
import org.qferry.scheduler.queue.WaitingOrder;

/** Works out which saved jobs are not here yet, and has them placed in line, parents first. */
final class JobTransfer {
  private final CarryRun run;
  private final SavedQueue saved;
  private final OutcomeList outcomes;
  private final Map<Long, List<Job>> present;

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
    List<Job> earlier =
        present.values().stream()
            .flatMap(List::stream)
            .filter(
                job ->
                    job.request().has(Labels.CARRIED)
                        && job.request().isWrittenFor(saved.dialect()))
            .toList();
    addUnreadable(earlier);
    JobPlacer placer = new JobPlacer(run, outcomes, earlier, stoppedQueues);
    Map<Long, List<Job>> read = read();
    Map<Long, SavedJob> line = new LinkedHashMap<>();
    CarryOrder.inLine(
            saved.jobs().stream().filter(job -> read.containsKey(job.number())).toList(),
            job ->
                WaitingOrder.userPriority(requireNonNull(read.get(job.number())).get(0).request()))
        .forEach(job -> line.put(job.number(), job));
    Map<Long, CarryOrder.Place> places = CarryOrder.places(line.values());
    Set<Long> parents =
        read.values().stream()
            .flatMap(jobs -> JobPlacer.parents(jobs).stream())
            .collect(Collectors.toSet());
    int done = 0;
    for (long number :
        CarryOrder.parentsFirst(
            List.copyOf(line.keySet()),
            each -> JobPlacer.parents(requireNonNull(read.get(each))))) {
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
        } else if (isNumberInUse(job)) {
          throw CarryRun.refusal("a job that is here already has its number");
        } else {
          placer.place(job, jobs);
        }
      } catch (RefusedException e) {
        outcomes.addRefused(job, e);
      }
    }
    placer.awaitLatest();
  }

  /** A job whose file is damaged now may have been carried from an earlier copy. */
  private void addUnreadable(List<Job> earlier) {
    Set<Long> carried = earlier.stream().map(job -> job.id().number()).collect(Collectors.toSet());
    saved
        .unreadable()
        .forEach(
            (number, cause) -> {
              if (!carried.contains(number)) {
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
    Map<JobId, Job> placed = here(job).stream().collect(Collectors.toMap(Job::id, each -> each));
    for (SavedJob.Element each : job.elements()) {
      Optional<Job> here = Optional.ofNullable(placed.get(each.id()));
      boolean hasStartedThere =
          each.state() instanceof JobState.Running
              || (each.state() instanceof JobState.Finished end && end.run().isPresent());
      if (hasStartedThere
          && here.filter(its -> !its.isFinished()).isPresent()
          && !run.journal().has(CarryRun.startedKey(each.id()))) {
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
}
