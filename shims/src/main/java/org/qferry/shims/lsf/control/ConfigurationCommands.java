package org.qferry.shims.lsf.control;

import java.util.Map;
import java.util.TreeMap;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.Refusals;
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
  static int check(LsfCall asked, boolean apply) throws Complaint {
    Account caller = asked.call().caller();
    asked.call().err().print("\nChecking configuration files ...\n\n");
    try {
      if (apply) {
        asked.cluster().reconfigure(caller);
      } else {
        asked.cluster().checkSiteFiles(caller);
      }
    } catch (RefusedException e) {
      throw Lsf.failure(
          e.refusal() instanceof Refusal.NotAManager
              ? Refusals.DENIED
              : "There are fatal errors, so " + e.refusal().describe());
    }
    asked.out().print("No errors found.\n\n" + (apply ? "Reconfiguration initiated\n" : ""));
    return 0;
  }

  /** lsf.conf, always with the unit of limits, which is what workflow tools come for. */
  static void show(LsfCall asked, String heading) {
    Map<String, String> settings = new TreeMap<>(Map.of("LSF_UNIT_FOR_LIMITS", "KB"));
    asked
        .view()
        .written("lsf.conf")
        .forEach(setting -> settings.put(setting.name(), setting.value()));

    asked.out().println(heading + " at " + Text.ctime(asked.call().now()));
    settings.forEach((name, value) -> asked.out().println("\t" + name + "=" + value));
  }
}
