package org.qferry.dialects.slurm.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Argument;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Dialect;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Takes a script's {@code #SBATCH} lines in as options. */
final class SbatchDirectives {
  private static final List<Map.Entry<Dialect, String>> OBEYED_BY_SBATCH =
      List.of(Map.entry(Dialect.PBS, "#PBS"), Map.entry(Dialect.LSF, "#BSUB"));

  private SbatchDirectives() {}

  static List<Directive> take(RequestDraft job, SourceFile script) {
    Span start = script.top();
    if (script.raw().substring(script.contentStart()).isBlank()) {
      job.refuse(
          Mistake.of(ScriptCode.EMPTY_SCRIPT, "", script.raw(), start, "the script is empty"));
    } else if (!script.namesInterpreter()) {
      job.refuse(
          Mistake.of(ScriptCode.NO_INTERPRETER, "", "", start, "sbatch needs #! on the first line")
              .withRemedy("Start the script with a line such as #!/bin/bash."));
    }
    List<Directive> header = ScriptChecks.header(job, Directives.of(Dialect.SLURM, script), script);
    List<Argument> words = new ArrayList<>();
    for (Directive directive : header) {
      directive.words().forEach(word -> words.add(ScriptChecks.closed(job, word, script)));
    }
    Getopt getopt = Getopt.of(SbatchOptions.TABLE, Getopt.Style.ANYWHERE, words);
    getopt.mistakes().forEach(job::refuse);
    for (Argument word : getopt.operands()) {
      job.refuse(word.hasTypographicDash() ? word.dashMistake() : word.strayMistake());
    }
    job.overlay(getopt.options());
    return header;
  }

  static void warnOfOlder(RequestDraft job, SourceFile script) {
    for (Map.Entry<Dialect, String> old : OBEYED_BY_SBATCH) {
      String marker = old.getValue();
      Directives.of(old.getKey(), script).stream()
          .filter(directive -> script.raw().startsWith(marker, directive.start()))
          .findFirst()
          .ifPresent(
              directive ->
                  job.warn(
                      ScriptCode.FOREIGN_DIRECTIVE,
                      ScriptChecks.place(directive, script),
                      marker
                          + " lines are not read here, but Slurm's own sbatch obeys them over #SBATCH",
                      "Run qferry translate on the script, or add #SBATCH --ignore-pbs."));
    }
  }
}
