package org.qferry.shims.slurm.control;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmCommand;
import org.qferry.shims.slurm.view.SlurmIds;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.Options;

/** {@code scancel}. */
public final class Scancel {
  public static final Shim COMMAND =
      new SlurmCommand(
          "--account|-A= --batch|-b --full|-f --me --name|--jobname|-n= --nodelist|-w= --partition|-p= --quiet|-Q --signal|-s= --state|-t= --user|-u= --verbose|-v",
          "--clusters|-M= --hurry|-H --interactive|-i --qos|-q= --reservation|-R= --wckey=",
          "[JOBID]...",
          Scancel::run);

  /** ESLURM_ACCESS_DENIED, modulo 256. */
  private static final int DENIED = 210;

  private Scancel() {}

  private static int run(Options options, Invocation call, Cluster cluster) throws Complaint {
    Change change = change(options, call);
    int status = 0;
    for (JobId id : chosen(options, call, cluster)) {
      try {
        cluster.change(call.caller(), id, change);
        if (options.has("--verbose")) {
          call.err()
              .println(
                  "scancel: "
                      + (change instanceof Change.Send send
                          ? "Signal " + send.signal().number() + " to"
                          : "Terminating")
                      + " job "
                      + SlurmValues.printId(id));
        }
      } catch (RefusedException e) {
        Refusal refusal = e.refusal();
        if (!(refusal instanceof Refusal.AlreadyFinished
            || refusal instanceof Refusal.UnknownJob)) {
          boolean denied = refusal instanceof Refusal.NotPermitted;
          call.err()
              .println(
                  "scancel: error: Kill job error on job id "
                      + SlurmValues.printId(id)
                      + ": "
                      + (denied ? "Access/permission denied" : refusal.describe()));
          status = denied ? DENIED : 1;
        }
      }
    }
    return status;
  }

  private static Change change(Options options, Invocation call) throws Complaint {
    String name = options.value("--signal").orElse("KILL");
    Signal signal =
        Signal.named(name)
            .orElseThrow(() -> new Complaint(1, call.command() + ": Unknown job signal: " + name));
    return signal.equals(Signal.KILL)
        ? new Change.Cancel()
        : new Change.Send(signal, options.has("--batch") && !options.has("--full"));
  }

  /** The last first, so that no waiting job starts in the cores that an earlier one frees. */
  private static List<JobId> chosen(Options options, Invocation call, Cluster cluster)
      throws Complaint {
    List<String> ids =
        options.operands().stream().flatMap(list -> SlurmIds.split(list).stream()).toList();
    boolean filtered =
        options.hasAny(
            "--account", "--me", "--name", "--nodelist", "--partition", "--state", "--user");
    if (ids.isEmpty() && !filtered) {
      throw Usage.error(call, "No job identification provided");
    }
    List<JobId> named = new ArrayList<>();
    for (String id : ids) {
      named.addAll(
          SlurmIds.resolve(id, cluster)
              .orElseThrow(() -> Usage.error(call, "Invalid job id " + id)));
    }
    Stream<JobId> chosen = named.stream();
    if (filtered) {
      // A filter alone never reaches other users' jobs, unless it names them or a manager asks.
      Stream<Job> candidates =
          ids.isEmpty()
              ? cluster.jobs().stream()
                  .filter(
                      job ->
                          options.has("--user")
                              || cluster.isManager(call.caller())
                              || job.belongsTo(call.caller()))
              : named.stream().flatMap(id -> cluster.jobs(id).stream());
      chosen =
          candidates
              .filter(job -> !job.isFinished())
              .filter(JobFilter.of(options, "--state", call))
              .map(Job::id);
    }
    return chosen.sorted(Comparator.reverseOrder()).toList();
  }
}
