package org.qferry.cli.control;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.qferry.cli.console.Console;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.model.Bytes;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import org.qferry.shims.CommandFamily;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "env",
    description = {
      "Print the sh lines that put the old commands first on PATH, with their libraries, man pages and completion.",
      "Use it as: eval \"$(qferry env)\""
    })
final class EnvCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(
      paramLabel = "FAMILY",
      converter = LoginVariables.FamilyNames.class,
      description =
          "Any of ${COMPLETION-CANDIDATES}. The default is all but slurm, so that a real Slurm's commands stay in view.")
  private List<CommandFamily> families = new ArrayList<>();

  EnvCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Home home = Home.of(console.environment());
    String homeWord = ShellScript.quote(home.directory().toString());
    Bytes lines =
        new LoginVariables(Installation.current(), home, families).forSh(homeWord).toBytes();
    console
        .stdout()
        .write(
            new ShellScript()
                .code("export QFERRY_HOME=" + homeWord)
                .toBytes()
                .plus(lines)
                .toArray());
    return 0;
  }
}
