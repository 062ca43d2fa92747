package org.qferry.dialects.lsf.script;

import java.util.ArrayList;
import java.util.List;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Argument;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.grammars.directive.Word;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Takes a script's {@code #BSUB} lines in as options. */
final class BsubDirectives {
  private BsubDirectives() {}

  /** All the lines form one list of arguments, which a stray word ends. */
  static List<Directive> take(RequestDraft job, SourceFile script) {
    List<Directive> directives =
        ScriptChecks.withinLimit(job, Directives.of(Dialect.LSF, script), script);
    List<Argument> words =
        directives.stream().flatMap(directive -> words(job, directive, script).stream()).toList();
    Getopt getopt = Getopt.of(BsubOptions.TABLE, Getopt.Style.LONGEST_NAME, words);
    getopt.mistakes().forEach(job::refuse);
    job.overlay(getopt.options());
    for (GivenOption given : getopt.options()) {
      if (given.text().length() > 1 && BsubOptions.TABLE.spelled(given.text()).isPresent()) {
        job.warn(
            ScriptCode.SUSPICIOUS_VALUE,
            given.origin(),
            "%s lacks a value, so it takes the next option, %s, for one"
                .formatted(given.name(), given.text()));
      }
    }
    getopt.operands().stream()
        .findFirst()
        .ifPresent(stray -> reportStray(job, stray, directives, script));
    return directives;
  }

  private static List<Argument> words(RequestDraft job, Directive directive, SourceFile script) {
    Span place = ScriptChecks.place(directive, script);
    if (directive.place() == Directive.Place.HERE_DOCUMENT) {
      job.warn(
          ScriptCode.LATE_DIRECTIVE,
          place,
          "this directive counts for this job, although it stands in a here-document");
    } else if (directive.place() == Directive.Place.BODY) {
      String message = "this directive counts, although a command comes before it";
      job.report(ScriptCode.LATE_DIRECTIVE.note(place, message));
    }
    List<Argument> words = new ArrayList<>();
    for (Word word : directive.words()) {
      Argument argument = ScriptChecks.checked(job, word, script);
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
        job.report(asWarning(argument.quoteMistake(), "the rest of the line is ignored"));
      }
    }
    return words;
  }

  private static void reportStray(
      RequestDraft job, Argument stray, List<Directive> directives, SourceFile script) {
    if (stray.hasTypographicDash()) {
      job.report(asWarning(stray.dashMistake(), "it ends the options"));
    } else {
      job.report(
          asWarning(stray.strayMistake(), "it ends the options")
              .withRemedy("Put quotes round a value that holds blanks."));
    }
    Span at = (Span) stray.origin();
    for (Directive later : directives) {
      if (later.start() > at.startByte()) {
        job.warn(
            ScriptCode.IGNORED_DIRECTIVE,
            ScriptChecks.place(later, script),
            "this directive is ignored, because of the stray word on line " + at.line());
      }
    }
  }

  private static Diagnostic asWarning(Mistake mistake, String outcome) {
    Diagnostic error = mistake.diagnostic();
    String message = error.message() + ", so " + outcome;
    return new Diagnostic(error.code(), Severity.WARNING, error.place(), message, error.remedy());
  }
}
