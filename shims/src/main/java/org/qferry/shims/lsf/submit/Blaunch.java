package org.qferry.shims.lsf.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.translators.launch.ShellScript;

/**
 * {@code blaunch}, which is a shell script over {@code srun} so that it needs no Java on a node.
 */
public final class Blaunch {
  private static final Bytes SCRIPT =
      Bytes.ofRaw(ShellScript.resource(Blaunch.class, "blaunch.sh"));

  private Blaunch() {}

  public static int run(Invocation call, Cluster cluster) throws IOException {
    if (call.words().equals(List.of("-V"))) {
      return Lsf.version(call);
    }
    List<Bytes> command =
        new ArrayList<>(
            List.of(Bytes.of("/bin/bash"), Bytes.of("-pc"), SCRIPT, Bytes.of(call.command())));
    command.addAll(call.arguments());
    return call.run(command, call.environment());
  }
}
