package org.qferry.shims.slurm.view;

import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;

/** What all of Slurm's commands do alike with their options. */
public final class Usage {
  /** Clients choose their options by it. */
  public static final String VERSION = "slurm 22.05.8";

  public static final OptionTable.Wording WORDING =
      new OptionTable.Wording() {
        @Override
        public Complaint unknown(String command, String option) {
          return misuse(
              command,
              option.startsWith("--")
                  ? "unrecognized option '" + option + "'"
                  : "invalid option -- '" + option.substring(1) + "'");
        }

        @Override
        public Complaint lacksValue(String command, String option) {
          return misuse(
              command,
              option.startsWith("--")
                  ? "option '" + option + "' requires an argument"
                  : "option requires an argument -- '" + option.substring(1) + "'");
        }

        @Override
        public int status() {
          return 1;
        }
      };

  private Usage() {}

  public static int version(Invocation call) {
    call.out().println(VERSION);
    return 0;
  }

  private static Complaint misuse(String command, String problem) {
    return new Complaint(
        1, command + ": " + problem + "\nTry \"" + command + " --help\" for more information");
  }

  public static Complaint error(Invocation call, String problem) {
    return new Complaint(1, call.command() + ": error: " + problem);
  }
}
