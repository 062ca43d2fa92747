package org.qferry.shims.torque.control;

import java.util.Optional;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Options;
import org.qferry.shims.torque.view.TorqueSyntax;

/** {@code qsig}. */
public final class Qsig {
  public static final TorqueSyntax SYNTAX =
      new TorqueSyntax("qsig [-a] [-s signal|suspend|resume] JOBID...", "-a -s=", 1);

  private static final int UNKNOWN_SIGNAL = 167;

  private Qsig() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    String name = options.value("-s").orElse("TERM");
    Optional<Change> change =
        switch (name) {
          case "suspend" -> Optional.of(new Change.Suspend());
          case "resume" -> Optional.of(new Change.Resume());
          default -> Signal.named(name).map(signal -> new Change.Send(signal, false));
        };
    JobChanges jobs = new JobChanges(call, cluster);
    if (name.matches("suspend|resume")) {
      jobs.teach(options.operands(), "scontrol", name);
    } else {
      jobs.teach(options.operands(), "scancel", "--full", "--signal=" + name);
    }
    return jobs.forEach(
        options.operands(),
        Optional.empty(),
        id -> {
          if (jobs.changeable(id).stream().noneMatch(Job::isRunning)) {
            throw new RefusedException(new Refusal.NotStarted(id));
          }
          cluster.change(
              call.caller(),
              id,
              change.orElseThrow(
                  () -> jobs.error(id, UNKNOWN_SIGNAL, "Unknown/illegal signal name")));
        });
  }
}
