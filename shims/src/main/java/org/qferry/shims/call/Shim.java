package org.qferry.shims.call;

import java.io.IOException;
import org.qferry.model.cluster.Cluster;

/** A legacy command. */
public interface Shim {
  /** Returns the exit status. */
  int run(Invocation call, Cluster cluster) throws IOException, InterruptedException, Complaint;
}
