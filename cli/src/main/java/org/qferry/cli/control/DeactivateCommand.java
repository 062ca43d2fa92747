package org.qferry.cli.control;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.qferry.cli.console.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "deactivate",
    description =
        "Take away what qferry activate put in place, and put back the files that it kept. Needs root.")
final class DeactivateCommand implements Callable<Integer> {
  private final Console console;

  @Mixin private Activation.Root root = new Activation.Root();

  DeactivateCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    new Activation(root.path(), console).change(Map.of());
    console
        .out()
        .println("The old commands are no longer in place. Logins from before keep their PATH.");
    return 0;
  }
}
