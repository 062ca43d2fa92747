package org.qferry.shims.lsf;

import java.util.Map;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.text.OptionTable;

/** Openlava's commands, and what they have in common. */
public final class LsfCommands {
  public static final Map<String, Shim> BY_NAME =
      Map.of(
          "bsub",
          Bsub::run,
          "bjobs",
          Bjobs::run,
          "bkill",
          JobControl::kill,
          "bstop",
          JobControl::stop,
          "bresume",
          JobControl::resume);

  /** The status of every failure. */
  static final int FAILED = 255;

  static final OptionTable.Wording WORDING =
      new OptionTable.Wording() {
        @Override
        public Complaint unknown(String command, String option) {
          return new Complaint(FAILED, command + ": illegal option -- " + option.substring(1));
        }

        @Override
        public Complaint lacksValue(String command, String option) {
          return new Complaint(
              FAILED, command + ": option requires an argument -- " + option.substring(1));
        }

        @Override
        public int status() {
          return FAILED;
        }
      };

  private LsfCommands() {}

  static int version(Invocation call) {
    call.err().println("OpenLava 4.0.0, as provided by qferry");
    return 0;
  }
}
