package org.qferry.shims.lsf.control;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;
import org.qferry.shims.lsf.view.JobChoice;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfCommand;
import org.qferry.shims.lsf.view.Refusals;

/** {@code bkill}, {@code bstop} and {@code bresume}. */
public final class JobControl {
  static final String FILTERS = "-g= -J= -m= -q= -u=";
  static final String JOBS = "[JOBID | \"JOBID[INDEXES]\" | 0]...";

  private static final Set<Job.Hold> OWN_HOLD = Set.of(Job.Hold.USER);
  private static final int LAST_NAMED_SIGNAL = 31;

  /**
   * @param verb as in "is being terminated"
   */
  private record Action(String verb, Function<Job, Change> change) {}

  private static final Action TERMINATE = new Action("terminated", job -> new Change.Cancel());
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

  public static final Shim BKILL =
      new LsfCommand(
          FILTERS + " -b -d -l -r -s=", "-app= -C= -sla= -stat=", JOBS, JobControl::kill);
  public static final Shim BSTOP =
      new LsfCommand(FILTERS, "-a -app= -C= -d -sla=", JOBS, asked -> run(asked, STOP));
  public static final Shim BRESUME =
      new LsfCommand(FILTERS, "-app= -C= -sla=", JOBS, asked -> run(asked, RESUME));

  private JobControl() {}

  private static int kill(LsfCall asked) throws Complaint, IOException, InterruptedException {
    if (asked.has("-l")) {
      asked
          .out()
          .println(
              IntStream.rangeClosed(1, LAST_NAMED_SIGNAL)
                  .mapToObj(number -> new Signal(number).toString())
                  .collect(joining(" ")));
      return 0;
    }
    return run(
        asked, asked.has("-s") ? sending(asked.options().value("-s").orElseThrow()) : TERMINATE);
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

  private static int run(LsfCall asked, Action action)
      throws Complaint, IOException, InterruptedException {
    JobChoice choice = new JobChoice(asked, asked.operands());
    List<String> ids = choice.idsToChange(job -> !job.isFinished());
    // The waiting go first, or they would start in the slots that the others free.
    Map<String, Optional<Complaint>> outcomes = new HashMap<>();
    for (boolean onlyWaiting : List.of(true, false)) {
      for (String id : ids) {
        List<Job> named = choice.named(id);
        if (!outcomes.containsKey(id)
            && (!onlyWaiting || named.stream().noneMatch(Job::isRunning))) {
          outcomes.put(
              id,
              apply(asked, id, named, action.change())
                  .map(words -> Lsf.failure("Job <" + id + ">: " + words)));
        }
      }
    }
    return asked.forEach(
        ids,
        id -> {
          Optional<Complaint> failure = outcomes.getOrDefault(id, Optional.empty());
          if (failure.isPresent()) {
            throw failure.get();
          }
          asked.out().println("Job <" + id + "> is being " + action.verb());
        });
  }

  /** Changes those of an id's jobs that are unfinished. Returns why it could not, if so. */
  static Optional<String> apply(
      LsfCall asked, String id, List<Job> named, Function<Job, Change> change) {
    List<Job> unfinished =
        named.stream()
            .filter(job -> !job.isFinished())
            .sorted(Comparator.comparing(Job::isRunning))
            .toList();
    if (unfinished.isEmpty()) {
      return Optional.of(named.isEmpty() ? Refusals.NO_JOB : Refusals.FINISHED);
    }
    boolean atOnce = !id.contains("[") && unfinished.stream().map(change).distinct().count() == 1;
    try {
      for (Job job : atOnce ? unfinished.subList(0, 1) : unfinished) {
        asked
            .cluster()
            .change(
                asked.call().caller(),
                atOnce ? JobId.of(job.id().number()) : job.id(),
                change.apply(job));
      }
      return Optional.empty();
    } catch (RefusedException e) {
      return Optional.of(Refusals.words(e.refusal()));
    }
  }
}
