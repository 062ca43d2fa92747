package org.qferry.shims.torque.control;

import java.util.ArrayList;
import java.util.List;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.Synopsis;

/** {@code qdel}. */
public final class Qdel {
  private static final String SYNOPSIS = "qdel [-p] [-t array_range] {JOBID... | all}";
  public static final OptionTable OPTIONS =
      new OptionTable(Synopsis.wording(SYNOPSIS), "-a -b= -p -t=", "-c -m= -W=");

  private Qdel() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = OPTIONS.parse(call);

    Change change = options.has("-p") ? new Change.Purge() : new Change.Cancel();
    List<String> ids = new ArrayList<>();
    for (String operand : options.operands()) {
      ids.addAll(operand.equalsIgnoreCase("all") ? everyJob(call, cluster) : List.of(operand));
    }
    if (options.operands().isEmpty()) {
      throw Synopsis.usage(SYNOPSIS, "");
    }
    JobChanges jobs = new JobChanges(call, cluster, id -> "qdel: nonexistent job id: " + id);
    jobs.teach(ids, "scancel");
    return jobs.apply(ids, options.value("-t"), change);
  }

  /** The caller's own; a manager's means everyone's. */
  private static List<String> everyJob(Invocation call, Cluster cluster) {
    return cluster.unfinishedJobs().stream()
        .filter(job -> job.belongsTo(call.caller()) || cluster.isManager(call.caller()))
        .map(job -> Long.toString(job.id().number()))
        .distinct()
        .toList();
  }
}
