package org.qferry.cli.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.migration.history.History;
import org.qferry.migration.history.Logs;
import org.qferry.migration.verify.Verification;
import org.qferry.migration.verify.report.VerifyReport;
import org.qferry.migration.verify.report.VerifyResult;
import org.qferry.migration.verify.run.NodeCommands;
import org.qferry.migration.verify.trial.TrialCluster;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.output.Batch;
import org.qferry.output.Inputs;
import org.qferry.output.Outputs;
import org.qferry.output.Product;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description =
        "Try the old site's rules on the live Slurm, and print each difference. Run it as root.")
public final class VerifyCommand implements Callable<Integer> {
  @Option(
      names = "--site",
      required = true,
      paramLabel = "OLD",
      description = "The old site's files.")
  private Path site = Path.of("");

  @Option(
      names = "--logs",
      arity = "1..*",
      paramLabel = "LOG",
      description =
          "Also try the distinct requests of these accounting logs, or directories of them.")
  private List<Path> logs = List.of();

  @Option(
      names = "--trial",
      paramLabel = "DIR",
      description = "Boot a private Slurm from these files of convert's, and try that instead.")
  private @Nullable Path trial;

  @Option(
      names = "--run",
      description =
          "Also run tiny jobs on idle nodes: for limits, preemption, hooks, scratch space, output and jobs that submit jobs.")
  private boolean run;

  /** What --trial becomes on the private cluster's login host. */
  @Option(names = "--booted-from", hidden = true)
  private @Nullable Path bootedFrom;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "Where to write report.html and verify.json; made if missing.")
  private @Nullable Path directory;

  @Option(
      names = {"-f", "--force"},
      description = "Replace files that verify did not write, or that were edited; never an input.")
  private boolean force;

  private final Console console;

  public VerifyCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    SiteReading old = SiteReader.read(site);
    List<Path> logFiles = Logs.files(logs, Product.VERIFICATION::isUnedited);
    Optional<History> history =
        logs.isEmpty() || trial != null ? Optional.empty() : Optional.of(Logs.read(logFiles));
    // A bad line is dropped, as convert drops it.
    List<Diagnostic> errors =
        Stream.concat(
                old.isSite() ? Stream.empty() : old.diagnostics().stream(),
                history.stream().flatMap(it -> it.problems().stream()))
            .filter(Diagnostic::isError)
            .toList();
    if (!errors.isEmpty()) {
      console.report(errors);
      return 2;
    }
    if (old.site().nodes().isEmpty()) {
      throw new IOException(
          site
              + " names no node, so no job could run; add the nodes file, or the output of pbsnodes -a or lshosts");
    }
    Inputs inputs = new Inputs().addSite(old.files(), Stream.ofNullable(directory).toList());
    logFiles.forEach(inputs::add);
    // The files are claimed twice, so that a wrong directory shows before the work is done.
    for (String name : List.of("report.html", "verify.json")) {
      if (directory != null) {
        new Outputs(inputs, force)
            .claim(directory.resolve(name), Product.VERIFICATION)
            .requireReplaceable();
      }
    }
    try {
      return trial != null ? onTrialCluster(trial, old) : verify(old, history, inputs);
    } finally {
      console.progress("");
    }
  }

  private int verify(SiteReading old, Optional<History> history, Inputs inputs) throws IOException {
    VerifyResult result =
        Verification.run(
            old,
            history,
            Optional.ofNullable(bootedFrom),
            run ? Optional.of(commandsOnNodes(old)) : Optional.empty(),
            console.environment(),
            console::progress);
    console.progress("");
    console.out().append(VerifyReport.text(result)).flush();
    if (directory != null) {
      try (Batch batch = new Batch(new Outputs(inputs, force), Product.VERIFICATION)) {
        batch.add(directory.resolve("report.html")).write(Bytes.of(VerifyReport.html(result)));
        batch.add(directory.resolve("verify.json")).write(Bytes.of(VerifyReport.json(result)));
        batch.commit();
      }
      console.out().println("Wrote report.html and verify.json in " + directory + ".");
    }
    return result.exitStatus();
  }

  /** As a job gets them from a server that was started on the old site's files. */
  private NodeCommands commandsOnNodes(SiteReading old) throws IOException {
    Path files = site.toAbsolutePath().normalize();
    return new NodeCommands(
        Installation.current().pathForJobsOnSlurm(old.site().dialect().orElseThrow()),
        new Home.Choices(Optional.of(files), false, Optional.of(Home.BackendName.SLURM)).text());
  }

  private int onTrialCluster(Path converted, SiteReading old) throws IOException {
    if (!Files.isRegularFile(converted.resolve("slurm.conf"))) {
      throw new IOException(converted + " has no slurm.conf; qferry convert writes one");
    }
    Path root = Path.of(System.getProperty("qferry.root", ""));
    List<String> again = new ArrayList<>(List.of(root + "/bin/qferry", "verify", "--site=" + site));
    logs.forEach(log -> again.add("--logs=" + log));
    Stream.ofNullable(directory).forEach(path -> again.add("--output=" + path));
    again.add("--force=" + force);
    again.add("--run=" + run);
    try (TrialCluster cluster =
        new TrialCluster(root.resolve("libexec/qferry-trial-cluster"), console.environment())) {
      console.progress("Booting a private Slurm");
      cluster.boot(converted, old.site(), run);
      again.add("--booted-from=" + cluster.files());
      return Math.min(cluster.run(again), 2);
    }
  }
}
