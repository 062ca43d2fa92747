package org.qferry.translators.script.pbs;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.grammars.directive.Directive;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.translators.script.CommandLine;
import org.qferry.translators.script.Context;
import org.qferry.translators.script.GivenOption;
import org.qferry.translators.script.Mistake;
import org.qferry.translators.script.Reading;
import org.qferry.translators.script.ScriptCode;
import org.qferry.translators.script.ScriptText;
import org.qferry.translators.script.options.Draft;
import org.qferry.translators.script.options.Scan;
import org.qferry.translators.script.options.ScriptChecks;
import org.qferry.translators.script.options.TableReader;

/** Reads as Torque's qsub does: the last directive wins, and the command line beats them all. */
public final class QsubReader extends TableReader {

  public QsubReader() {
    super(Dialect.PBS, QsubOptions.TABLE, Scan.Style.ANYWHERE);
  }

  @Override
  public Reading read(CommandLine line, Optional<SourceFile> script, Context context) {
    Draft job = draft(line, context);
    Optional<SourceFile> text = script.filter(file -> ScriptChecks.isText(job, file));
    String prefix = line.last("-C").map(GivenOption::text).orElse("#PBS");
    List<Directive> header =
        text.map(file -> QsubDirectives.take(job, prefix, file)).orElse(List.of());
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
  protected void settle(Draft job) {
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
}
