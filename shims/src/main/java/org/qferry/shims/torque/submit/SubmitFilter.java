package org.qferry.shims.torque.submit;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.Bytes;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.call.Submitting;
import org.qferry.shims.text.Text;

/**
 * The site's program that sees each script first. It runs as the submitter, with qsub's arguments,
 * and reads the script on stdin. What it prints is submitted.
 */
record SubmitFilter(ShimCall call, Written setting) {
  private static final String RUN = ShellScript.resource(SubmitFilter.class, "filter.sh");
  private static final int REJECTED = 255;

  static Optional<SubmitFilter> of(ShimCall call) {
    return call
        .site()
        .get(Site.IN_FORCE)
        .orElse(Map.of())
        .getOrDefault("torque.cfg", List.of())
        .stream()
        .filter(
            setting ->
                setting.name().equalsIgnoreCase("SUBMITFILTER") && !setting.value().isEmpty())
        .reduce((first, last) -> last)
        .map(setting -> new SubmitFilter(call, setting));
  }

  /**
   * @param path absent for standard input
   */
  SourceFile applyToScript(Optional<Bytes> path) throws IOException, Complaint {
    // A file that cannot be read is qsub's to report, not the filter's.
    if (path.isPresent()) {
      call.invocation().readFile(path.get(), 0);
    }
    ShellScript input = new ShellScript().set("script", path.orElse(Bytes.EMPTY)).set("header", "");
    SourceFile filtered = apply(input, path.map(Bytes::text).orElse("<stdin>"));
    call.invocation().noteScript(path, filtered.bytes());
    return filtered;
  }

  /** For a job with no script, the filter reads the options as directives. */
  SourceFile applyToOptions() throws IOException, Complaint {
    StringBuilder header = new StringBuilder();
    for (GivenOption option : call.options().options()) {
      Optional<String> value =
          option.value().map(text -> PlainCommands.quote(Text.plain(text.text())));
      header.append("#PBS " + option.name() + Text.ifAny(" %s", value) + "\n");
    }
    return apply(new ShellScript().set("script", "").set("header", header.toString()), "<options>");
  }

  private SourceFile apply(ShellScript input, String name) throws IOException, Complaint {
    String file = setting.place().path();
    String beside =
        file.substring(0, file.lastIndexOf('/') + 1)
            + setting.value().substring(setting.value().lastIndexOf('/') + 1);
    input.set("filter", setting.value()).set("beside", beside).code(RUN);
    List<Bytes> command = Submitting.bash(input, "qsub");
    command.addAll(call.invocation().arguments());
    Invocation.Output output =
        call.invocation().readProgram(command, call.environment(), Submitting.LARGEST_SCRIPT);
    if (output.status() == REJECTED) {
      throw new Complaint(
          1,
          "qsub: Your job has been administratively rejected by the queueing system.\n"
              + "qsub: There may be a more detailed explanation prior to this notice.");
    } else if (output.status() != 0) {
      throw new Complaint(
          1, "qsub: submit filter returned an error code, aborting job submission.");
    }
    return Submitting.script(call.invocation(), name, output.stdout());
  }
}
