package org.qferry.scripts.header;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.script.Reading;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Launch;
import org.qferry.model.source.Origin;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;

/** The options that a submit command's arguments come to, beside those that its script has. */
public record SbatchArguments(List<SbatchOption> options, List<Diagnostic> diagnostics) {
  /**
   * Directives that change the job if they stay in force beside options that were to replace them.
   */
  private static final Set<String> BINDING =
      Set.of(
          "--mem",
          "--mem-per-cpu",
          "--nodes",
          "--ntasks",
          "--ntasks-per-node",
          "--cpus-per-task",
          "--gres",
          "--gpus",
          "--constraint",
          "--nodelist",
          "--error");

  /**
   * @param scriptAlone the same script with no arguments, which is taken to be translated too;
   *     nothing if the command has no script
   */
  public static SbatchArguments of(
      Reading reading, Optional<Reading> scriptAlone, TranslateOptions choices) {
    if (!reading.mistakes().isEmpty()) {
      return new SbatchArguments(List.of(), reading.diagnostics());
    }
    SbatchHeader whole = SbatchWriter.write(reading, choices);
    Optional<SbatchHeader> base = scriptAlone.map(script -> SbatchWriter.write(script, choices));
    Set<String> inScript =
        base.stream()
            .flatMap(job -> job.options().stream())
            .map(SbatchOption::asShellWord)
            .collect(Collectors.toSet());
    List<SbatchOption> options =
        new ArrayList<>(
            whole.options().stream()
                .filter(
                    option ->
                        option.origin() instanceof Origin.CommandLine
                            || !inScript.contains(option.asShellWord()))
                .toList());
    List<Diagnostic> diagnostics =
        new ArrayList<>(
            Stream.concat(reading.diagnostics().stream(), whole.diagnostics().stream())
                .filter(finding -> finding.place() instanceof Origin.CommandLine)
                .distinct()
                .toList());
    Stream.concat(whole.move().stream(), whole.setup().stream())
        .filter(
            step ->
                step.origin() instanceof Origin.CommandLine
                    && !step.origin()
                        .equals(reading.request().origin(Launch.ARGUMENTS).orElse(null)))
        .forEach(
            step ->
                diagnostics.add(
                    TranslateCode.NOT_TRANSLATED.warning(
                        step.origin(), "sbatch has no option for " + step.purpose())));
    base.ifPresent(script -> findLeftovers(script, whole, options, diagnostics));
    if (scriptAlone.isEmpty() && !reading.request().has(Launch.INTERACTIVE)) {
      options.add(
          new SbatchOption(
              "--wrap", reading.script().text().stripTrailing(), new Origin.CommandLine("")));
    }
    return new SbatchArguments(List.copyOf(options), List.copyOf(diagnostics));
  }

  /** A command line can replace a directive, but cannot take one away. */
  private static void findLeftovers(
      SbatchHeader script,
      SbatchHeader whole,
      List<SbatchOption> options,
      List<Diagnostic> diagnostics) {
    for (SbatchOption left : script.options()) {
      if (whole.has(left.name()) || !BINDING.contains(left.name())) {
        continue;
      }
      Optional<SbatchOption> output =
          whole.options().stream().filter(option -> option.name().equals("--output")).findFirst();
      if (left.name().equals("--error") && output.isPresent()) {
        options.add(new SbatchOption("--error", output.get().value(), left.origin()));
      } else if (left.name().equals("--ntasks")) {
        options.add(new SbatchOption("--ntasks", tasks(whole), left.origin()));
      } else {
        diagnostics.add(
            TranslateCode.APPROXIMATED.warning(
                left.origin(),
                "the translated script's "
                    + left.asShellWord()
                    + " will still count, where the old command line replaced it"));
      }
    }
  }

  private static String tasks(SbatchHeader job) {
    return Long.toString(job.request().chunks().stream().mapToLong(Chunk::fewestTasks).sum());
  }
}
