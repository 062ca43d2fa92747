package org.qferry.cli.control;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.cli.console.Console;
import org.qferry.cli.console.Misuse;
import org.qferry.model.Bytes;
import org.qferry.server.Server;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import picocli.CommandLine;

/** This package's subcommands. */
public final class ControlCommands {
  private ControlCommands() {}

  /** In the order that {@code --help} lists them. */
  public static List<Object> all(Console console) {
    return List.of(
        new RunCommand(),
        new EnvCommand(console),
        new ActivateCommand(console),
        new DeactivateCommand(console),
        new StartCommand(console),
        new ServeCommand(console),
        new StatusCommand(),
        new StopCommand(),
        new CarryCommand(),
        new WriteLogsCommand());
  }

  /** Runs a subcommand that {@code bin/qferry} has passed to the server. */
  static int runInServer(Invocation call, Server server)
      throws IOException, InterruptedException, Complaint {
    CommandLine commands = new CommandLine(CommandLine.Model.CommandSpec.create().name("qferry"));
    Stream.of(
            new RunCommand(),
            new CarryCommand(),
            new StartedCommand(),
            new StatusCommand(),
            new StopCommand(),
            new UsageCommand(),
            new WhyJobCommand(),
            new WhyScriptCommand(),
            new WriteLogsCommand())
        .forEach(commands::addSubcommand);
    try {
      // Raw, so that a script's name and arguments keep every byte.
      String[] words = call.arguments().stream().map(Bytes::raw).toArray(String[]::new);
      CommandLine.ParseResult parsed =
          commands
              .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
              .setExpandAtFiles(false)
              // What follows a script is its own.
              .setStopAtPositional(words.length == 0 || !words[0].equals("carry"))
              .setCaseInsensitiveEnumValuesAllowed(true)
              .parseArgs(words);
      if (!parsed.hasSubcommand()) {
        throw new Complaint(2, "qferry: no command given");
      }
      return parsed
          .subcommand()
          .commandSpec()
          .commandLine()
          .<InServer>getCommand()
          .run(call, server);
    } catch (CommandLine.ParameterException e) {
      throw new Complaint(2, Bytes.ofRaw(Misuse.describe(e)).text());
    }
  }
}
