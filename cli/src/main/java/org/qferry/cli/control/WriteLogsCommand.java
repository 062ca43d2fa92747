package org.qferry.cli.control;

import java.io.IOException;
import org.qferry.server.Server;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine.Command;

@Command(
    name = "write-logs",
    description =
        "Bring the accounting logs up to date with Slurm now, as the shared server does every few seconds. Exits 3 if there is no server.")
final class WriteLogsCommand implements InServer {
  @Override
  public int run(Invocation call, Server server) throws IOException, Complaint {
    if (!server.isRunBy(call.caller())) {
      throw new Complaint(2, "qferry: only root can write the shared server's logs");
    }
    server.writeLogs(call);
    return 0;
  }
}
