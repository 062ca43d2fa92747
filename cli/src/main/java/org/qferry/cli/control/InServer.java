package org.qferry.cli.control;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.qferry.server.Server;

/** A subcommand that runs in the server. In the {@code qferry} process it only gives its help. */
interface InServer extends Server.OwnCommands, Callable<Integer> {
  @Override
  default Integer call() throws IOException {
    throw new IOException(
        "this command runs in the server: run it as bin/qferry, with its name as the first argument");
  }
}
