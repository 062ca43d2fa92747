package org.qferry.cli.rehearse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.migration.history.History;
import org.qferry.migration.history.InferredSite;
import org.qferry.migration.history.Logs;
import org.qferry.migration.rehearse.Gaps;
import org.qferry.migration.rehearse.RehearsedSite;
import org.qferry.migration.rehearse.Workload;
import org.qferry.migration.rehearse.figures.Rehearsal;
import org.qferry.migration.rehearse.figures.Summary;
import org.qferry.migration.rehearse.report.Conclusion;
import org.qferry.migration.rehearse.report.ReportWriter;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.output.Batch;
import org.qferry.output.Inputs;
import org.qferry.output.Outputs;
import org.qferry.output.Product;
import org.qferry.scheduler.dispatch.BackfillLimits;
import org.qferry.scheduler.replay.Outcomes;
import org.qferry.scheduler.replay.Replay;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.OutputDirectory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rehearse",
    description =
        "Replay a site's accounting logs under its old policy and under Slurm's, and compare.")
public final class RehearseCommand implements Callable<Integer> {
  private static final int BAR_WIDTH = 80;
  private static final int MOST_BAD_LINES_SHOWN = 10;

  @Parameters(
      paramLabel = "LOG",
      arity = "1..*",
      description =
          "Torque accounting logs, lsb.acct or SWF traces, plain or gzipped; or directories of them.")
  private List<Path> logs = List.of();

  @Option(
      names = "--site",
      paramLabel = "OLD",
      description = "The old site's files. Without it, the site is inferred from the logs.")
  private @Nullable Path site;

  @Option(
      names = "--against",
      paramLabel = "NEW",
      description = "Slurm's files. Without it, those that convert makes of the old site.")
  private @Nullable Path against;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "Where to write report.html, summary.json and jobs.csv; made if missing.")
  private Path directory = Path.of("");

  @Option(
      names = {"-f", "--force"},
      description =
          "Replace files that rehearse did not write, or that were edited; never an input.")
  private boolean force;

  @Option(
      names = "--thorough",
      description = "Plan backfill and priorities afresh at every event, however long that takes.")
  private boolean thorough;

  private final Console console;

  public RehearseCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (Files.exists(directory) && !Files.isDirectory(directory)) {
      return refuse(directory + ": Not a directory");
    }
    // The sites are read first: a mistake in one shows at once, and not after a long log.
    Optional<RehearsedSite> givenOld = Optional.ofNullable(site).map(RehearsedSite::read);
    Optional<RehearsedSite> givenNew = Optional.ofNullable(against).map(RehearsedSite::read);
    if (!Stream.concat(givenOld.stream(), givenNew.stream()).allMatch(this::isUsable)) {
      return 2;
    }
    if (givenNew.filter(given -> !given.isSlurm()).isPresent()) {
      return refuse(against + " is not a configuration of Slurm; qferry convert makes one");
    }
    Inputs inputs = new Inputs();
    for (RehearsedSite given : Stream.concat(givenOld.stream(), givenNew.stream()).toList()) {
      inputs.addSite(given.reading().files(), List.of(directory));
    }
    List<Path> logFiles = Logs.files(logs, Product.REHEARSAL::isUnedited);
    logFiles.forEach(inputs::add);
    History history = Logs.read(logFiles);
    if (!isUsable(history)) {
      return 2;
    }
    List<NewFile> inferred = givenOld.isPresent() ? List.of() : InferredSite.of(history);
    RehearsedSite old =
        givenOld.orElseGet(
            () -> RehearsedSite.of("inferred from the logs", "inferred-site/", inferred));
    RehearsedSite slurm = givenNew.orElseGet(old::converted);
    if (!isUsable(old) || !isUsable(slurm)) {
      return 2;
    }
    try (Batch batch = new Batch(new Outputs(inputs, force), Product.REHEARSAL)) {
      ReportWriter reports = new ReportWriter(batch, directory);
      OutputDirectory.write(batch, directory.resolve("inferred-site"), inferred);
      Rehearsal rehearsal = rehearse(history, old, slurm);
      Summary summary = Summary.of(rehearsal);
      reports.write(rehearsal, summary);
      batch.commit();
      console.out().append(new Conclusion(summary).text(directory)).flush();
      return summary.causes().isEmpty() && history.problems().isEmpty() ? 0 : 1;
    }
  }

  private boolean isUsable(RehearsedSite configuration) {
    console.report(configuration.errors());
    return configuration.errors().isEmpty();
  }

  private boolean isUsable(History history) {
    List<Diagnostic> errors = history.problems().stream().filter(Diagnostic::isError).toList();
    console.report(
        errors.isEmpty()
            ? history.problems().stream().limit(MOST_BAD_LINES_SHOWN).toList()
            : errors);
    if (errors.isEmpty() && history.jobs().isEmpty()) {
      refuse("the logs tell of no job that has ended, so there is nothing to replay");
    }
    return errors.isEmpty() && !history.jobs().isEmpty();
  }

  /** The two replays share nothing that changes, so each has a thread. */
  private Rehearsal rehearse(History history, RehearsedSite old, RehearsedSite slurm) {
    Workload workload = new Workload(history, old.site());
    BackfillLimits backfillLimits = thorough ? BackfillLimits.THOROUGH : BackfillLimits.REPLAY;
    try (ProgressBar bar = progressBar(2L * history.jobs().size())) {
      IntConsumer progress = bar == null ? jobs -> {} : bar::stepBy;
      CompletableFuture<Outcomes> before =
          CompletableFuture.supplyAsync(
              () -> Replay.run(old.site(), workload.arrivals(old), backfillLimits, progress));
      Outcomes after = Replay.run(slurm.site(), workload.arrivals(slurm), backfillLimits, progress);
      Rehearsal.Side oldSide = old.side(before.join());
      Rehearsal.Side newSide = slurm.side(after);
      return new Rehearsal(
          history,
          site == null,
          oldSide,
          newSide,
          Gaps.of(history, workload, old, slurm, List.of(oldSide, newSide)));
    }
  }

  private @Nullable ProgressBar progressBar(long jobs) {
    return console.isTerminal()
        ? new ProgressBarBuilder()
            .setTaskName("Replaying")
            .setInitialMax(jobs)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(100)
            .setConsumer(
                new ConsoleProgressBarConsumer(
                    new PrintStream(console.stderr(), true, UTF_8), BAR_WIDTH))
            .build()
        : null;
  }

  private int refuse(String why) {
    console.err().println("qferry: " + why);
    return 2;
  }
}
