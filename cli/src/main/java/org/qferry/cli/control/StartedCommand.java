package org.qferry.cli.control;

import java.io.UncheckedIOException;
import org.qferry.server.Server;
import org.qferry.shims.call.Invocation;
import org.qferry.slurm.command.NoAnswerException;
import picocli.CommandLine.Command;

/** The last step of {@code qferry start}. By this name, a server of another build makes way. */
@Command(name = "start")
final class StartedCommand implements InServer {
  @Override
  public int run(Invocation call, Server server) {
    try {
      return new StatusCommand().run(call, server);
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof NoAnswerException silence)) {
        throw e;
      }
      call.err().println("qferry: warning: the server is up, but " + silence.getMessage());
      return 0;
    }
  }
}
