package org.qferry.cli.server;

import java.io.Closeable;
import java.io.IOException;
import org.qferry.cli.protocol.RemoteInvocation;
import org.qferry.model.Environment;
import org.qferry.model.cluster.Cluster;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Shim;

/** What holds a server's jobs. */
interface Backend extends Closeable {
  /** For one command. */
  Cluster clusterFor(RemoteInvocation call);

  /** Whether a server that nobody calls has still to stay. */
  boolean isBusy();

  /** Runs a legacy command, and returns its status. */
  int run(Shim command, RemoteInvocation call) throws IOException, InterruptedException, Complaint;

  static Backend open(Home home, Home.Choices choices, Environment environment) throws IOException {
    return switch (choices.backend()) {
      case BUILTIN -> BuiltInBackend.open(home, choices, environment);
      case SLURM -> OnSlurm.open(home, choices, environment);
    };
  }
}
