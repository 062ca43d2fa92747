package org.qferry.cli.script;

import java.util.List;
import org.qferry.cli.console.Console;

/** This package's subcommands. */
public final class ScriptCommands {
  private ScriptCommands() {}

  /** In the order that {@code --help} lists them. */
  public static List<Object> all(Console console) {
    return List.of(new InspectCommand(console), new TranslateCommand(console));
  }
}
