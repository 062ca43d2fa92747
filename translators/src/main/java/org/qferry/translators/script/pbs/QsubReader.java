package org.qferry.translators.script.pbs;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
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
import org.qferry.translators.script.options.Scan;
import org.qferry.translators.script.options.ScriptChecks;

/** Reads as Torque's qsub does: the last directive wins, and the command line beats them all. */
public final class QsubReader implements JobReader {
  @Override
  public List<KnownOption> options() {
    return QsubOptions.TABLE.options();
  }

  @Override
  public CommandLine parse(List<Bytes> arguments) {
    return Scan.of(QsubOptions.TABLE, Scan.Style.ANYWHERE, Argument.ofCommand(arguments))
        .asCommandLine();
  }

  @Override
  public Reading read(CommandLine line, Optional<SourceFile> script, Context context) {
    Draft job = new Draft(Dialect.PBS, QsubOptions.TABLE, line, context);
    Optional<SourceFile> text = script.filter(file -> ScriptChecks.isText(job, file));
    String prefix = line.last("-C").map(GivenOption::text).orElse("#PBS");
    List<Directive> header = text.map(file -> takeDirectives(job, prefix, file)).orElse(List.of());
    job.overlay(line.options());
    settle(job);
    checkUse(job, line);

    Optional<Bytes> path =
        line.operands().stream().findFirst().filter(name -> !name.text().equals("-"));
    job.setDefault(Labels.NAME, path.map(ScriptChecks::baseName).orElse("STDIN"));
    job.setDefault(Labels.MAIL_ON, List.of(Labels.MailEvent.ABORT));
    job.setDefault(Launch.EXPORT, Export.NONE);
    job.setDefault(Timing.CANCEL_IF_UNMEETABLE, true);
    job.setDefault(Timing.RERUNNABLE, true);
    job.defaultAttribute("Checkpoint", "u");
    job.defaultAttribute("Join_Path", "n");
    job.defaultAttribute("Keep_Files", "n");
    job.defaultAttribute("Mail_Points", "a");
    job.defaultAttribute("Priority", "0");
    job.defaultAttribute("Rerunable", "True");
    Bytes command =
        Bytes.ofRaw(line.operands().stream().map(Bytes::raw).collect(joining(" ", "", "\n")));
    return job.finish(
        line.has("-x") ? command : text.map(ScriptText::runnable).orElse(Bytes.EMPTY), header);
  }

  @Override
  public Reading readChanges(CommandLine line, Context context) {
    Draft job = new Draft(Dialect.PBS, QsubOptions.TABLE, line, context);
    job.overlay(line.options());
    settle(job);
    return job.finishChanges();
  }

  private static void settle(Draft job) {
    job.applyOptions();
    Map<String, GivenOption> resources = ExtraAttributes.apply(job);
    resources.putAll(ResourceList.of(job));
    ResourceList.apply(job, resources);
    new QsubFiles(job).settle();
  }

  private static void checkUse(Draft job, CommandLine line) {
    if (job.given("-I").isEmpty()) {
      job.given("-x").ifPresent(given -> job.conflict(given, "-I", "-x needs -I"));
    } else {
      job.lastOf("-t", "-J")
          .ifPresent(given -> job.conflict(given, "-I", "an interactive job cannot be an array"));
    }
    if (line.operands().size() > 1 && !line.has("-x")) {
      String extra = line.operands().get(1).text();
      job.refuse(
          Mistake.of(
                  ScriptCode.STRAY_WORD,
                  "",
                  extra,
                  new Origin.CommandLine(extra),
                  "qsub takes one script")
              .withRemedy("Give the script's arguments with -F."));
    }
  }

  private static List<Directive> takeDirectives(Draft job, String prefix, SourceFile script) {
    List<Directive> header = ScriptChecks.header(job, Directives.ofPbs(prefix, script), script);
    job.overlay(
        header.stream().flatMap(directive -> options(job, directive, script).stream()).toList());
    return header;
  }

  /**
   * Torque has no comments here: it skips words that are not options, so options after a # count.
   * Where it would have choked on what follows the #, that is taken for the comment that it is.
   */
  private static List<GivenOption> options(Draft job, Directive directive, SourceFile script) {
    List<Argument> words =
        directive.words().stream().map(word -> Argument.of(word, script)).toList();
    Scan scan = Scan.of(QsubOptions.TABLE, Scan.Style.ANYWHERE, words);
    int comment =
        scan.operands().stream()
            .filter(word -> word.text().raw().startsWith("#"))
            .mapToInt(word -> offset(word.origin()))
            .findFirst()
            .orElse(Integer.MAX_VALUE);
    directive.words().stream()
        .filter(word -> word.start() < comment)
        .forEach(
            word -> {
              ScriptChecks.checkCharacters(job, word.text(), script.span(word.start(), word.end()));
              if (!word.closed()) {
                job.refuse(ScriptChecks.unclosedQuote(word, script));
              }
            });
    scan.mistakes().stream()
        .filter(mistake -> offset(mistake.diagnostic().place()) < comment)
        .forEach(job::refuse);
    reportStrays(
        job, scan.operands().stream().filter(word -> offset(word.origin()) < comment).toList());

    boolean isProse =
        scan.mistakes().stream()
            .anyMatch(mistake -> offset(mistake.diagnostic().place()) > comment);
    if (isProse
        || directive.words().stream().anyMatch(word -> word.start() > comment && !word.closed())) {
      job.forgiven(
          script.span(comment, directive.end()),
          "Torque's qsub chokes on the quote or dash in this comment; it is read as a comment");
    }
    List<GivenOption> options =
        scan.options().stream()
            .filter(given -> !isProse || offset(given.origin()) < comment)
            .toList();
    for (GivenOption given : options) {
      if (offset(given.origin()) > comment) {
        job.report(
            ScriptCode.OPTION_IN_COMMENT
                .warning(
                    given.origin(),
                    given
                        + " counts, although it follows a #: Torque has no comments on #PBS lines")
                .withRemedy("If it is meant as a comment, move it to a line of its own."));
      }
    }
    return options;
  }

  private static void reportStrays(Draft job, List<Argument> strays) {
    Optional<Argument> dashed = strays.stream().filter(Argument::hasTypographicDash).findFirst();
    if (dashed.isPresent()) {
      job.refuse(dashed.get().dashMistake());
    } else if (!strays.isEmpty()) {
      String text = strays.stream().map(word -> word.text().text()).collect(joining(" "));
      job.report(
          ScriptCode.STRAY_WORD
              .warning(
                  strays.get(0).origin(),
                  "'" + text + "' is skipped: it is neither an option nor an option's value")
              .withRemedy("Is a dash missing, or is there a blank too many?"));
    }
  }

  private static int offset(Origin inScript) {
    return ((Span) inScript).startByte();
  }
}
