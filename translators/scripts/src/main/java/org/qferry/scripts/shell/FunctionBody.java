package org.qferry.scripts.shell;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellSyntax.Range;

/**
 * A function that a script defines.
 *
 * @param range from its name to its closing brace
 * @param commands none if it is defined twice
 * @param printers the commands whose output is the function's; none if it is not known which of
 *     them prints first
 */
public record FunctionBody(Range range, List<ShellCommand> commands, List<ShellCommand> printers) {
  private static final Pattern ARGUMENTS =
      Pattern.compile("\\$\\{?[@*#1-9]|\\b(shift|getopts)\\b|\\bfor \\w+(;| do|\n)");
  private static final Pattern PRINTS_OR_ENDS =
      Pattern.compile("echo|printf|logger|date|tee|exit|return|local|shift|\\[\\[?|test|fi|}");

  /**
   * The one command that ends in {@code "$@"}, if all else that the function does with its
   * arguments is to show them.
   */
  public Optional<ShellCommand> receiverOfArguments(String raw) {
    List<ShellCommand> receivers =
        commands.stream()
            .filter(command -> !command.isMessage())
            .filter(command -> command.lastWord().range().in(raw).matches("\"\\$(@|\\{@})\""))
            .toList();
    BitSet known = new BitSet();
    receivers.forEach(command -> known.set(command.lastWord().range().start(), command.end()));
    commands.stream()
        .filter(ShellCommand::isMessage)
        .forEach(command -> known.set(command.start(), command.end()));
    boolean isAll =
        ARGUMENTS
            .matcher(raw)
            .region(range.start(), range.end())
            .results()
            .allMatch(use -> known.get(use.start()) && use.group().matches(".*[@*]"));
    return receivers.stream().findFirst().filter(only -> receivers.size() == 1 && isAll);
  }

  /** Whether it is one such as log or die, which runs nothing that it is given. */
  public boolean onlyPrints() {
    return !commands.isEmpty()
        && commands.stream().allMatch(command -> PRINTS_OR_ENDS.matcher(command.name()).matches());
  }
}
