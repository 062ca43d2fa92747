package org.qferry.shims.call;

import java.io.IOException;
import java.util.List;
import org.qferry.dialects.script.KnownOption;
import org.qferry.model.cluster.Cluster;

/** A legacy command. */
public interface Shim {
  /** Returns the exit status. */
  int run(Invocation call, Cluster cluster) throws IOException, InterruptedException, Complaint;

  /** Whether it holds many jobs while it runs, and does not wait for any. */
  default boolean listsJobs() {
    return false;
  }

  /** What its option table holds, for the manual and for shell completion. */
  default List<KnownOption> options() {
    return List.of();
  }
}
