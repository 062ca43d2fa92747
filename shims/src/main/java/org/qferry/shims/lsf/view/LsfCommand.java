package org.qferry.shims.lsf.view;

import java.io.IOException;
import java.util.List;
import org.qferry.dialects.script.KnownOption;
import org.qferry.model.cluster.Cluster;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/** A command with plain options, which answers {@code -h} and {@code -V} as all the others do. */
public final class LsfCommand implements Shim {
  private final OptionTable table;
  private final String operands;
  private final Body body;

  /** What the command does once its options are known. */
  public interface Body {
    /** Returns the exit status. */
    int run(LsfCall asked) throws IOException, InterruptedException, Complaint;
  }

  /**
   * See {@link OptionTable} for how options are written.
   *
   * @param operands as the usage line shows them; empty if it takes none
   */
  public LsfCommand(String options, String notActedOn, String operands, Body body) {
    this.table = new OptionTable(Lsf.WORDING, "-h -V " + options, notActedOn);
    this.operands = operands;
    this.body = body;
  }

  @Override
  public List<KnownOption> options() {
    return table.options();
  }

  @Override
  public int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    Options options = table.parse(call);
    String usage = String.join(" ", "Usage:", call.command(), table.synopsis(), operands).strip();
    if (options.has("-V")) {
      return Lsf.version(call);
    } else if (options.has("-h")) {
      throw new Complaint(0, usage);
    } else if (operands.isEmpty() && !options.operands().isEmpty()) {
      throw Lsf.failure(usage);
    }
    LsfCall asked = new LsfCall(call, cluster, options, usage);
    SlurmEquivalents.teach(asked);
    return body.run(asked);
  }
}
