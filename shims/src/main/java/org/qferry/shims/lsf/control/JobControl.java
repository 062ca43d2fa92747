package org.qferry.shims.lsf.control;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;

/** {@code bkill}, {@code bstop} and {@code bresume}. */
public final class JobControl {

  private static final Set<Job.Hold> OWN_HOLD = Set.of(Job.Hold.USER);
  private static final int LAST_NAMED_SIGNAL = 31;

  /**
   * @param verb as in "is being terminated"
   */
  private record Action(String verb, Function<Job, Change> change) {}

  private static final Action TERMINATE = new Action("terminated", job -> new Change.Cancel());
  private static final Action TERMINATE_AS_DONE =
      new Action("terminated", job -> new Change.Cancel(job.isRunning()));
  private static final Action STOP =
      new Action(
          "stopped", job -> job.isWaiting() ? new Change.Hold(OWN_HOLD) : new Change.Suspend());
  private static final Action RESUME =
      new Action(
          "resumed",
          job ->
              job.isWaiting()
                  ? new Change.Release(job.holds().isEmpty() ? OWN_HOLD : job.holds())
                  : new Change.Resume());

  private JobControl() {}

  public static int kill(ShimCall call) throws Complaint, IOException {
    if (call.has("-l")) {
      Stream<Signal> signals = IntStream.rangeClosed(1, LAST_NAMED_SIGNAL).mapToObj(Signal::new);
      call.println(signals.map(Signal::toString).collect(joining(" ")));
      return 0;
    }
    return run(
        call,
        call.has("-s")
            ? sending(call.value("-s").orElseThrow())
            : call.has("-d") ? TERMINATE_AS_DONE : TERMINATE);
  }

  public static int stop(ShimCall call) throws Complaint, IOException {
    return run(call, STOP);
  }

  public static int resume(ShimCall call) throws Complaint, IOException {
    return run(call, RESUME);
  }

  private static Action sending(String name) throws Complaint {
    Signal signal =
        Signal.named(name).orElseThrow(() -> Lsf.failure(name + ": Illegal signal value"));
    if (signal.equals(Signal.STOP) || signal.equals(Signal.CONT)) {
      return signal.equals(Signal.STOP) ? STOP : RESUME;
    }
    // A waiting job has no process, so a signal that would end one ends the job.
    boolean ends = List.of(Signal.KILL, Signal.TERM, Signal.INT).contains(signal);
    return new Action(
        signal.equals(Signal.KILL) ? TERMINATE.verb() : "signaled",
        job -> ends && job.isWaiting() ? new Change.Cancel() : new Change.Send(signal, false));
  }

  private static int run(ShimCall call, Action action) throws Complaint, IOException {
    JobSelection choice = new JobSelection(call, call.operands());
    List<String> ids = new ArrayList<>();
    for (String id : choice.idsToChange(job -> !job.isFinished())) {
      // Each element of a range is answered for by itself.
      List<Job> elements = id.contains("[") ? choice.named(id) : List.of();
      ids.addAll(
          elements.size() < 2
              ? List.of(id)
              : elements.stream().map(job -> job.id().toString()).toList());
    }
    begin(call, choice, ids, action);
    // The waiting go first, or they would start in the slots that the others free.
    Map<String, Optional<String>> failures = new HashMap<>();
    for (boolean onlyWaiting : List.of(true, false)) {
      for (String id : ids) {
        if (failures.containsKey(id)) {
          continue;
        }
        List<Job> named = choice.named(id);
        if (!onlyWaiting || named.stream().noneMatch(Job::isRunning)) {
          failures.put(
              id,
              isDenied(call, named)
                  ? Optional.of(LsfErrors.DENIED)
                  : apply(call, id, named, action.change()));
        }
      }
    }
    return call.forEach(
        ids, id -> report(call, id, requireNonNull(failures.get(id)), "being " + action.verb()));
  }

  private static void begin(ShimCall call, JobSelection choice, List<String> ids, Action action)
      throws Complaint {
    Map<Change, List<JobId>> alike = new LinkedHashMap<>();
    for (String id : ids) {
      List<Job> named = choice.named(id);
      if (named.size() == 1 && named.get(0).isWaiting() && !isDenied(call, named)) {
        alike
            .computeIfAbsent(action.change().apply(named.get(0)), any -> new ArrayList<>())
            .add(named.get(0).id());
      }
    }
    alike.forEach((change, jobs) -> call.beginChanges(jobs, change));
  }

  /** Openlava asks this before it looks at a job's state. */
  static boolean isDenied(ShimCall call, List<Job> named) {
    return !named.isEmpty() && !call.owns(named.get(0)) && !call.isOperator();
  }

  /** Says what became of a job, or fails with the cause. */
  static void report(ShimCall call, String id, Optional<String> failure, String outcome)
      throws Complaint {
    if (failure.isPresent()) {
      throw Lsf.failure("Job <" + id + ">: " + failure.get());
    }
    call.println("Job <" + id + "> is " + outcome);
  }

  /** Changes those of an id's jobs that are unfinished. Returns why it could not, if so. */
  static Optional<String> apply(
      ShimCall call, String id, List<Job> named, Function<Job, Change> change) {
    List<Job> unfinished =
        named.stream()
            .filter(job -> !job.isFinished())
            .sorted(Comparator.comparing(Job::isRunning))
            .toList();
    if (unfinished.isEmpty()) {
      return Optional.of(named.isEmpty() ? LsfErrors.NO_JOB : LsfErrors.FINISHED);
    }
    boolean atOnce = !id.contains("[") && unfinished.stream().map(change).distinct().count() == 1;
    try {
      for (Job job : atOnce ? unfinished.subList(0, 1) : unfinished) {
        call.change(atOnce ? JobId.of(job.id().number()) : job.id(), change.apply(job));
      }
      return Optional.empty();
    } catch (RefusedException e) {
      return Optional.of(LsfErrors.words(e.refusal()));
    }
  }
}
