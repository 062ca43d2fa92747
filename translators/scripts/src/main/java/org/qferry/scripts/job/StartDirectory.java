package org.qferry.scripts.job;

import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;

/** Whether it matters to a script where it starts. */
final class StartDirectory {
  private static final Pattern ABSOLUTE =
      Pattern.compile("\"?(/|~|\\$\\{?(PBS_O_WORKDIR|PBS_O_HOME|HOME|TMPDIR)\\b(?!:?-))");
  private static final Set<String> HARMLESS =
      Set.of(
          "set",
          "module",
          "export",
          "setenv",
          "ulimit",
          "limit",
          "umask",
          "echo",
          "date",
          "hostname",
          "sleep");

  private StartDirectory() {}

  /**
   * Whether the script goes to a directory of its own choice before it can see or touch any other.
   */
  static boolean isChosenBy(Script script) {
    for (ShellCommand command : script.syntax().commands()) {
      if (command.name().equals("cd")) {
        return command.block() == 0
            && !script.raw().substring(0, command.start()).matches("(?s).*(PWD|\\$\\{?cwd).*")
            && (command.arguments().isEmpty()
                || ABSOLUTE
                    .matcher(command.arguments().get(0).range().in(script.raw()))
                    .lookingAt());
      } else if (!HARMLESS.contains(command.name())
          || command.output() instanceof ShellCommand.ToFile
          || command.words().stream().anyMatch(Token::patterned)) {
        return false;
      }
    }
    return false;
  }
}
