package org.qferry.cli.control;

import java.io.IOException;
import org.qferry.server.Server;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine.Command;

@Command(
    name = "stop",
    description =
        "Stop the server. Running jobs go on; waiting ones start when there is a server again.")
final class StopCommand implements InServer {
  @Override
  public int run(Invocation call, Server server) throws IOException, Complaint {
    if (!server.isRunBy(call.caller())) {
      throw new Complaint(2, "qferry: only root can stop the shared server");
    }
    server.stop();
    return Server.STOPPED;
  }
}
