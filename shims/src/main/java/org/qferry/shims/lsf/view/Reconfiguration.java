package org.qferry.shims.lsf.view;

import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.user.Account;
import org.qferry.shims.call.Complaint;

/** {@code ckconfig} and {@code reconfig}, of both {@code badmin} and {@code lsadmin}. */
public final class Reconfiguration {
  private Reconfiguration() {}

  /**
   * @param apply whether to go on from checking the files to using them
   */
  public static int run(Asked asked, boolean apply) throws Complaint {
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
}
