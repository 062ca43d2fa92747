package org.qferry.shims.slurm.view;

import java.util.List;
import org.qferry.dialects.script.KnownOption;
import org.qferry.model.cluster.Cluster;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;

/**
 * A command with plain options, which answers {@code --help} and {@code --version} as all the
 * others do.
 */
public final class SlurmCommand implements Shim {
  private final OptionTable table;
  private final String operands;
  private final Body body;

  /** What the command does once its options are known. */
  public interface Body {
    /** Returns the exit status. */
    int run(Options options, Invocation call, Cluster cluster) throws Complaint;
  }

  /**
   * See {@link OptionTable} for how options are written.
   *
   * @param operands as the usage line shows them
   */
  public SlurmCommand(String options, String notActedOn, String operands, Body body) {
    this.table =
        new OptionTable(Usage.WORDING, options + " --help|--usage --version|-V", notActedOn);
    this.operands = operands;
    this.body = body;
  }

  @Override
  public List<KnownOption> options() {
    return table.options();
  }

  @Override
  public int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = table.parse(call);
    if (options.has("--version")) {
      return Usage.version(call);
    } else if (options.has("--help")) {
      call.out()
          .println(String.join(" ", "Usage:", call.command(), table.synopsis(), operands).strip());
      return 0;
    }
    return body.run(options, call, cluster);
  }
}
