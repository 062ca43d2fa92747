package org.qferry.cli.control;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.qferry.cli.console.Console;
import org.qferry.cli.server.Home;
import org.qferry.cli.server.Installation;
import org.qferry.cli.server.LsfConf;
import org.qferry.shims.Family;
import org.qferry.translators.launch.ShellScript;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "env",
    description = {
      "Print the sh lines that put the old commands first on PATH.",
      "Use it as: eval \"$(qferry env)\""
    })
final class EnvCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(
      paramLabel = "DIALECT",
      description =
          "Any of ${COMPLETION-CANDIDATES}. The default is all but slurm, so that a real Slurm's commands stay in view.")
  private List<Family> families = new ArrayList<>();

  EnvCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Installation installation = Installation.current();
    Home home = Home.of(console.environment());
    List<Family> chosen =
        families.isEmpty()
            ? Stream.of(Family.values()).filter(family -> family != Family.SLURM).toList()
            : families.stream().distinct().toList();
    String folders =
        chosen.stream()
            .map(family -> installation.commands(family).toString())
            .collect(joining(":"));
    ShellScript lines =
        new ShellScript()
            .code("export QFERRY_HOME=" + ShellScript.quote(home.directory().toString()))
            .code("export PATH=" + ShellScript.quote(folders) + ":\"$PATH\"");
    if (chosen.contains(Family.LSF)) {
      lines.code("export LSF_ENVDIR=" + ShellScript.quote(LsfConf.folder(home).toString()));
    }
    console.stdout().write(lines.toBytes().toArray());
    return 0;
  }
}
