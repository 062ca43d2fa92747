package org.qferry.dialects.torque.script;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/** Reads as Torque's qsub does: the last directive wins, and the command line beats them all. */
public final class QsubReader extends TableReader {

  public QsubReader() {
    super(Dialect.PBS, QsubOptions.TABLE);
  }

  @Override
  public Reading read(CommandLine line, Optional<SourceFile> script, Context context) {
    RequestDraft job = draft(line, context);
    Optional<SourceFile> text = script.filter(file -> ScriptChecks.isText(job, file));
    String prefix = line.last("-C").map(GivenOption::text).orElse("#PBS");
    List<Directive> header =
        text.map(file -> QsubDirectives.take(job, prefix, file)).orElse(List.of());
    job.overlay(line.options());
    resolve(job);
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
  protected void resolve(RequestDraft job) {
    job.applyOptions();
    Map<String, GivenOption> resources = ExtraAttributes.apply(job);
    resources.putAll(ResourceList.of(job));
    ResourceList.apply(job, resources);
    new QsubFiles(job).resolve();
  }

  private static void checkUse(RequestDraft job, CommandLine line) {
    if (job.given("-I").isEmpty()) {
      job.given("-x").ifPresent(given -> job.conflict(given, "-I", "-x needs -I"));
    } else {
      job.lastOf("-t", "-J")
          .ifPresent(given -> job.conflict(given, "-I", "an interactive job cannot be an array"));
    }
    if (line.operands().size() > 1 && !line.has("-x")) {
      String extra = line.operands().get(1).text();
      Origin place = new Origin.CommandLine(extra);
      job.refuse(
          Mistake.of(ScriptCode.STRAY_WORD, "", extra, place, "qsub takes one script")
              .withRemedy("Give the script's arguments with -F."));
    }
  }
}
