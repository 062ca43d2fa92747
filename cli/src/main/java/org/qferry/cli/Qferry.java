package org.qferry.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.cli.console.Console;
import org.qferry.cli.control.ControlCommands;
import org.qferry.cli.manual.ExplainCommand;
import org.qferry.cli.rehearse.RehearseCommands;
import org.qferry.cli.script.ScriptCommands;
import org.qferry.cli.site.SiteCommands;
import org.qferry.cli.why.WhyCommands;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Failures;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code qferry} command. */
@Command(
    name = "qferry",
    description = "Carries Torque/Maui and Openlava sites over to Slurm.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Qferry.Version.class,
    synopsisSubcommandLabel = "COMMAND")
public final class Qferry {
  private Qferry() {}

  /** Every subcommand and option, for the manual. */
  public static CommandLine model() {
    OutputStream nowhere = OutputStream.nullOutputStream();
    return commands(
        new Console(InputStream.nullInputStream(), nowhere, nowhere, Environment.EMPTY, false));
  }

  /** Only the subcommand that is named, if one is: picocli takes a while to study each. */
  private static CommandLine commands(Console console, String... arguments) {
    List<Object> all =
        Stream.of(
                ControlCommands.all(console),
                ScriptCommands.all(console),
                SiteCommands.all(console),
                RehearseCommands.all(console),
                WhyCommands.all(console),
                List.<Object>of(new ExplainCommand(console)))
            .<Object>flatMap(List::stream)
            .toList();
    String first = arguments.length == 0 ? "" : arguments[0];
    List<Object> named =
        all.stream()
            .filter(command -> command.getClass().getAnnotation(Command.class).name().equals(first))
            .toList();
    CommandLine commands = new CommandLine(new Qferry());
    (named.isEmpty() ? all : named).forEach(commands::addSubcommand);
    return commands;
  }

  /** Returns the exit status. */
  public static int run(Console console, String... arguments) {
    return commands(console, arguments)
        .setOut(console.out())
        .setErr(console.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(Misuse::report)
        .setExecutionExceptionHandler((fault, command, parsed) -> report(fault, console))
        .execute(asOptions(arguments));
  }

  /** {@code help translate} is {@code translate --help}. */
  private static String[] asOptions(String[] arguments) {
    return arguments.length > 0 && arguments[0].equals("help")
        ? Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help")).toArray(String[]::new)
        : arguments;
  }

  private static int report(Exception fault, Console console) {
    console.err().println("qferry: " + Failures.describe(fault));
    if (console.environment().get("QFERRY_DEBUG").isPresent()) {
      fault.printStackTrace(console.err());
    }
    return 2;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"qferry " + Qferry.class.getPackage().getImplementationVersion()};
    }
  }
}
