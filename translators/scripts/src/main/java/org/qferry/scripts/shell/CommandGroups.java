package org.qferry.scripts.shell;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.scripts.shell.ShellCommand.Output;

/** Follows the output of a group in braces or parentheses back to the commands that print it. */
final class CommandGroups {
  private static final Set<String> PRINT_NOTHING =
      Set.of("for", "done", "fi", "}", "[", "[[", "test", ":", "true");

  private final List<ShellCommand> commands;
  private final Deque<Group> open = new ArrayDeque<>();

  /**
   * @param block of the commands that run whenever the group does
   * @param printers the places in the script's commands of those whose output is the group's
   */
  record Group(char closer, int block, List<Integer> printers) {}

  /**
   * @param commands the script's, which are replaced as their output becomes known
   */
  CommandGroups(List<ShellCommand> commands) {
    this.commands = commands;
  }

  void open(char closer, int block) {
    open.push(new Group(closer, block, new ArrayList<>()));
  }

  /** Absent for a bracket that closes none, such as that of a case's pattern. */
  Optional<Group> close(char closer) {
    return !open.isEmpty() && open.element().closer() == closer
        ? Optional.of(open.pop())
        : Optional.empty();
  }

  /** The latest command's output is not redirected. */
  void addLatest() {
    if (!open.isEmpty() && !PRINT_NOTHING.contains(commands.get(commands.size() - 1).name())) {
      open.element().printers().add(commands.size() - 1);
    }
  }

  /** Nor is this group's. */
  void add(Group inner) {
    if (!open.isEmpty()) {
      open.element().printers().addAll(inner.printers());
    }
  }

  /** Returns the group's printers; none if it is not known which of them prints first. */
  List<ShellCommand> redirect(Group group, Output output) {
    boolean isFirstKnown =
        !group.printers().isEmpty()
            && commands.get(group.printers().get(0)).block() == group.block();
    Output next = isFirstKnown ? output : appending(output);
    for (int at : group.printers()) {
      ShellCommand old = commands.get(at);
      commands.set(
          at,
          new ShellCommand(
              old.name(), old.words(), old.input(), next, old.block(), old.position()));
      next = appending(output);
    }
    return isFirstKnown ? group.printers().stream().map(commands::get).toList() : List.of();
  }

  private static Output appending(Output output) {
    return output instanceof ShellCommand.ToFile file
        ? new ShellCommand.ToFile(file.name(), true)
        : output;
  }
}
