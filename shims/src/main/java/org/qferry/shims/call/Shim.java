package org.qferry.shims.call;

import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.qferry.dialects.script.KnownOption;
import org.qferry.model.cluster.Cluster;

/** A legacy command. */
public interface Shim {
  /** Returns the exit status. */
  int run(Invocation call, Cluster cluster) throws IOException, InterruptedException, Complaint;

  /** What its option table holds, for the manual and for shell completion. */
  default List<KnownOption> options() {
    return List.of();
  }

  /** A command that reads these options. */
  static Shim of(Supplier<List<KnownOption>> options, Shim command) {
    return new Shim() {
      @Override
      public int run(Invocation call, Cluster cluster)
          throws IOException, InterruptedException, Complaint {
        return command.run(call, cluster);
      }

      @Override
      public List<KnownOption> options() {
        return options.get();
      }
    };
  }
}
