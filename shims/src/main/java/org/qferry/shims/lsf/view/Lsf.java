package org.qferry.shims.lsf.view;

import java.io.IOException;
import java.util.List;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.OptionTable;

/** What all of Openlava's commands have in common. */
public final class Lsf {
  /** The status of every failure. */
  public static final int FAILED = 255;

  public static final String VERSION = "OpenLava 4.0.0, as provided by qferry";

  public static final OptionTable.Wording WORDING =
      new OptionTable.Wording() {
        @Override
        public Complaint unknown(String command, String option) {
          return failure(command + ": illegal option -- " + option.substring(1));
        }

        @Override
        public Complaint lacksValue(String command, String option) {
          return failure(command + ": option requires an argument -- " + option.substring(1));
        }

        @Override
        public int status() {
          return FAILED;
        }
      };

  private Lsf() {}

  public static Complaint failure(String words) {
    return new Complaint(FAILED, words);
  }

  public static int version(Invocation call) {
    call.err().println(VERSION);
    return 0;
  }

  /** Something to do for one operand. */
  public interface Step<T> {
    void take(T operand) throws Complaint, IOException, InterruptedException;
  }

  /** One operand's failure does not stop the others. Returns the exit status. */
  static <T> int forEach(Invocation call, List<T> operands, Step<T> step)
      throws IOException, InterruptedException {
    int status = 0;
    for (T operand : operands) {
      try {
        step.take(operand);
      } catch (Complaint complaint) {
        status = complaint.tell(call);
      }
    }
    return status;
  }
}
