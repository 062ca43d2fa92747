package org.qferry.dialects.torque.script;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.Argument;
import org.qferry.dialects.script.options.Getopt;
import org.qferry.dialects.script.options.RequestDraft;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Takes a script's {@code #PBS} lines in as options. */
final class QsubDirectives {
  private QsubDirectives() {}

  static List<Directive> take(RequestDraft job, String prefix, SourceFile script) {
    List<Directive> header = ScriptChecks.header(job, Directives.ofPbs(prefix, script), script);
    job.overlay(
        header.stream().flatMap(directive -> options(job, directive, script).stream()).toList());
    return header;
  }

  /**
   * Torque has no comments here: it skips words that are not options, so options after a # count.
   * Where it would have choked on what follows the #, that is taken for the comment that it is.
   */
  private static List<GivenOption> options(
      RequestDraft job, Directive directive, SourceFile script) {
    List<Argument> words =
        directive.words().stream().map(word -> Argument.of(word, script)).toList();
    Getopt getopt = Getopt.of(QsubOptions.TABLE, Getopt.Style.ANYWHERE, words);
    int comment =
        getopt.operands().stream()
            .filter(word -> word.text().raw().startsWith("#"))
            .mapToInt(word -> offset(word.origin()))
            .findFirst()
            .orElse(Integer.MAX_VALUE);
    directive.words().stream()
        .filter(word -> word.start() < comment)
        .forEach(word -> ScriptChecks.closed(job, word, script));
    getopt.mistakes().stream()
        .filter(mistake -> offset(mistake.diagnostic().place()) < comment)
        .forEach(job::refuse);
    reportStrays(
        job, getopt.operands().stream().filter(word -> offset(word.origin()) < comment).toList());

    boolean isProse =
        getopt.mistakes().stream()
            .anyMatch(mistake -> offset(mistake.diagnostic().place()) > comment);
    if (isProse
        || directive.words().stream().anyMatch(word -> word.start() > comment && !word.closed())) {
      job.forgiven(
          script.span(comment, directive.end()),
          "Torque's qsub chokes on the quote or dash in this comment; it is read as a comment");
    }
    List<GivenOption> options =
        getopt.options().stream()
            .filter(given -> !isProse || offset(given.origin()) < comment)
            .toList();
    for (GivenOption given : options) {
      if (offset(given.origin()) > comment) {
        job.warn(
            ScriptCode.OPTION_IN_COMMENT,
            given.origin(),
            given + " counts, although it follows a #: Torque has no comments on #PBS lines",
            "If it is meant as a comment, move it to a line of its own.");
      }
    }
    return options;
  }

  private static void reportStrays(RequestDraft job, List<Argument> strays) {
    Optional<Argument> dashed = strays.stream().filter(Argument::hasTypographicDash).findFirst();
    if (dashed.isPresent()) {
      job.refuse(dashed.get().dashMistake());
    } else if (!strays.isEmpty()) {
      String text = strays.stream().map(word -> word.text().text()).collect(joining(" "));
      job.warn(
          ScriptCode.STRAY_WORD,
          strays.get(0).origin(),
          "'" + text + "' is skipped: it is neither an option nor an option's value",
          "Is a dash missing, or is there a blank too many?");
    }
  }

  private static int offset(Origin inScript) {
    return ((Span) inScript).startByte();
  }
}
