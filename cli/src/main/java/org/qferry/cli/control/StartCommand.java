package org.qferry.cli.control;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import org.qferry.cli.console.Console;
import org.qferry.server.BackendChoice;
import org.qferry.server.Home;
import org.qferry.server.Installation;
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
    SiteOptions.check(home, choices, console);
    SiteOptions.prepare(home, choices, console);
    Installation installation = Installation.current();
    home.save(choices);
    SiteOptions.publish(choices);
    // A built-in engine may be running from before there was a Slurm.
    boolean hasFoundSlurm =
        !home.knowsOfSlurm()
            && BackendChoice.of(home, choices, console.environment()).slurm().isPresent();
    if (options.namesSite() || !choices.equals(before) || hasFoundSlurm) {
      int stopped = installation.launch(Map.of(), "--no-start", "qferry", "stop");
      if (stopped != 0 && stopped != NO_SERVER) {
        return 2;
      }
    }
    // Each later command waits for a silent Slurm, so this one need not.
    return installation.launch(Map.of("QFERRY_RETRY_SECONDS", "1"), "qferry", "start") == 0 ? 0 : 2;
  }
}
