package org.qferry.shims.torque.view;

import org.qferry.shims.call.Complaint;
import org.qferry.shims.text.OptionTable;

/** How a Torque command complains of a wrong use. */
public final class Synopsis {
  /** The release of Torque whose behaviour the commands have. */
  public static final String RELEASE = "6.1.3";

  private Synopsis() {}

  public static Complaint usage(String synopsis, String problem) {
    return new Complaint(2, (problem.isEmpty() ? "" : problem + "\n") + "usage: " + synopsis);
  }

  public static OptionTable.Wording wording(String synopsis) {
    return new OptionTable.Wording() {
      @Override
      public Complaint unknown(String command, String option) {
        return usage(
            synopsis,
            command
                + (option.startsWith("--")
                    ? ": unrecognized option '" + option
                    : ": invalid option -- '" + option.substring(1))
                + "'");
      }

      @Override
      public Complaint lacksValue(String command, String option) {
        return usage(
            synopsis, command + ": option requires an argument -- '" + option.substring(1) + "'");
      }

      @Override
      public int status() {
        return 2;
      }
    };
  }
}
