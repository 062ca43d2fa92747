package org.qferry.cli.site;

import java.util.List;
import org.qferry.cli.console.Console;

/** This package's subcommands. */
public final class SiteCommands {
  private SiteCommands() {}

  /** In the order that {@code --help} lists them. */
  public static List<Object> all(Console console) {
    return List.of(new ConvertCommand(console), new DoctorCommand(console));
  }
}
