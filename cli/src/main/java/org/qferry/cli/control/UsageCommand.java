package org.qferry.cli.control;

import java.io.IOException;
import org.qferry.model.user.Account;
import org.qferry.server.Server;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine.Command;

/**
 * Gives {@code qferry adoption} the server's counts: all of them to root, else the caller's own.
 */
@Command(name = "usage")
final class UsageCommand implements InServer {
  @Override
  public int run(Invocation call, Server server) throws IOException {
    Account caller = call.caller();
    server.usage().print(user -> caller.isRoot() || user.equals(caller.user()), call.out()::print);
    return 0;
  }
}
