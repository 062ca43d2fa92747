package org.qferry.shims.lsf;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** {@code bkill}, {@code bstop} and {@code bresume}. */
final class JobControl {
  private static final String FILTERS = "-h -J= -m= -q= -u= -V";
  private static final Set<Job.Hold> OWN_HOLD = Set.of(Job.Hold.USER);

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

  private JobControl() {}

  static int kill(Invocation call, Cluster cluster) throws Complaint {
    return run(
        call,
        cluster,
        new OptionTable(LsfCommands.WORDING, FILTERS + " -b -r -s=", "-d -g= -l"),
        TERMINATE);
  }

  static int stop(Invocation call, Cluster cluster) throws Complaint {
    return run(call, cluster, new OptionTable(LsfCommands.WORDING, FILTERS, "-a -d -g="), STOP);
  }

  static int resume(Invocation call, Cluster cluster) throws Complaint {
    return run(call, cluster, new OptionTable(LsfCommands.WORDING, FILTERS, "-g="), RESUME);
  }

  private static int run(Invocation call, Cluster cluster, OptionTable table, Action usual)
      throws Complaint {
    Options options = table.parse(call);
    if (options.has("-V")) {
      return LsfCommands.version(call);
    } else if (options.has("-h")
        || (options.operands().isEmpty() && !options.hasAny("-J", "-m", "-q", "-u"))) {
      throw new Complaint(
          options.has("-h") ? 0 : LsfCommands.FAILED,
          "Usage: "
              + call.command()
              + " "
              + table.synopsis()
              + " [JOBID | \"JOBID[INDEXES]\" | 0]...");
    }
    Action action = options.has("-s") ? sending(options.value("-s").orElseThrow()) : usual;
    JobChoice choice = new JobChoice(call, cluster, options);
    choice.check();
    int status = 0;
    for (String id : choice.ids().isEmpty() ? chosenIds(choice) : choice.ids()) {
      try {
        apply(action, id, choice);
        call.out().println("Job <" + id + "> is being " + action.verb());
      } catch (Complaint complaint) {
        status = complaint.tell(call);
      }
    }
    return status;
  }

  private static Action sending(String name) throws Complaint {
    Signal signal =
        Signal.named(name)
            .orElseThrow(() -> new Complaint(LsfCommands.FAILED, name + ": Illegal signal value"));
    if (signal.equals(Signal.KILL)) {
      return new Action(
          TERMINATE.verb(),
          job -> job.isWaiting() ? new Change.Cancel() : new Change.Send(signal, false));
    }
    return signal.equals(Signal.STOP)
        ? STOP
        : signal.equals(Signal.CONT)
            ? RESUME
            : new Action("signaled", job -> new Change.Send(signal, false));
  }

  /** With no name and no {@code 0}, filters mean only the newest job that they match. */
  private static List<String> chosenIds(JobChoice choice) throws Complaint {
    List<String> ids =
        choice.filtered().stream()
            .filter(job -> !job.isFinished())
            .map(job -> job.id().toString())
            .toList();
    if (ids.isEmpty()) {
      throw choice.nothingFound("unfinished ");
    }
    return choice.options().has("-J") || !choice.options().operands().isEmpty()
        ? ids
        : ids.subList(ids.size() - 1, ids.size());
  }

  private static void apply(Action action, String id, JobChoice choice) throws Complaint {
    List<Job> named = choice.named(id);
    List<Job> unfinished = named.stream().filter(job -> !job.isFinished()).toList();
    if (unfinished.isEmpty()) {
      throw failure(id, named.isEmpty() ? "No matching job found" : "Job has already finished");
    }
    boolean wholeArray =
        !id.contains("[") && unfinished.stream().map(action.change()).distinct().count() == 1;
    try {
      // One change for a whole array, so that no element starts in the slots that another frees.
      for (Job job : wholeArray ? unfinished.subList(0, 1) : unfinished) {
        choice
            .cluster()
            .change(
                choice.call().caller(),
                wholeArray ? JobId.of(job.id().number()) : job.id(),
                action.change().apply(job));
      }
    } catch (RefusedException e) {
      Refusal refusal = e.refusal();
      throw failure(
          id,
          refusal instanceof Refusal.NotPermitted
              ? "User permission denied"
              : refusal instanceof Refusal.NotStarted
                  ? "Job has not started yet"
                  : refusal instanceof Refusal.AlreadyFinished
                      ? "Job has already finished"
                      : refusal.describe());
    }
  }

  private static Complaint failure(String id, String words) {
    return new Complaint(LsfCommands.FAILED, "Job <" + id + ">: " + words);
  }
}
