package org.qferry.cli.why;

import java.util.List;
import org.qferry.cli.console.Console;

/** This package's subcommands. */
public final class WhyCommands {
  private WhyCommands() {}

  /** In the order that {@code --help} lists them. */
  public static List<Object> all(Console console) {
    return List.of(new WhyCommand(console));
  }
}
