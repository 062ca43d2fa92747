package org.qferry.scripts.shell;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
      Pattern.compile("\\$\\{?(?:[@*#]|([1-9]))|\\b(shift|getopts)\\b|\\bfor \\w+(;| do|\n)");
  private static final Pattern PRINTS_OR_ENDS =
      Pattern.compile("echo|printf|logger|date|tee|exit|return|local|shift|\\[\\[?|test|fi|}");

  /**
   * @param command ends in {@code "$@"}
   * @param shifted how many arguments the function has taken for itself by then
   */
  public record Receiver(ShellCommand command, int shifted) {}

  /** Absent unless all else that the function does with those arguments is to show them. */
  public Optional<Receiver> receiverOfArguments(String raw) {
    List<ShellCommand> receivers =
        commands.stream()
            .filter(command -> !command.isMessage())
            .filter(command -> command.lastWord().range().in(raw).matches("\"\\$(@|\\{@})\""))
            .toList();
    if (receivers.size() != 1) {
      return Optional.empty();
    }
    ShellCommand receiver = receivers.get(0);
    int shifted = shiftedBefore(receiver.start());
    BitSet known = new BitSet();
    known.set(receiver.lastWord().range().start(), receiver.end());
    Stream.concat(commands.stream().filter(ShellCommand::isMessage), shiftsBefore(receiver.start()))
        .forEach(command -> known.set(command.start(), command.end()));
    boolean isAll =
        ARGUMENTS
            .matcher(raw)
            .region(range.start(), range.end())
            .results()
            .allMatch(
                use ->
                    use.group(1) == null
                        ? known.get(use.start()) && !use.group().contains("#")
                        : Integer.parseInt(use.group(1)) + shiftedBefore(use.start()) <= shifted);
    return Optional.of(new Receiver(receiver, shifted)).filter(any -> isAll);
  }

  /** Those that are sure to run, and once. The body's own block has the lowest number. */
  private Stream<ShellCommand> shiftsBefore(int offset) {
    int body = commands.stream().mapToInt(ShellCommand::block).min().orElse(0);
    return commands.stream()
        .filter(command -> command.name().equals("shift") && command.start() < offset)
        .filter(shift -> shift.block() == body && countOf(shift).matches("[1-9]"));
  }

  private int shiftedBefore(int offset) {
    return shiftsBefore(offset).mapToInt(shift -> Integer.parseInt(countOf(shift))).sum();
  }

  private static String countOf(ShellCommand shift) {
    return shift.arguments().isEmpty() ? "1" : shift.lastWord().literal().orElse("");
  }

  /** Whether it is one such as log or die, which runs nothing that it is given. */
  public boolean onlyPrints() {
    return !commands.isEmpty()
        && commands.stream().allMatch(command -> PRINTS_OR_ENDS.matcher(command.name()).matches());
  }
}
