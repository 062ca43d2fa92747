package org.qferry.shims.slurm.control;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.SlurmIds;

/** {@code scancel}. */
public record Scancel(ShimCall call) {

  /** ESLURM_ACCESS_DENIED, modulo 256. */
  private static final int DENIED = 210;

  public int run() throws Complaint, IOException {
    Change change = change();
    return call.forEach(chosen(), id -> cancel(id, change));
  }

  private void cancel(JobId id, Change change) throws Complaint {
    try {
      call.change(id, change);
      if (call.has("--verbose")) {
        String verb =
            change instanceof Change.Send send
                ? "Signal " + send.signal().number() + " to"
                : "Terminating";
        call.err().println("scancel: " + verb + " job " + SlurmValues.printId(id));
      }
    } catch (RefusedException e) {
      Refusal refusal = e.refusal();
      String start = "scancel: error: Kill job error on job id " + SlurmValues.printId(id) + ": ";
      if (refusal instanceof Refusal.NotPermitted) {
        throw new Complaint(DENIED, start + "Access/permission denied");
      } else if (!(refusal instanceof Refusal.AlreadyFinished
          || refusal instanceof Refusal.UnknownJob)) {
        throw new Complaint(1, start + refusal.describe());
      }
    }
  }

  private Change change() throws Complaint {
    String name = call.value("--signal").orElse("KILL");
    Signal signal =
        Signal.named(name)
            .orElseThrow(() -> new Complaint(1, call.command() + ": Unknown job signal: " + name));
    return signal.equals(Signal.KILL)
        ? new Change.Cancel()
        : new Change.Send(signal, call.has("--batch") && !call.has("--full"));
  }

  /** The last first, so that no waiting job starts in the cores that an earlier one frees. */
  private List<JobId> chosen() throws Complaint {
    List<String> ids =
        call.operands().stream().flatMap(list -> SlurmIds.split(list).stream()).toList();
    boolean filtered =
        call.hasAny(
            "--account", "--me", "--name", "--nodelist", "--partition", "--state", "--user");
    if (ids.isEmpty() && !filtered) {
      throw SlurmErrors.error(call, "No job identification provided");
    }
    List<JobId> named = new ArrayList<>();
    for (String id : ids) {
      named.addAll(
          SlurmIds.resolve(id, call.cluster())
              .orElseThrow(() -> SlurmErrors.error(call, "Invalid job id " + id)));
    }
    Stream<JobId> chosen = named.stream();
    if (filtered) {
      // A filter alone never reaches other users' jobs, unless it names them or a manager asks.
      boolean anyones = call.has("--user") || call.isManager();
      Stream<Job> candidates =
          ids.isEmpty()
              ? call.cluster().jobs().stream().filter(job -> anyones || call.owns(job))
              : named.stream().flatMap(id -> call.cluster().jobs(id).stream());
      chosen =
          candidates
              .filter(job -> !job.isFinished())
              .filter(JobFilter.of("--state", call))
              .map(Job::id);
    }
    return chosen.sorted(Comparator.reverseOrder()).toList();
  }
}
