package org.qferry.shims.torque.control;

import java.io.IOException;
import java.util.Optional;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Signal;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;

/** {@code qsig}. */
public final class Qsig {

  private static final int UNKNOWN_SIGNAL = 167;

  private Qsig() {}

  public static int run(ShimCall call) throws IOException, Complaint {

    String name = call.value("-s").orElse("TERM");
    Optional<Change> change =
        switch (name) {
          case "suspend" -> Optional.of(new Change.Suspend());
          case "resume" -> Optional.of(new Change.Resume());
          default -> Signal.named(name).map(signal -> new Change.Send(signal, false));
        };
    JobChanges jobs = new JobChanges(call);
    return jobs.forEach(
        call.operands(),
        id -> {
          if (jobs.changeable(id).stream().noneMatch(Job::isRunning)) {
            throw new RefusedException(new Refusal.NotStarted(id));
          } else if (change.isEmpty()) {
            throw jobs.error(id, UNKNOWN_SIGNAL, "Unknown/illegal signal name");
          }
          call.change(id, change.get());
        });
  }
}
