package org.qferry.cli.control;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qferry.migration.carry.Carry;
import org.qferry.migration.carry.CarryResult;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.RefusedException;
import org.qferry.output.Batch;
import org.qferry.output.Inputs;
import org.qferry.output.Outputs;
import org.qferry.output.Product;
import org.qferry.server.Home;
import org.qferry.server.Server;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.slurm.command.Slurm;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "carry",
    description =
        "Move the saved queue of an old Torque or Openlava to the running server. Run it as root. It is safe to repeat.")
final class CarryCommand implements InServer {
  private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(2);

  @Parameters(paramLabel = "STATE_DIR", description = "A copy that qferry-save-queue has made.")
  private String state = "";

  @Option(
      names = {"-n", "--dry-run"},
      description = "Say what would become of each job, and change nothing.")
  private boolean isDryRun;

  @Option(
      names = "--running",
      paramLabel = "left|killed",
      description =
          "Whether the jobs that ran when the copy was made are left to finish on the old nodes, which is the default, or have been killed.")
  private Carry.Running running = Carry.Running.LEFT;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "Where to write report.html and ids.tsv; made if missing.")
  private @Nullable String output;

  @Option(
      names = {"-f", "--force"},
      description = "Replace files that carry did not write, or that were edited.")
  private boolean force;

  private Instant nextReport = Instant.MIN;

  @Override
  public int run(Invocation call, Server server) throws InterruptedException, Complaint {
    if (!server.isRunBy(call.caller())) {
      throw new Complaint(2, "qferry: only root can carry a queue to the shared server");
    } else if (call.caller().isRoot()
        && !server.choices().shared()
        && server.backend() != Home.BackendName.SLURM) {
      throw new Complaint(
          2,
          "qferry: this server is root's own, and users would not see their jobs on it; start one with --shared");
    }
    try {
      Path directory = path(call, state);
      Optional<Path> results = Optional.ofNullable(output).map(name -> path(call, name));
      if (results.isPresent()) {
        checkResults(results.get(), directory);
      }
      nextReport = call.now().toInstant().plus(BETWEEN_REPORTS);
      Carry.Choices choices =
          new Carry.Choices(
              directory, running, isDryRun || Slurm.isDryRun(call.environment()), call.now());
      CarryResult result =
          Carry.run(
              server.cluster(call),
              server.caller(call),
              choices,
              (done, all) -> report(call, done, all));
      call.out().print(result.text());
      if (results.isPresent()) {
        write(result, results.get());
        call.out().println("Wrote report.html and ids.tsv in " + results.get() + ".");
      }
      return result.exitStatus();
    } catch (RefusedException e) {
      throw new Complaint(2, "qferry: " + e.refusal().describe());
    } catch (IOException | UncheckedIOException e) {
      throw new Complaint(2, "qferry: " + Failures.describe(e));
    }
  }

  private static Path path(Invocation call, String raw) {
    return Path.of(call.submitter().directory().text()).resolve(Bytes.ofRaw(raw).text());
  }

  /** Before the work, so that a wrong directory does not cost the report. */
  private void checkResults(Path results, Path directory) throws IOException {
    Path existing = results.normalize();
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    if (Files.exists(directory) && existing.toRealPath().startsWith(directory.toRealPath())) {
      throw new IOException(
          results
              + " lies in the saved queue, to which nothing is written; name another directory");
    }
    for (String name : List.of("report.html", "ids.tsv")) {
      new Outputs(new Inputs(), force)
          .claim(results.resolve(name), Product.CARRY)
          .requireReplaceable();
    }
  }

  private void report(Invocation call, int done, int all) throws IOException {
    Instant now = call.now().toInstant();
    if (now.isAfter(nextReport)) {
      nextReport = now.plus(BETWEEN_REPORTS);
      call.err().println("qferry: " + done + " of " + all + " jobs");
    }
    if (!call.isListening()) {
      throw new IOException("the carry was interrupted; run it again");
    }
  }

  private void write(CarryResult result, Path directory) throws IOException {
    // They tell of every user's jobs, which some sites hide.
    Set<PosixFilePermission> mode = PosixFilePermissions.fromString("rw-------");
    try (Batch batch = new Batch(new Outputs(new Inputs(), force), Product.CARRY)) {
      batch.add(directory.resolve("report.html")).withMode(mode).write(Bytes.of(result.html()));
      batch.add(directory.resolve("ids.tsv")).withMode(mode).write(Bytes.of(result.table()));
      batch.commit();
    }
  }
}
