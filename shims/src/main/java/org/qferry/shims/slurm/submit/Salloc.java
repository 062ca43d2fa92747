package org.qferry.shims.slurm.submit;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.model.Bytes;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Launch;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.slurm.view.Usage;

/** {@code salloc}. */
public final class Salloc {
  private static final String OWN_OPTIONS = "--immediate|-I --x11";

  private Salloc() {}

  public static List<KnownOption> options() {
    return RunLine.options(OWN_OPTIONS);
  }

  public static int run(Invocation call, Cluster cluster)
      throws IOException, InterruptedException, Complaint {
    RunLine line = RunLine.parse(call, OWN_OPTIONS);
    if (line.shared().has("--version")) {
      return Usage.version(call);
    } else if (line.shared().has("--help") || line.shared().has("--usage")) {
      call.out()
          .println(
              "Usage: salloc [-I[seconds]] [-Q] [--x11]\n"
                  + Sbatch.JOB_OPTIONS
                  + " [command [argument...]]");
      return 0;
    }
    List<Bytes> command =
        line.program().isEmpty()
            ? List.of(call.environment().bytes("SHELL").orElse(Bytes.of(call.caller().shell())))
            : line.program();
    boolean onTerminal =
        call.isTerminal(Invocation.Channel.STDIN) && call.isTerminal(Invocation.Channel.STDOUT);
    Submission submission =
        Allocating.submit(
            call,
            cluster,
            line,
            line.readRequest(call, cluster, "SALLOC_"),
            line.program().isEmpty() ? "interactive" : ScriptChecks.baseName(command.get(0)),
            command,
            onTerminal ? Launch.Interaction.TERMINAL : Launch.Interaction.PIPES);
    Consumer<String> say =
        verb -> {
          if (!line.shared().has("--quiet")) {
            call.err().println("salloc: " + verb + " job allocation " + submission.number());
          }
        };
    int status = Allocating.attend(call, cluster, line, submission, () -> say.accept("Granted"));
    say.accept("Relinquishing");
    return status;
  }
}
