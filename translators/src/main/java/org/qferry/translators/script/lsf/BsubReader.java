package org.qferry.translators.script.lsf;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.grammars.directive.Word;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.translators.script.CommandLine;
import org.qferry.translators.script.Context;
import org.qferry.translators.script.GivenOption;
import org.qferry.translators.script.JobReader;
import org.qferry.translators.script.KnownOption;
import org.qferry.translators.script.Mistake;
import org.qferry.translators.script.Reading;
import org.qferry.translators.script.ScriptCode;
import org.qferry.translators.script.ScriptText;
import org.qferry.translators.script.options.Argument;
import org.qferry.translators.script.options.Draft;
import org.qferry.translators.script.options.Scan;
import org.qferry.translators.script.options.ScriptChecks;

/**
 * Reads as Openlava's bsub does. Operands are a command; only a script on standard input has
 * directives, and they count wherever they stand.
 */
public final class BsubReader implements JobReader {
  /** Of a script, as much as is kept to show in place of a name. */
  private static final int LONGEST_COMMAND_SHOWN = 4096;

  @Override
  public List<KnownOption> options() {
    return BsubOptions.TABLE.options();
  }

  @Override
  public CommandLine parse(List<Bytes> arguments) {
    return Scan.of(BsubOptions.TABLE, Scan.Style.LONGEST_NAME, Argument.ofCommand(arguments))
        .asCommandLine();
  }

  @Override
  public Reading read(SourceFile script, Context context) {
    return read(CommandLine.EMPTY, Optional.of(script), context);
  }

  @Override
  public Reading read(CommandLine line, Optional<SourceFile> script, Context context) {
    Draft job = new Draft(Dialect.LSF, BsubOptions.TABLE, line, context);
    Optional<SourceFile> text = script.filter(file -> ScriptChecks.isText(job, file));
    job.overlay(variable(context, "LSB_DEFAULTQUEUE", "-q"));
    List<Directive> directives = text.map(file -> takeDirectives(job, file)).orElse(List.of());
    List<GivenOption> directory = List.copyOf(job.all("-cwd"));
    job.overlay(variable(context, "LSB_DEFAULTPROJECT", "-P"));
    job.overlay(line.options());
    // The one directive that beats the command line.
    job.overlay(directory);
    settle(job);

    Bytes runnable =
        text.map(ScriptText::runnable)
            .orElseGet(
                () ->
                    line.operands().isEmpty()
                        ? Bytes.EMPTY
                        : BsubCommand.of(line.operands()).plus(Bytes.of("\n")));
    if (context.submitting()
        && runnable
            .raw()
            .lines()
            .map(String::strip)
            .allMatch(row -> row.isEmpty() || row.startsWith("#"))) {
      Origin place = script.<Origin>map(ScriptChecks::start).orElse(job.byDefault());
      job.refuse(
          Mistake.of(
              ScriptCode.EMPTY_SCRIPT,
              "",
              runnable.text().strip(),
              place,
              "there is no command to run"));
    }
    String command =
        runnable
            .slice(0, Math.min(runnable.length(), LONGEST_COMMAND_SHOWN))
            .text()
            .stripTrailing()
            .replace('\n', ';');
    if (script.isPresent()) {
      // Openlava cannot tell a script's own last semicolon from the line end that it drops.
      command = command.replaceFirst("(?<!;);++$", "");
    }
    job.attribute("command", command);
    job.setDefault(Labels.NAME, command);
    job.setDefault(
        Launch.EXPORT, job.settings().has(Launch.LOGIN_SHELL) ? Export.NONE : Export.ALL);
    return job.finish(runnable, directives);
  }

  @Override
  public Reading readChanges(CommandLine line, Context context) {
    Draft job = new Draft(Dialect.LSF, BsubOptions.TABLE, line, context);
    job.overlay(line.options());
    settle(job);
    return job.finishChanges();
  }

  private static List<GivenOption> variable(Context context, String name, String option) {
    return context.environment().bytes(name).filter(value -> !value.isEmpty()).stream()
        .map(value -> new GivenOption(option, Optional.of(value), new Origin.Variable(name)))
        .toList();
  }

  private static void settle(Draft job) {
    job.options().forEach(given -> job.attribute(given.name(), given.text()));
    job.applyOptions();
    Requirement requirement = new Requirement(job, job.context().bareSizeUnit());
    job.all("-R")
        .forEach(
            option ->
                job.attempt(
                    option, ScriptCode.BAD_VALUE, (draft, given) -> requirement.add(given)));
    requirement.settle();
    BsubFiles.settle(job);

    Settings<JobRequest> settings = job.settings();
    if (settings.has(Timing.ARRAY)) {
      job.lastOf("-K", "-I", "-Ip", "-Is")
          .ifPresent(
              given -> job.conflict(given, "-J", given.name() + " cannot be used with an array"));
    }
    Optional<Instant> begin = settings.get(Timing.BEGIN);
    if (begin.isPresent()
        && settings.get(Timing.DEADLINE).filter(begin.get()::isAfter).isPresent()) {
      job.conflict(job.given("-b").orElseThrow(), "-t", "the job would begin after its end");
    }
  }

  /** All the lines form one list of arguments, which a stray word ends. */
  private static List<Directive> takeDirectives(Draft job, SourceFile script) {
    List<Directive> directives =
        ScriptChecks.withinLimit(job, Directives.of(Dialect.LSF, script), script);
    List<Argument> words =
        directives.stream().flatMap(directive -> words(job, directive, script).stream()).toList();
    Scan scan = Scan.of(BsubOptions.TABLE, Scan.Style.LONGEST_NAME, words);
    scan.mistakes().forEach(job::refuse);
    job.overlay(scan.options());
    for (GivenOption given : scan.options()) {
      if (given.text().length() > 1 && BsubOptions.TABLE.spelled(given.text()).isPresent()) {
        job.report(
            ScriptCode.SUSPICIOUS_VALUE.warning(
                given.origin(),
                given.name()
                    + " lacks a value, so it takes the next option, "
                    + given.text()
                    + ", for one"));
      }
    }
    scan.operands().stream()
        .findFirst()
        .ifPresent(stray -> reportStray(job, stray, directives, script));
    return directives;
  }

  private static List<Argument> words(Draft job, Directive directive, SourceFile script) {
    if (directive.place() == Directive.Place.HERE_DOCUMENT) {
      job.report(
          ScriptCode.LATE_DIRECTIVE.warning(
              ScriptChecks.place(directive, script),
              "this directive counts for this job, although it stands in a here-document"));
    } else if (directive.place() == Directive.Place.BODY) {
      job.report(
          ScriptCode.LATE_DIRECTIVE.note(
              ScriptChecks.place(directive, script),
              "this directive counts, although a command comes before it"));
    }
    List<Argument> words = new ArrayList<>();
    for (Word word : directive.words()) {
      Argument argument = Argument.of(word, script);
      ScriptChecks.checkCharacters(job, word.text(), argument.origin());
      if (word.equals(directive.words().get(0)) && !word.text().raw().startsWith("-")) {
        job.report(
            argument.hasTypographicDash()
                ? asWarning(argument.dashMistake(), "the line is ignored")
                : ScriptCode.IGNORED_DIRECTIVE.warning(
                    argument.origin(),
                    "this line is ignored, because it does not start with an option"));
        break;
      } else if (word.closed()) {
        words.add(argument);
      } else {
        job.report(
            asWarning(ScriptChecks.unclosedQuote(word, script), "the rest of the line is ignored"));
      }
    }
    return words;
  }

  private static void reportStray(
      Draft job, Argument stray, List<Directive> directives, SourceFile script) {
    job.report(
        stray.hasTypographicDash()
            ? asWarning(stray.dashMistake(), "it ends the options")
            : ScriptCode.STRAY_WORD
                .warning(
                    stray.origin(),
                    "'"
                        + stray.text()
                        + "' is neither an option nor an option's value, so it ends the options")
                .withRemedy("Put quotes round a value that holds blanks."));
    Span at = (Span) stray.origin();
    for (Directive later : directives) {
      if (later.start() > at.startByte()) {
        job.report(
            ScriptCode.IGNORED_DIRECTIVE.warning(
                ScriptChecks.place(later, script),
                "this directive is ignored, because of the stray word on line " + at.line()));
      }
    }
  }

  private static Diagnostic asWarning(Mistake mistake, String outcome) {
    Diagnostic error = mistake.diagnostic();
    return new Diagnostic(
        error.code(),
        Severity.WARNING,
        error.place(),
        error.message() + ", so " + outcome,
        error.remedy());
  }
}
