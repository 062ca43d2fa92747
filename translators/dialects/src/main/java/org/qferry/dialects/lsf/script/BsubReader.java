package org.qferry.dialects.lsf.script;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.ScriptText;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.dialects.script.options.TableReader;
import org.qferry.grammars.directive.Directive;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;

/**
 * Reads as Openlava's bsub does. Operands are a command; only a script on standard input has
 * directives, and they count wherever they stand.
 */
public final class BsubReader extends TableReader {
  /** Of a script, as much as is kept to show in place of a name. */
  private static final int LONGEST_COMMAND_SHOWN = 4096;

  public BsubReader() {
    super(Dialect.LSF, BsubOptions.TABLE);
  }

  @Override
  public Reading read(SourceFile script, Context context) {
    return read(CommandLine.EMPTY, Optional.of(script), context);
  }

  @Override
  public Reading read(CommandLine line, Optional<SourceFile> script, Context context) {
    RequestDraft job = draft(line, context);
    Optional<SourceFile> text = script.filter(file -> ScriptChecks.isText(job, file));
    job.overlay(variable(context, "LSB_DEFAULTQUEUE", "-q"));
    List<Directive> directives = text.map(file -> BsubDirectives.take(job, file)).orElse(List.of());
    List<GivenOption> directory = List.copyOf(job.all("-cwd"));
    job.overlay(variable(context, "LSB_DEFAULTPROJECT", "-P"));
    job.overlay(line.options());
    // The one directive that beats the command line.
    job.overlay(directory);
    resolve(job);

    List<Bytes> operands = line.operands();
    Bytes typed = operands.isEmpty() ? Bytes.EMPTY : BsubCommand.of(operands).plus(Bytes.of("\n"));
    Bytes runnable = text.map(ScriptText::runnable).orElse(typed);
    Stream<String> rows = runnable.raw().lines().map(String::strip);
    if (context.submitting() && rows.allMatch(row -> row.isEmpty() || row.startsWith("#"))) {
      Origin place = script.<Origin>map(SourceFile::top).orElse(job.byDefault());
      String all = runnable.text().strip();
      job.refuse(Mistake.of(ScriptCode.EMPTY_SCRIPT, "", all, place, "there is no command to run"));
    }
    String command = shown(runnable, script.isPresent());
    job.attribute("command", command);
    if (script.isPresent()) {
      job.attribute("command_is_script", "yes");
    }
    job.setDefault(Labels.NAME, command);
    job.setDefault(
        Launch.EXPORT, job.settings().has(Launch.LOGIN_SHELL) ? Export.NONE : Export.ALL);
    return job.finish(runnable, directives);
  }

  /** The script or command on one line. */
  private static String shown(Bytes runnable, boolean isScript) {
    String command =
        runnable
            .slice(0, Math.min(runnable.length(), LONGEST_COMMAND_SHOWN))
            .text()
            .stripTrailing()
            .replace('\n', ';');
    // Openlava cannot tell a script's own last semicolon from the line end that it drops.
    int end = command.length();
    while (isScript && command.startsWith(";", end - 1)) {
      end--;
    }
    return command.substring(0, end);
  }

  private static List<GivenOption> variable(Context context, String name, String option) {
    return GivenOption.of(option, context.environment(), name).stream()
        .filter(given -> !given.text().isEmpty())
        .toList();
  }

  @Override
  protected void resolve(RequestDraft job) {
    job.options().forEach(given -> job.attribute(given.name(), given.text()));
    job.applyOptions();
    ResourceRequirement requirement = new ResourceRequirement(job, job.context().bareSizeUnit());
    for (GivenOption option : job.all("-R")) {
      job.attempt(option, ScriptCode.BAD_VALUE, (draft, given) -> requirement.add(given));
    }
    requirement.resolve();
    BsubFiles.resolve(job);

    Settings<JobRequest> settings = job.settings();
    if (settings.has(Timing.ARRAY)) {
      job.lastOf("-K", "-I", "-Ip", "-Is", "-IX")
          .ifPresent(
              given -> job.conflict(given, "-J", given.name() + " cannot be used with an array"));
    }
    Optional<Instant> begin = settings.get(Timing.BEGIN);
    if (begin.isPresent()
        && settings.get(Timing.DEADLINE).filter(begin.get()::isAfter).isPresent()) {
      job.conflict(job.given("-b").orElseThrow(), "-t", "the job would begin after its end");
    }
  }
}
