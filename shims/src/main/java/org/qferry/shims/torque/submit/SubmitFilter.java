package org.qferry.shims.torque.submit;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.Bytes;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.text.Text;

/**
 * The site's program that sees each script first. It runs as the submitter, with qsub's arguments,
 * and reads the script on stdin. What it prints is submitted.
 */
final class SubmitFilter {
  private static final String RUN = ShellScript.resource(SubmitFilter.class, "filter.sh");
  private static final int REJECTED = 255;

  private final Written setting;

  private SubmitFilter(Written setting) {
    this.setting = setting;
  }

  static Optional<SubmitFilter> of(Site site) {
    return site.get(Site.IN_FORCE).orElse(Map.of()).getOrDefault("torque.cfg", List.of()).stream()
        .filter(
            setting ->
                setting.name().equalsIgnoreCase("SUBMITFILTER") && !setting.value().isEmpty())
        .reduce((first, last) -> last)
        .map(SubmitFilter::new);
  }

  /**
   * @param path absent for standard input
   */
  SourceFile applyToScript(Invocation call, Optional<Bytes> path) throws IOException, Complaint {
    return apply(
        call,
        new ShellScript().set("script", path.orElse(Bytes.EMPTY)).set("header", ""),
        path.map(Bytes::text).orElse("<stdin>"));
  }

  /** For a job with no script, the filter reads the options as directives. */
  SourceFile applyToOptions(Invocation call, CommandLine line) throws IOException, Complaint {
    String header =
        line.options().stream()
            .map(
                option ->
                    "#PBS "
                        + option.name()
                        + option
                            .value()
                            .map(value -> " " + PlainCommands.quote(Text.plain(value.text())))
                            .orElse("")
                        + "\n")
            .collect(joining());
    return apply(call, new ShellScript().set("script", "").set("header", header), "<options>");
  }

  private SourceFile apply(Invocation call, ShellScript input, String name)
      throws IOException, Complaint {
    String file = setting.place().path();
    String beside =
        file.substring(0, file.lastIndexOf('/') + 1)
            + setting.value().substring(setting.value().lastIndexOf('/') + 1);
    List<Bytes> command =
        new ArrayList<>(
            List.of(
                Bytes.of("/bin/bash"),
                Bytes.of("-pc"),
                input.set("filter", setting.value()).set("beside", beside).code(RUN).toBytes(),
                Bytes.of("qsub")));
    command.addAll(call.arguments());
    Invocation.Output output =
        call.readProgram(command, call.environment(), Submitting.LARGEST_SCRIPT);
    if (output.status() == REJECTED) {
      throw new Complaint(
          1,
          "qsub: Your job has been administratively rejected by the queueing system.\n"
              + "qsub: There may be a more detailed explanation prior to this notice.");
    } else if (output.status() != 0) {
      throw new Complaint(
          1, "qsub: submit filter returned an error code, aborting job submission.");
    } else if (output.stdout().length() > Submitting.LARGEST_SCRIPT) {
      throw new Complaint(
          1,
          "qsub: "
              + name
              + ": a script may be at most "
              + (Submitting.LARGEST_SCRIPT >> 20)
              + " MB");
    }
    return new SourceFile(name, output.stdout());
  }
}
