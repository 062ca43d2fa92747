package org.qferry.shims.lsf.control;

import java.util.Map;
import java.util.TreeMap;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfSiteView;
import org.qferry.shims.text.Text;

/**
 * {@code ckconfig}, {@code reconfig} and {@code showconf}, of both {@code badmin} and {@code
 * lsadmin}.
 */
final class ConfigurationCommands {
  private ConfigurationCommands() {}

  /**
   * @param apply whether to go on from checking the files to using them
   */
  static int check(ShimCall call, boolean apply) throws Complaint {
    Account caller = call.caller();
    call.err().print("\nChecking configuration files ...\n\n");
    try {
      if (apply) {
        call.cluster().reconfigure(caller);
      } else {
        call.cluster().checkSiteFiles(caller);
      }
    } catch (RefusedException e) {
      throw Lsf.failure(
          e.refusal() instanceof Refusal.NotAManager
              ? LsfErrors.DENIED
              : "There are fatal errors, so " + e.refusal().describe());
    }
    call.out().print("No errors found.\n\n" + (apply ? "Reconfiguration initiated\n" : ""));
    return 0;
  }

  /** lsf.conf as IBM LSF shows it. */
  static void show(ShimCall call, String heading) {
    Map<String, String> settings =
        new TreeMap<>(LsfSiteView.of(call).settings(call.cluster().home()));
    // Toil asks lsadmin for the unit of limits. Snakemake asks badmin, and takes it for that of
    // reservations, which are then in MB.
    if (call.command().equals("lsadmin")) {
      settings.putIfAbsent("LSF_UNIT_FOR_LIMITS", "KB");
    }

    call.println(heading + " at " + Text.ctime(call.now()));
    settings.forEach((name, value) -> call.println("\t" + name + " = " + value));
  }
}
