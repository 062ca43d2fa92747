package org.qferry.scripts.shell;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.scripts.shell.ShellCommand.Output;

/**
 * Follows the output of a loop, or of a group in braces or parentheses, back to the commands that
 * print it.
 */
final class CommandGroups {
  private static final Set<String> PRINT_NOTHING =
      Set.of("for", "done", "fi", "}", "[", "[[", "test", ":", "true", "local", "read", "shift");

  private final List<ShellCommand> commands;
  private final Deque<Group> open = new ArrayDeque<>();

  /**
   * @param block of the commands that run whenever the group does
   * @param printers the places in the script's commands of those whose output is the group's
   */
  record Group(char closer, int block, List<Integer> printers) {}

  /** Stands for the done that closes a loop. */
  static final char LOOP = 0;

  /** Stands for the parenthesis that closes a function. */
  static final char SUBSHELL_FUNCTION = 1;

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
    return awaits(closer) ? Optional.of(open.pop()) : Optional.empty();
  }

  boolean awaits(char closer) {
    return !open.isEmpty() && open.element().closer() == closer;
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

  ShellCommand.FromPipe printersOf(Group group) {
    List<ShellCommand> printers = group.printers().stream().map(commands::get).toList();
    return new ShellCommand.FromPipe(
        printers,
        group.closer() != LOOP && !printers.isEmpty() && printers.get(0).block() == group.block());
  }

  void redirect(Group group, Output output) {
    Output next = printersOf(group).startsWithFirst() ? output : appending(output);
    for (int at : group.printers()) {
      ShellCommand old = commands.get(at);
      commands.set(
          at,
          new ShellCommand(
              old.name(), old.words(), old.input(), next, old.block(), old.position()));
      next = appending(output);
    }
  }

  private static Output appending(Output output) {
    return output instanceof ShellCommand.ToFile file
        ? new ShellCommand.ToFile(file.name(), true)
        : output;
  }
}
