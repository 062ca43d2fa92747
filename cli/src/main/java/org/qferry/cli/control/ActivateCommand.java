package org.qferry.cli.control;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.cli.console.Console;
import org.qferry.dialects.shell.ShellScript;
import org.qferry.server.Home;
import org.qferry.server.Installation;
import org.qferry.shims.CommandFamily;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "activate",
    description = {
      "Put the old commands in place for everyone: in sh and csh logins, for cron, and at their old full paths.",
      "A file that is in the way is kept beside it, as NAME" + Activation.KEPT + ". Needs root."
    })
final class ActivateCommand implements Callable<Integer> {
  /** Where Torque installs itself, and all that cron's PATH has. */
  private static final List<Path> USUAL_FOLDERS =
      List.of(Path.of("/usr/local/bin"), Path.of("/usr/bin"));

  private final Console console;

  @Parameters(
      paramLabel = "FAMILY",
      converter = LoginVariables.FamilyNames.class,
      description =
          "Any of torque, maui and lsf. The default is all three. Tools guess the scheduler from what they find, so name only those that you had.")
  private List<CommandFamily> families = new ArrayList<>();

  @Option(
      names = "--link",
      paramLabel = "DIR",
      description =
          "Link the commands in DIR too, such as /opt/torque/bin. /usr/local/bin and /usr/bin always get them.")
  private List<Path> folders = new ArrayList<>();

  @Mixin private Activation.Root root = new Activation.Root();

  ActivateCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (families.contains(CommandFamily.SLURM)) {
      throw new IOException(
          "the slurm family would take the place of Slurm's own commands; use qferry env slurm");
    }
    Installation installation = Installation.current();
    LoginVariables variables =
        new LoginVariables(installation, Home.of(console.environment()), families);
    Activation activation = new Activation(root.path(), console);
    Map<Path, Activation.Content> wanted = new LinkedHashMap<>();
    // Each login asks, since the home is a user's own until there is a shared server.
    String askHome = ShellScript.quote(installation.launcher().toString()) + " --home";
    wanted.put(
        Path.of("/etc/profile.d/qferry.sh"),
        new Activation.Text(variables.forSh("\"$(" + askHome + ")\"").toBytes()));
    Activation.Text csh = new Activation.Text(variables.forCsh("\"`" + askHome + "`\"").toBytes());
    // Red Hat's csh reads the first, and Debian's the second.
    wanted.put(Path.of("/etc/profile.d/qferry.csh"), csh);
    wanted.put(Path.of("/etc/csh/login.d/qferry"), csh);
    for (Path folder :
        Stream.concat(USUAL_FOLDERS.stream(), folders.stream().map(Path::toAbsolutePath))
            .toList()) {
      for (CommandFamily family : variables.families()) {
        Stream.concat(family.commands().keySet().stream(), family.scripts().keySet().stream())
            .sorted()
            .forEach(
                name ->
                    wanted.put(
                        folder.resolve(name),
                        new Activation.Link(installation.commands(family).resolve(name))));
      }
    }
    activation.change(wanted);
    console
        .out()
        .println(
            "The commands of "
                + variables.families().stream()
                    .map(Object::toString)
                    .collect(Collectors.joining(", "))
                + " are in place. qferry deactivate takes them away.");
    return 0;
  }
}
