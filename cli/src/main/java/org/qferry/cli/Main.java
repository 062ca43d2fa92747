package org.qferry.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;
import org.qferry.server.zone.Tz;

/** The only class that touches this process's own streams, environment and exit status. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    Console console =
        new Console(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Environment.of(System.getenv()),
            "1".equals(System.getProperty("qferry.terminal")));
    Tz.setDefault(console.environment());
    System.exit(Qferry.run(console, arguments));
  }
}
