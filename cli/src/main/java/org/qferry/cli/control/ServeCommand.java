package org.qferry.cli.control;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.qferry.cli.console.Console;
import org.qferry.server.Home;
import org.qferry.server.Server;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run the server in the foreground, as a service manager would.")
final class ServeCommand implements Callable<Integer> {
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(10);

  /** A job stops its server as it ends, unless it is killed outright. */
  private static final Duration IDLE_LIMIT_FOR_JOB = Duration.ofMinutes(1);

  private final Console console;

  @Mixin private SiteOptions options = new SiteOptions();

  @Option(names = "--detached", hidden = true, description = "Started by a launcher, on first use.")
  private boolean detached;

  @Option(
      names = "--for-job",
      hidden = true,
      description = "Started on a Slurm node, for one job's commands.")
  private boolean forJob;

  ServeCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tF %1$tT %4$s %5$s%6$s%n");
    Home home = Home.of(console.environment());
    Home.Choices choices = options.over(home.choices());
    if (forJob && choices.site().filter(site -> !Files.isReadable(site)).isPresent()) {
      // A node need not see the old files. A converted Slurm has their rules.
      choices = new Home.Choices(Optional.empty(), false, choices.backend());
    }
    Optional<Duration> idleLimit =
        detached && !choices.shared() ? Optional.of(idleLimit()) : Optional.empty();
    if (!detached) {
      SiteOptions.check(home, choices, console);
    }
    SiteOptions.prepare(home, choices, console);
    Server server =
        Server.open(home, choices, console.environment(), ControlCommands::runInServer)
            .orElseThrow(
                () -> new IOException("a server is already running in " + home.directory()));
    home.save(choices);
    SiteOptions.publish(choices);
    server.serve(idleLimit);
    return 0;
  }

  private Duration idleLimit() throws IOException {
    Optional<String> seconds = console.environment().get("QFERRY_IDLE_SECONDS");
    if (seconds.isPresent() && !seconds.get().matches("[1-9][0-9]{0,8}")) {
      throw new IOException(
          "QFERRY_IDLE_SECONDS is '"
              + seconds.get()
              + "', and must be a positive number of seconds");
    }
    return seconds
        .map(Long::parseLong)
        .map(Duration::ofSeconds)
        .orElse(forJob ? IDLE_LIMIT_FOR_JOB : IDLE_LIMIT);
  }
}
