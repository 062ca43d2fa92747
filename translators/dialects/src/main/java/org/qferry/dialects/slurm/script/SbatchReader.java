package org.qferry.dialects.slurm.script;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptText;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.dialects.script.options.TableReader;
import org.qferry.grammars.directive.Directive;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/**
 * Reads as sbatch does: the command line beats {@code SBATCH_*} variables, which beat directives.
 */
public final class SbatchReader extends TableReader {
  private static final List<String> MEMORY_OPTIONS =
      List.of("--mem", "--mem-per-cpu", "--mem-per-gpu");
  private static final List<String> HINT_RIVALS =
      List.of("--ntasks-per-core", "--threads-per-core", "--extra-node-info");

  public SbatchReader() {
    super(Dialect.SLURM, SbatchOptions.TABLE);
  }

  @Override
  public Reading read(CommandLine line, Optional<SourceFile> script, Context context) {
    RequestDraft job = draft(line, context);
    Optional<SourceFile> text = script.filter(file -> ScriptChecks.isText(job, file));
    List<Directive> header = text.map(file -> SbatchDirectives.take(job, file)).orElse(List.of());
    job.overlay(SbatchVariables.in(context.environment()));
    job.overlay(line.options());
    resolve(job);
    if (job.given("--ignore-pbs").isEmpty()) {
      text.ifPresent(file -> SbatchDirectives.warnOfOlder(job, file));
    }

    Optional<GivenOption> wrap = line.last("--wrap");
    List<Bytes> operands = line.operands();
    if (wrap.isPresent() && !operands.isEmpty()) {
      job.conflict(
          wrap.get(), "script", "--wrap cannot be combined with a script or its arguments");
    } else if (operands.size() > 1) {
      job.set(
          Launch.ARGUMENTS,
          List.copyOf(operands.subList(1, operands.size())),
          new Origin.CommandLine(operands.get(1).text()));
    }
    job.setDefault(
        Labels.NAME,
        wrap.isPresent()
            ? "wrap"
            : operands.isEmpty() ? "sbatch" : ScriptChecks.baseName(operands.get(0)));
    job.setDefault(Launch.EXPORT, Export.ALL);
    job.setDefault(Labels.ANY_QUEUE, true);
    job.setDefault(Timing.OWN_ELEMENT_NUMBERS, true);
    job.setDefault(Layout.TASKS_FOLLOW_CPUS, true);
    Bytes runnable =
        wrap.flatMap(GivenOption::value)
            .map(command -> Bytes.of("#!/bin/sh\n").plus(command).plus(Bytes.of("\n")))
            .or(() -> text.map(ScriptText::runnable))
            .orElse(Bytes.EMPTY);
    return job.finish(runnable, header);
  }

  @Override
  protected void resolve(RequestDraft job) {
    chooseMemory(job);
    chooseHint(job);
    for (GivenOption given : job.options()) {
      job.attribute(
          given.name().substring(2),
          job.all(given.name()).stream().map(GivenOption::text).collect(joining(",")));
    }
    job.applyOptions();
    SbatchShape.resolve(job);
    SbatchResources.check(job);
    SbatchFiles.resolve(job);
    SbatchReleases.check(job);
  }

  /** A written option silences the variables for the other two, but not another written one. */
  private static void chooseMemory(RequestDraft job) {
    if (MEMORY_OPTIONS.stream().anyMatch(job::isWritten)) {
      MEMORY_OPTIONS.stream().filter(name -> !job.isWritten(name)).forEach(job::drop);
    }
    List<GivenOption> given =
        MEMORY_OPTIONS.stream().flatMap(name -> job.given(name).stream()).toList();
    if (given.size() > 1) {
      job.conflict(
          given.get(1),
          given.get(0).name(),
          "only one of --mem, --mem-per-cpu and --mem-per-gpu can be given");
    }
  }

  private static void chooseHint(RequestDraft job) {
    Optional<GivenOption> hint = job.given("--hint");
    Optional<GivenOption> rival = job.lastOf(HINT_RIVALS.toArray(String[]::new));
    if (hint.isEmpty() || rival.isEmpty()) {
      return;
    }
    if (job.isWritten("--hint") && HINT_RIVALS.stream().noneMatch(job::isWritten)) {
      HINT_RIVALS.forEach(job::drop);
    } else {
      job.overridden(hint.get(), rival.get());
      job.drop("--hint");
    }
  }
}
