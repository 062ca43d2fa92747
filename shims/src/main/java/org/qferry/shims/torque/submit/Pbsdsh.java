package org.qferry.shims.torque.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.translators.launch.ShellScript;

/**
 * {@code pbsdsh}. It is a script over srun, which the caller's own launcher runs inside the job.
 */
public final class Pbsdsh {
  private static final Bytes SCRIPT = Bytes.ofRaw(ShellScript.resource(Pbsdsh.class, "pbsdsh.sh"));

  private Pbsdsh() {}

  public static int run(Invocation call, Cluster cluster) throws IOException {
    Teaching.show(
        call, "srun", call.words().contains("-u") ? "--ntasks-per-node=1" : "", "PROGRAM");
    List<Bytes> command =
        new ArrayList<>(
            List.of(Bytes.of("/bin/bash"), Bytes.of("-pc"), SCRIPT, Bytes.of("pbsdsh")));
    command.addAll(call.arguments());
    return call.run(command, call.environment());
  }
}
