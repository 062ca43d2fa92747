package org.qferry.translators.script.slurm;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.grammars.directive.Word;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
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
import org.qferry.translators.script.options.Paths;
import org.qferry.translators.script.options.Scan;
import org.qferry.translators.script.options.ScriptChecks;
import org.qferry.translators.script.options.Values;

/**
 * Reads as sbatch does: the command line beats {@code SBATCH_*} variables, which beat directives.
 */
public final class SbatchReader implements JobReader {
  private static final List<String> MEMORY_OPTIONS =
      List.of("--mem", "--mem-per-cpu", "--mem-per-gpu");
  private static final List<String> HINT_RIVALS =
      List.of("--ntasks-per-core", "--threads-per-core", "--extra-node-info");

  @Override
  public List<KnownOption> options() {
    return SbatchOptions.TABLE.options();
  }

  @Override
  public CommandLine parse(List<Bytes> arguments) {
    return Scan.of(SbatchOptions.TABLE, Scan.Style.LEADING, Argument.ofCommand(arguments))
        .asCommandLine();
  }

  @Override
  public Reading read(CommandLine line, Optional<SourceFile> script, Context context) {
    Draft job = new Draft(Dialect.SLURM, SbatchOptions.TABLE, line, context);
    Optional<SourceFile> text = script.filter(file -> ScriptChecks.isText(job, file));
    List<Directive> header = text.map(file -> takeDirectives(job, file)).orElse(List.of());
    job.overlay(SbatchVariables.in(context.environment()));
    job.overlay(line.options());
    settle(job);
    if (job.given("--ignore-pbs").isEmpty()) {
      text.ifPresent(file -> warnOfOldDirectives(job, file));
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
  public Reading readChanges(CommandLine line, Context context) {
    Draft job = new Draft(Dialect.SLURM, SbatchOptions.TABLE, line, context);
    job.overlay(line.options());
    settle(job);
    return job.finishChanges();
  }

  /** The options in force and their final values, by name, as {@code sbatch -v} lists them. */
  public static SortedMap<String, String> definedOptions(Reading reading, String submitDirectory) {
    SortedMap<String, String> defined = new TreeMap<>();
    JobRequest request = reading.request();
    String start =
        request
            .get(Launch.START_DIRECTORY)
            .orElse(Paths.SUBMIT_DIRECTORY)
            .toString()
            .replace(Paths.SUBMIT_DIRECTORY.toString(), submitDirectory);
    for (GivenOption given : reading.options()) {
      String text = given.text();
      String value =
          switch (given.name()) {
            case "--chdir" -> start;
            case "--output", "--error", "--input" ->
                text.startsWith("/") ? text : start + "/" + text;
            case "--gres" ->
                Values.list(text).stream().map(item -> "gres:" + item).collect(joining(","));
            case "--time" ->
                request.get(Limits.WALLTIME).map(SlurmValues::printTime).orElse("UNLIMITED");
            case "--time-min" ->
                request.get(Limits.LEAST_WALLTIME).map(SlurmValues::printTime).orElse("UNLIMITED");
            case "--mem", "--mem-per-cpu", "--mem-per-gpu", "--tmp" -> shortSize(text);
            case "--mail-type" ->
                request.attribute("mail-type").orElse(text).toUpperCase(Locale.ROOT);
            case "--verbose" ->
                Long.toString(
                    reading.options().stream().filter(o -> o.name().equals("--verbose")).count());
            case "--exclusive" -> text.isEmpty() ? "exclusive" : text;
            default -> given.value().isEmpty() ? "set" : text;
          };
      defined.put(given.name().substring(2), value);
    }
    return defined;
  }

  private static String shortSize(String text) {
    try {
      return SlurmValues.printSize(SlurmValues.size(text)).replace("M", "");
    } catch (SyntaxException alreadyReported) {
      return text;
    }
  }

  private static List<Directive> takeDirectives(Draft job, SourceFile script) {
    Span start = ScriptChecks.start(script);
    if (script.raw().substring(script.contentStart()).isBlank()) {
      job.refuse(
          Mistake.of(ScriptCode.EMPTY_SCRIPT, "", script.raw(), start, "the script is empty"));
    } else if (!script.raw().startsWith("#!", script.contentStart())) {
      job.refuse(
          Mistake.of(ScriptCode.NO_INTERPRETER, "", "", start, "sbatch needs #! on the first line")
              .withRemedy("Start the script with a line such as #!/bin/bash."));
    }
    List<Directive> header = ScriptChecks.header(job, Directives.of(Dialect.SLURM, script), script);
    List<Argument> words = new ArrayList<>();
    for (Directive directive : header) {
      for (Word word : directive.words()) {
        Argument argument = Argument.of(word, script);
        ScriptChecks.checkCharacters(job, word.text(), argument.origin());
        words.add(argument);
        if (!word.closed()) {
          job.refuse(ScriptChecks.unclosedQuote(word, script));
        }
      }
    }
    Scan scan = Scan.of(SbatchOptions.TABLE, Scan.Style.ANYWHERE, words);
    scan.mistakes().forEach(job::refuse);
    scan.operands().forEach(word -> job.refuse(stray(word)));
    job.overlay(scan.options());
    return header;
  }

  private static Mistake stray(Argument word) {
    String text = word.text().text();
    return word.hasTypographicDash()
        ? word.dashMistake()
        : Mistake.of(
            ScriptCode.STRAY_WORD,
            "",
            text,
            word.origin(),
            "'" + text + "' is neither an option nor an option's value");
  }

  private static void warnOfOldDirectives(Draft job, SourceFile script) {
    for (Dialect old : List.of(Dialect.PBS, Dialect.LSF)) {
      String marker = old == Dialect.PBS ? "#PBS" : "#BSUB";
      Directives.of(old, script).stream()
          .filter(directive -> script.raw().startsWith(marker, directive.start()))
          .findFirst()
          .ifPresent(
              directive ->
                  job.report(
                      ScriptCode.FOREIGN_DIRECTIVE
                          .warning(
                              ScriptChecks.place(directive, script),
                              marker
                                  + " lines are not read here, but Slurm's own sbatch obeys them over #SBATCH")
                          .withRemedy(
                              "Run qferry translate on the script, or add #SBATCH --ignore-pbs.")));
    }
  }

  private static void settle(Draft job) {
    chooseMemory(job);
    chooseHint(job);
    for (GivenOption given : job.options()) {
      job.attribute(
          given.name().substring(2),
          job.all(given.name()).stream().map(GivenOption::text).collect(joining(",")));
    }
    job.applyOptions();
    SbatchShape.settle(job);
    SbatchResources.check(job);
    SbatchFiles.settle(job);
  }

  /** A written option silences the variables for the other two, but not another written one. */
  private static void chooseMemory(Draft job) {
    if (MEMORY_OPTIONS.stream().anyMatch(name -> isWritten(job, name))) {
      MEMORY_OPTIONS.stream().filter(name -> !isWritten(job, name)).forEach(job::drop);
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

  private static void chooseHint(Draft job) {
    Optional<GivenOption> hint = job.given("--hint");
    Optional<GivenOption> rival = job.lastOf(HINT_RIVALS.toArray(String[]::new));
    if (hint.isEmpty() || rival.isEmpty()) {
      return;
    }
    if (isWritten(job, "--hint") && HINT_RIVALS.stream().noneMatch(name -> isWritten(job, name))) {
      HINT_RIVALS.forEach(job::drop);
    } else {
      job.overridden(hint.get(), rival.get());
      job.drop("--hint");
    }
  }

  private static boolean isWritten(Draft job, String name) {
    return job.given(name)
        .filter(given -> !(given.origin() instanceof Origin.Variable))
        .isPresent();
  }
}
