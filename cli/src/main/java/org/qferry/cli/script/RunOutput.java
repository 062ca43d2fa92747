package org.qferry.cli.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.dialects.ScriptFiles;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.common.Translation.Outcome;
import org.qferry.scripts.pipeline.Pipeline;
import org.qferry.scripts.tree.Diffs;
import org.qferry.scripts.tree.FileResult;
import org.qferry.scripts.tree.Tally;
import org.qferry.scripts.tree.TranslationReport;
import org.qferry.scripts.tree.TreeRun;

/** Everything that a run of translate prints and reports, file by file. */
final class RunOutput implements TreeRun.Listener {
  private static final int BAR_WIDTH = 78;
  private static final String CLEAR_LINE = "\r\033[K";

  /**
   * @param script the result itself, on standard output
   */
  record Wanted(boolean script, boolean diff, boolean check, boolean notes) {}

  private final Console console;
  private final Wanted wanted;
  private final OutputStream stdout;
  private final PrintStream stderr;
  private final TranslationReport report;
  private final Tally tally = new Tally();
  private @Nullable ProgressBar bar;
  private int status;

  RunOutput(Console console, Wanted wanted, TranslationReport report) {
    this.console = console;
    this.wanted = wanted;
    this.stdout = new BufferedOutputStream(console.stdout());
    this.stderr =
        new PrintStream(new BufferedOutputStream(console.stderr()), console.isTerminal(), UTF_8);
    this.report = report;
  }

  void expect(int files) {
    if (console.isTerminal() && files > 1 && !wanted.diff) {
      bar =
          new ProgressBarBuilder()
              .setTaskName("Translating")
              .setInitialMax(files)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(100)
              .setConsumer(new ConsoleProgressBarConsumer(stderr, BAR_WIDTH))
              .build();
    }
  }

  void fail(Diagnostic error) {
    add(new FileResult(error.place().describe(), Bytes.EMPTY, Translation.refused(List.of(error))));
  }

  @Override
  public void add(Pipeline pipeline) {
    if (pipeline.verdict() != Outcome.SKIPPED) {
      tally.add(pipeline);
      report.add(pipeline);
    }
  }

  @Override
  public void add(FileResult file) {
    Translation translation = file.translation();
    List<Diagnostic> findings = new ArrayList<>(translation.diagnostics());
    if (wanted.check && file.isChanged()) {
      findings.add(
          TranslateCode.NEEDS_TRANSLATION.warning(
              new SourceFile(file.path(), file.original()).span(0, 0),
              "this script is not yet a Slurm script"));
    }
    if (wanted.script && translation.outcome() == Outcome.SKIPPED) {
      findings.add(
          ScriptFiles.noDirectives(new SourceFile(file.path(), file.original()))
              .withRemedy("If it is a job script all the same, give --dialect."));
    }
    status = Math.max(status, Diagnostic.exitStatus(findings));
    findings.stream()
        .filter(finding -> wanted.notes || finding.severity() != Severity.NOTE)
        .forEach(
            finding ->
                stderr.writeBytes(
                    ((bar == null ? "" : CLEAR_LINE) + DiagnosticText.of(finding))
                        .getBytes(UTF_8)));
    tally.add(translation);
    try {
      write(file);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
    if (bar != null) {
      bar.step();
    }
  }

  /** Returns the exit status. */
  int finish(boolean summarise) throws IOException {
    if (bar != null) {
      bar.close();
    }
    if (summarise || (console.isTerminal() && !wanted.script)) {
      RunSummary.of(tally).forEach(stderr::println);
    }
    stderr.flush();
    stdout.flush();
    report.finish(tally);
    return status;
  }

  private void write(FileResult file) throws IOException {
    if (wanted.script) {
      stdout.write(file.translation().result().orElse(Bytes.EMPTY).toArray());
    } else if (wanted.diff && file.isChanged()) {
      stdout.write(Diffs.unified(file).toArray());
    }
    report.add(file);
  }
}
