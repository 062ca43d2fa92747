package org.qferry.cli.control;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.server.Server;
import org.qferry.shims.ScriptRun;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = {
      "Submit a PBS, LSF or Slurm script, show its output, and exit with its status.",
      "Ctrl-C cancels the job."
    })
final class RunCommand implements InServer {
  @Option(
      names = "--dialect",
      paramLabel = "pbs|lsf|slurm",
      description = "Read these directives, whichever the script has most of.")
  private @Nullable Dialect dialect;

  @Parameters(index = "0", paramLabel = "SCRIPT", description = "A file, or - for standard input.")
  private String script = "";

  @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Passed to the script.")
  private List<String> arguments = new ArrayList<>();

  @Override
  public int run(Invocation call, Server server)
      throws IOException, InterruptedException, Complaint {
    return new ScriptRun(call, server.cluster(call))
        .run(
            Bytes.ofRaw(script),
            arguments.stream().map(Bytes::ofRaw).toList(),
            Optional.ofNullable(dialect));
  }
}
