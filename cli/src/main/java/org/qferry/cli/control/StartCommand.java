package org.qferry.cli.control;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.qferry.cli.console.Console;
import org.qferry.cli.server.Home;
import org.qferry.cli.server.Installation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "start",
    description = {
      "Start the server, and return once commands work.",
      "Any command starts it by itself; this chooses the site, and restarts it if that changes."
    })
final class StartCommand implements Callable<Integer> {
  private static final int NO_SERVER = 3;

  private final Console console;

  @Mixin private SiteOptions options = new SiteOptions();

  StartCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Home home = Home.of(console.environment());
    Home.Choices before = home.choices();
    Home.Choices choices = options.over(before);
    SiteOptions.check(choices, console);
    SiteOptions.prepare(home, choices, console);
    if (options.namesSite() || !choices.equals(before)) {
      home.save(choices);
      int stopped = launch("--no-start", "qferry", "stop");
      if (stopped != 0 && stopped != NO_SERVER) {
        return 2;
      }
    }
    return launch("qferry", "start") == 0 ? 0 : 2;
  }

  private static int launch(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Installation.current().launcher().toString()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).inheritIO().start().waitFor();
  }
}
