package org.qferry.cli;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.cli.adoption.AdoptionCommand;
import org.qferry.cli.console.Console;
import org.qferry.cli.console.Misuse;
import org.qferry.cli.control.ControlCommands;
import org.qferry.cli.manual.ExplainCommand;
import org.qferry.cli.manual.ManPages;
import org.qferry.cli.rehearse.RehearseCommand;
import org.qferry.cli.script.InspectCommand;
import org.qferry.cli.script.TranslateCommand;
import org.qferry.cli.site.ConvertCommand;
import org.qferry.cli.site.DoctorCommand;
import org.qferry.cli.site.SyncUsersCommand;
import org.qferry.cli.verify.VerifyCommand;
import org.qferry.cli.why.WhyCommand;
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
        Stream.concat(
                ControlCommands.all(console).stream(),
                Stream.of(
                    new WhyCommand(console),
                    new InspectCommand(console),
                    new TranslateCommand(console),
                    new DoctorCommand(console),
                    new ConvertCommand(console),
                    new RehearseCommand(console),
                    new VerifyCommand(console),
                    new SyncUsersCommand(console),
                    new AdoptionCommand(console),
                    new ExplainCommand(console)))
            .toList();
    String first = arguments.length == 0 ? "" : arguments[0];
    List<Object> named =
        all.stream()
            .filter(command -> command.getClass().getAnnotation(Command.class).name().equals(first))
            .toList();
    CommandLine commands = new CommandLine(new Qferry());
    (named.isEmpty() ? all : named).forEach(commands::addSubcommand);
    // Set here, since subcommands would inherit it from the annotation.
    commands
        .getCommandSpec()
        .usageMessage()
        .footer("", "qferry COMMAND --help says more. " + ManPages.MANUAL);
    return commands;
  }

  /** Returns the exit status. */
  public static int run(Console console, String... arguments) {
    return commands(console, arguments)
        .setOut(console.out())
        .setErr(console.err())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(Qferry::reportMisuse)
        .setExecutionExceptionHandler((fault, command, parsed) -> report(fault, console))
        .execute(asOptions(arguments));
  }

  /** {@code help translate} is {@code translate --help}. */
  private static String[] asOptions(String[] arguments) {
    return arguments.length > 0 && arguments[0].equals("help")
        ? Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help")).toArray(String[]::new)
        : arguments;
  }

  private static int reportMisuse(CommandLine.ParameterException fault, String[] arguments) {
    CommandLine command = fault.getCommandLine();
    if (arguments.length == 0) {
      command.usage(command.getErr());
    } else {
      command.getErr().println(Misuse.describe(fault));
    }
    return 2;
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
