package org.qferry.server;

import java.io.Closeable;
import java.io.IOException;
import org.qferry.model.cluster.Cluster;
import org.qferry.server.protocol.RemoteInvocation;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;

/** What holds a server's jobs. */
interface ServedCluster extends Closeable {
  /** For one command. */
  Cluster clusterFor(RemoteInvocation call);

  /** Whether a server that nobody calls has still to stay. */
  boolean isBusy();

  /** Runs a legacy command, and returns its status. */
  int run(Shim command, RemoteInvocation call) throws IOException, InterruptedException, Complaint;

  Home.BackendName name();

  /** The server has begun to take calls. */
  default void begin(UpgradePolicy succession) {}

  /** Brings the accounting logs up to date, unless they always are. */
  default void writeLogs(RemoteInvocation call) throws IOException, Complaint {}

  /** The first thing that is done with a call. */
  default void meet(RemoteInvocation call) throws IOException {}

  /** Whether new jobs are for Slurm, and nothing is left to do here. */
  default boolean yieldsToSlurm() {
    return false;
  }
}
