package org.qferry.cli.control;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.scheduler.queue.EngineCode;
import org.qferry.server.BackendChoice;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import org.qferry.server.SiteLoader;
import picocli.CommandLine.Option;

/** The options of {@code start} and {@code serve}. What is not given stays as it last was. */
final class SiteOptions {
  @Option(
      names = "--site",
      paramLabel = "DIR",
      description =
          "Run the Torque/Maui, Openlava or Slurm configuration in DIR, with its nodes stood in for on this machine.")
  private @Nullable Path site;

  @Option(
      names = "--this-machine",
      description =
          "Go back to having no site files: the site is this machine, or as Slurm has it.")
  private boolean thisMachine;

  @Option(
      names = "--shared",
      negatable = true,
      description = "Serve every account, each job running as its submitter. Needs root.")
  private @Nullable Boolean shared;

  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description =
          "What runs the jobs: slurm, a real Slurm cluster; or builtin, this machine. The default is slurm where one is configured.")
  private @Nullable String backend;

  /** Whether a site was named, and so is to be read afresh. */
  boolean namesSite() {
    return site != null;
  }

  Home.Choices over(Home.Choices before) throws IOException {
    if (thisMachine && site != null) {
      throw new IOException("--site and --this-machine cannot both be given");
    }
    Optional<Path> directory =
        site != null
            ? Optional.of(site.toAbsolutePath().normalize())
            : before.site().filter(unused -> !thisMachine);
    return new Home.Choices(
        directory,
        shared != null ? shared : before.shared(),
        backend != null ? Optional.of(Home.BackendName.of(backend)) : before.backend());
  }

  /** Makes the home ready. One that only some accounts can reach may be meant so. */
  static void prepare(Home home, Home.Choices choices, Console console) throws IOException {
    home.prepare(choices.shared());
    if (choices.shared()) {
      home.barrier()
          .ifPresent(
              directory ->
                  console
                      .err()
                      .println(
                          "qferry: warning: not every account can enter "
                              + directory
                              + ", and so reach this server; a QFERRY_HOME such as /var/lib/qferry would serve them all"));
    }
  }

  /** Has commands with no QFERRY_HOME find a shared server. The launcher warns if they will not. */
  static void publish(Home.Choices choices) throws IOException, InterruptedException {
    if (choices.shared()) {
      Installation.current().launch(Map.of(), "--link-home");
    }
  }

  /** Prints what there is to say about the site, and fails if it cannot be run. */
  static void check(Home home, Home.Choices choices, Console console) throws IOException {
    SiteLoader.Loaded loaded = new SiteLoader(choices.site()).load(List.of());
    BackendChoice backend = BackendChoice.of(home, choices, console.environment());
    backend
        .slurm()
        .ifPresent(
            slurm ->
                console
                    .err()
                    .println(
                        "qferry: note: Slurm is configured here ("
                            + slurm
                            + "), so new jobs go to it; --backend builtin would run them on this host"));
    boolean onSlurm = backend.forNewJobs() == Home.BackendName.SLURM;
    console.report(
        loaded.findings().stream()
            .filter(finding -> !(onSlurm && finding.is(EngineCode.NOT_ENFORCED)))
            .toList());
    if (loaded.hasErrors()) {
      throw new IOException(
          "the site in "
              + choices.site().orElseThrow()
              + " cannot be run. Mend it, or choose another with qferry start --site DIR or --this-machine");
    }
  }
}
