package org.qferry.cli.site;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.qferry.cli.console.Console;
import org.qferry.model.Bytes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Runs the installed sacctmgr.sh to enrol people. The script does the work, since it holds the
 * policy with the admin's edits, and must enrol the same way on a head node that has no qferry.
 */
@Command(
    name = "sync-users",
    description = {
      "Enrol new people in Slurm as the converted policy has it, and change nobody else.",
      "Prints each change, and nothing if there is none.",
      "Exits 0 if all is done, 1 if somebody could not be enrolled, and 2 with errors."
    })
public final class SyncUsersCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "USER",
      description = "Enrol just these, even a system account or somebody who was removed.")
  private List<String> users = List.of();

  @Option(
      names = {"-n", "--dry-run"},
      description = "Print the changes, and make none.")
  private boolean dryRun;

  private final Console console;

  public SyncUsersCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path conf = Path.of(console.environment().get("SLURM_CONF").orElse("/etc/slurm/slurm.conf"));
    Path script = conf.toAbsolutePath().resolveSibling("sacctmgr.sh");
    if (!Files.isRegularFile(script)) {
      throw new IOException(
          "there is no " + script + "; install the files of qferry convert, or set SLURM_CONF");
    } else if (!Bytes.of(Files.readAllBytes(script)).raw().contains("--enrol")) {
      // It would take no notice of the option, and set every limit again.
      throw new IOException(
          script + " is from an earlier qferry; convert again, and run install-slurm.sh");
    }
    List<String> command = new ArrayList<>(List.of("bash", script.toString(), "--enrol"));
    if (dryRun) {
      command.add("--dry-run");
    }
    command.addAll(users);
    ProcessBuilder bash = new ProcessBuilder(command).inheritIO();
    console
        .environment()
        .get("QFERRY_SLURM_BIN")
        .ifPresent(
            bin -> bash.environment().merge("PATH", bin, (path, first) -> first + ":" + path));
    return bash.start().waitFor();
  }
}
