package org.qferry.cli.rehearse;

import java.util.List;
import org.qferry.cli.console.Console;

/** This package's subcommands. */
public final class RehearseCommands {
  private RehearseCommands() {}

  /** In the order that {@code --help} lists them. */
  public static List<Object> all(Console console) {
    return List.of(new RehearseCommand(console));
  }
}
