package org.qferry.shims.maui.control;

import java.util.List;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiText;

/** {@code schedctl} and {@code changeparam}. */
public record SchedulerCommands(ShimCall call) {
  /** Maui and Torque are one scheduler here, so this is the server's {@code scheduling}. */
  public int control() throws Complaint {
    if (call.has("-s") == call.has("-r")) {
      throw call.misuse("give -s or -r");
    }
    amend("set server scheduling = " + (call.has("-s") ? "False" : "True"));
    call.println(
        call.has("-s")
            ? "scheduling will stop immediately at iteration 0\n"
            : "scheduling will resume immediately\n");
    return 0;
  }

  public int changeParameter() throws Complaint {
    String line = String.join(" ", call.operands());
    if (!line.matches("\\w\\P{Cntrl}*") || line.matches("(?i)(INCLUDE|FSCONFIGFILE)\\b.*")) {
      throw call.misuse("that is no parameter");
    }
    amend(SiteChange.Commands.FOR_SCHEDULER + line);
    call.println("\n\nparameters modified\n");
    return 0;
  }

  private void amend(String command) throws Complaint {
    try {
      call.amend(List.of(new SiteChange.Commands(command)));
    } catch (RefusedException e) {
      throw MauiText.failure(
          call,
          e.refusal() instanceof Refusal.NotAManager
              ? "ERROR:    user '%s' is not authorized to run command '%s'\n"
                  .formatted(call.caller().user(), call.command())
              : "ERROR:  " + e.refusal().describe());
    }
  }
}
