package org.qferry.shims.torque;

import java.util.Map;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.text.OptionTable;

/** Torque's commands, and what they have in common. */
public final class TorqueCommands {
  public static final Map<String, Shim> BY_NAME =
      Map.of(
          "qsub",
          Qsub::run,
          "qstat",
          Qstat::run,
          "qdel",
          Qdel::run,
          "qselect",
          Qselect::run,
          "qhold",
          Qhold::hold,
          "qrls",
          Qhold::release,
          "pbsnodes",
          Pbsnodes::run);

  /** Clients probe for this, and take "PBSPro" in it for another dialect. */
  public static final String VERSION = "Version: 6.1.3";

  private TorqueCommands() {}

  /** Clients probe for this, and take "PBSPro" in it for another dialect. */
  static int version(Invocation call) {
    call.out().println(VERSION);
    return 0;
  }

  static Complaint usage(String synopsis, String problem) {
    return new Complaint(2, (problem.isEmpty() ? "" : problem + "\n") + "usage: " + synopsis);
  }

  static OptionTable.Wording wording(String synopsis) {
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
