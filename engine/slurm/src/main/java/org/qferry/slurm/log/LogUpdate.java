package org.qferry.slurm.log;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.record.Row;

/** Works out which steps of a snapshot's jobs a log lacks. It asks nothing, and writes nothing. */
final class LogUpdate {
  /**
   * Slurm accounts for a cancelled job at once, and for what it used when its processes are gone.
   */
  private static final Duration FOR_A_CLEAN_UP = Duration.ofMinutes(5);

  private final LogState before;
  private final Snapshot snapshot;
  private final Map<Long, List<AccountedRun>> inController;
  private final Map<String, LogState.Submitted> jobs = new HashMap<>();
  private final List<LogStep> steps = new ArrayList<>();
  private Instant since;

  /**
   * @param lastWord the end of a job that the controller has forgotten, where there is no slurmdbd
   */
  LogUpdate(
      LogState before,
      Snapshot snapshot,
      BiFunction<AccountedRun, JobId, Optional<AccountedRun>> lastWord) {
    this.before = before;
    this.snapshot = snapshot;
    this.inController =
        snapshot.inController().stream()
            .collect(Collectors.groupingBy(run -> run.row().ownNumber()));
    this.since = snapshot.isSettled() ? snapshot.at().minus(Snapshot.MARGIN) : before.since();
    Stream.concat(
            snapshot.accounted().orElseGet(() -> forgotten(lastWord)).stream(),
            snapshot.inController().stream())
        .collect(Collectors.groupingBy(LogUpdate::key))
        .forEach(this::take);
    since = Collections.max(List.of(since, before.since()));
    before
        .jobs()
        .forEach(
            (key, job) -> {
              Instant missing = job.missingSince().orElse(snapshot.at());
              // Slurm's clock may be ahead, so its end may be somewhat later than that.
              if (!missing.plus(Snapshot.MARGIN).isBefore(since)) {
                jobs.putIfAbsent(
                    key,
                    new LogState.Submitted(job.at(), job.marks(), List.of(), Optional.of(missing)));
              }
            });
    steps.sort(Comparator.comparing(LogStep::at).thenComparing(LogStep::id));
  }

  /** In the order in which they happened. */
  List<LogStep> steps() {
    return steps;
  }

  LogState state() {
    return new LogState(since, snapshot.at(), jobs, Optional.empty());
  }

  private static String key(AccountedRun run) {
    return run.number() + " " + run.row().owner().uid();
  }

  private List<AccountedRun> forgotten(
      BiFunction<AccountedRun, JobId, Optional<AccountedRun>> lastWord) {
    Set<JobId> shown =
        snapshot.inController().stream()
            .flatMap(run -> run.ids().stream())
            .collect(Collectors.toSet());
    return before.jobs().values().stream()
        .flatMap(job -> job.unfinished().stream())
        .flatMap(
            run ->
                run.ids().stream()
                    .filter(id -> !shown.contains(id))
                    .flatMap(id -> lastWord.apply(run, id).stream()))
        .toList();
  }

  /** All that is shown of one job or array. */
  private void take(String key, List<AccountedRun> shown) {
    LogState.Submitted known = before.jobs().get(key);
    if (known == null && shown.stream().allMatch(this::isDealtWith)) {
      return;
    }
    List<AccountedRun> runs =
        shown.stream().sorted(Comparator.comparing(run -> run.row().submitted())).toList();
    Instant submitted = known == null ? runs.get(0).row().submitted() : known.at();
    Map<String, List<String>> marks = new HashMap<>(known == null ? Map.of() : known.marks());
    Map<Long, List<AccountedRun>> byOwnNumber =
        runs.stream().collect(Collectors.groupingBy(run -> run.row().ownNumber()));
    Set<JobId> queued = new HashSet<>();
    for (AccountedRun run : runs) {
      for (JobId id : run.ids()) {
        if (known == null && queued.add(id)) {
          steps.add(new LogStep(LogStep.Kind.QUEUED, submitted, id, run, submitted, 0));
        }
        Element element = new Element(id, submitted, marks);
        if (run.row().restarts() == Row.RESTARTS_UNKNOWN) {
          element.takeAccounted(run, byOwnNumber.getOrDefault(run.row().ownNumber(), List.of()));
        } else {
          element.takeFromController(run);
        }
      }
    }
    List<AccountedRun> unfinished =
        runs.stream()
            .filter(run -> snapshot.accounted().isEmpty() && !run.row().hasEnded())
            .toList();
    jobs.put(key, new LogState.Submitted(submitted, marks, unfinished, Optional.empty()));
  }

  private boolean isDealtWith(AccountedRun run) {
    return (run.row().hasEnded() || run.row().restarts() == Row.RESTARTS_UNKNOWN)
        && run.row().end().filter(before.since()::isAfter).isPresent();
  }

  /**
   * A job or an element. Its marks are a letter for each record, with the time of its run's start.
   */
  private final class Element {
    private final JobId id;
    private final Instant submitted;
    private final Map<String, List<String>> all;

    Element(JobId id, Instant submitted, Map<String, List<String>> all) {
      this.id = id;
      this.submitted = submitted;
      this.all = all;
    }

    /**
     * The controller shows only a job's latest run, so an earlier one that has no end was requeued.
     */
    void takeFromController(AccountedRun run) {
      boolean isOnlySource = snapshot.accounted().isEmpty();
      if (isOnlySource && run.row().restarts() > 0 && !run.row().state().equals("COMPLETING")) {
        for (String mark : marks()) {
          String earlier = mark.substring(1);
          if (mark.startsWith("S")
              && !earlier.equals(name(run))
              && !marks().contains("E" + earlier)) {
            add("R" + earlier, LogStep.Kind.REQUEUED, run.row().submitted(), run);
          }
        }
      }
      if (!run.row().state().equals("COMPLETING")) {
        start(run);
      }
      if (isOnlySource && run.row().hasEnded()) {
        end(run);
      }
    }

    void takeAccounted(AccountedRun run, List<AccountedRun> others) {
      Instant end = run.row().end().orElseThrow();
      Optional<AccountedRun> live =
          inController.getOrDefault(run.row().ownNumber(), List.of()).stream()
              .filter(its -> key(its).equals(key(run)))
              .findFirst();
      start(run);
      if (marks().contains("R" + name(run)) || marks().contains("E" + name(run))) {
        return;
      } else if (!run.row().hasEnded()
          || (run.mayBeRequeued() && others.stream().anyMatch(other -> other.isLaterThan(run)))) {
        add("R" + name(run), LogStep.Kind.REQUEUED, end, run);
      } else if (isInDoubt(run, live)) {
        since = Collections.min(List.of(since, end));
      } else {
        // The controller has the whole exit code, and the host that the job came from.
        end(
            live.filter(
                    its -> its.row().hasEnded() && name(its).equals(name(run)) && run.hasStarted())
                .map(its -> run.with(its.row()))
                .orElse(run));
      }
    }

    private boolean isInDoubt(AccountedRun run, Optional<AccountedRun> live) {
      boolean isEnding =
          live.filter(its -> !its.row().hasEnded() && !its.isLaterThan(run)).isPresent();
      if (run.mayBeRequeued()) {
        return live.isPresent()
            ? isEnding
            : !snapshot.isSettled() || !run.row().submitted().isBefore(snapshot.at());
      }
      return isEnding
          && run.hasStarted()
          && run.row().end().orElseThrow().plus(FOR_A_CLEAN_UP).isAfter(snapshot.at());
    }

    private void start(AccountedRun run) {
      if (run.hasStarted()) {
        add("S" + name(run), LogStep.Kind.STARTED, run.row().start().orElseThrow(), run);
      }
    }

    private void end(AccountedRun run) {
      run.row().end().ifPresent(at -> add("E" + name(run), LogStep.Kind.ENDED, at, run));
    }

    /** Tells one run from the job's others. */
    private String name(AccountedRun run) {
      return run.hasStarted()
          ? "" + run.row().start().orElseThrow().getEpochSecond()
          : "-" + run.row().submitted().getEpochSecond();
    }

    private List<String> marks() {
      return all.getOrDefault(id.toString(), List.of());
    }

    private void add(String mark, LogStep.Kind kind, Instant at, AccountedRun run) {
      if (!marks().contains(mark)) {
        all.put(id.toString(), Stream.concat(marks().stream(), Stream.of(mark)).toList());
        int starts = (int) marks().stream().filter(each -> each.startsWith("S")).count();
        steps.add(
            new LogStep(
                kind,
                at,
                id,
                run,
                submitted,
                Math.max(starts, run.row().restarts() + (run.hasStarted() ? 1 : 0))));
      }
    }
  }
}
