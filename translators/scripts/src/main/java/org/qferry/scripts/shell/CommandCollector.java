package org.qferry.scripts.shell;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.qferry.scripts.shell.ShellCommand.Input;
import org.qferry.scripts.shell.ShellCommand.Output;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/** Makes commands, assignments and functions of the words that {@link ShellScanner} finds. */
final class CommandCollector {
  static final ShellCommand.FromPipe UNKNOWN_INPUT = new ShellCommand.FromPipe(List.of(), false);

  /** The words of these three sets may stand before a command's name. */
  private static final Set<String> TESTS = Set.of("if", "elif", "while", "until", "!");

  private static final Set<String> RUNNERS = Set.of("time", "exec", "command", "nohup");
  private static final Set<String> OPENERS = Set.of("then", "else", "do", "{");

  private static final Set<String> CLOSERS = Set.of("}", "done", "fi", "esac");
  private static final int MOST_LAUNCHERS = 4;

  final Blocks blocks = new Blocks();
  final List<ShellCommand> commands = new ArrayList<>();
  final List<VariableAssignment> assignments = new ArrayList<>();
  final Map<String, FunctionBody> functions = new HashMap<>();
  final Map<Integer, Integer> launchers = new HashMap<>();
  int backticks;
  private final String raw;
  private final WordScanner words;

  CommandCollector(String raw, WordScanner words) {
    this.raw = raw;
    this.words = words;
  }

  private void define(Blocks.Definition function, int end, ShellCommand.FromPipe output) {
    int first = commands.size();
    while (first > 0 && commands.get(first - 1).start() > function.start()) {
      first--;
    }
    Range range = new Range(function.start(), end);
    functions.merge(
        function.function(),
        new FunctionBody(
            range,
            List.copyOf(commands.subList(first, commands.size())),
            output.startsWithFirst() ? output.writers() : List.of()),
        (one, other) -> new FunctionBody(range, List.of(), List.of()));
  }

  private static boolean runsItsArguments(ShellCommand receiver) {
    return receiver.arguments().isEmpty()
        && receiver.input() instanceof ShellCommand.Inherited
        && !receiver.isCaptured();
  }

  /** A simple command while its words are being gathered. */
  final class Pending {
    final List<Token> tokens = new ArrayList<>();
    final Set<Position> position = EnumSet.noneOf(Position.class);
    Input input = new ShellCommand.Inherited();
    Output output = new ShellCommand.Inherited();
    OptionalInt ownBlock = OptionalInt.empty();
    final CommandGroups groups;

    /** The group that it closes, and whose output it may redirect. */
    Optional<CommandGroups.Group> closed = Optional.empty();

    ShellCommand.FromPipe printers = UNKNOWN_INPUT;

    Pending(CommandGroups groups) {
      this.groups = groups;
    }

    int block() {
      return ownBlock.orElse(blocks.current());
    }

    void add(Token word) {
      if (tokens.size() == 1 && startsWith("function")) {
        blocks.define(word.range().in(raw), tokens.remove(0).range().start());
        return;
      } else if (!tokens.isEmpty()) {
        tokens.add(word);
        return;
      }
      String text = word.range().in(raw);
      if (text.equals("}") || text.equals("done")) {
        close(text.equals("}") ? '}' : CommandGroups.LOOP, word.range().start());
      }
      blocks.see(words.isCsh() && text.equals("while") ? "do" : text);
      if (text.equals("{") || text.equals("do")) {
        groups.open(text.equals("{") ? '}' : CommandGroups.LOOP, blocks.current());
      }
      Optional<VariableAssignment> assignment = VariableAssignment.ofWord(word, raw, block());
      if (assignment.isPresent()) {
        assignments.add(assignment.get());
      } else if (TESTS.contains(text)) {
        position.add(Position.TESTED);
      } else if (RUNNERS.contains(text) && !words.isAt(" -v ")) {
        position.add(Position.PROGRAM_ONLY);
      } else if (!OPENERS.contains(text)) {
        tokens.add(word);
      }
    }

    void close(char closer, int offset) {
      closed = groups.close(closer);
      Optional<Blocks.Definition> function = blocks.definition();
      if (function.isPresent()) {
        define(function.get(), offset, closed.map(groups::printersOf).orElse(UNKNOWN_INPUT));
        closed = Optional.empty();
      }
    }

    /** Takes off the first words if they only run the rest, and says whether they did. */
    private boolean unwrap() {
      Optional<FunctionBody.Receiver> runner =
          Optional.ofNullable(functions.get(tokens.get(0).range().in(raw)))
              .flatMap(function -> function.receiverOfArguments(raw))
              .filter(
                  only -> tokens.size() > 1 + only.shifted() && runsItsArguments(only.command()));
      if (runner.isPresent()) {
        position.addAll(runner.get().command().position());
        tokens.subList(0, 1 + runner.get().shifted()).clear();
        return true;
      }
      Optional<Launchers.Launch> launch = Launchers.of(tokens, raw);
      if (launch.isPresent()) {
        int start = tokens.get(0).range().start();
        boolean isOutermost = position.add(Position.PROGRAM_ONLY);
        if (tokens.get(0).range().in(raw).endsWith("xargs")) {
          position.add(Position.IN_XARGS);
          input = new ShellCommand.Inherited();
        } else if (isOutermost || launchers.containsKey(start)) {
          launchers.put(
              launch.get().command().get(0).range().start(), launchers.getOrDefault(start, start));
        }
        launch
            .get()
            .own()
            .forEach(
                word -> VariableAssignment.ofWord(word, raw, block()).ifPresent(assignments::add));
        tokens.clear();
        tokens.addAll(launch.get().command());
      }
      return launch.isPresent();
    }

    boolean startsWith(String name) {
      return !tokens.isEmpty() && tokens.get(0).range().in(raw).equals(name);
    }

    /**
     * @param otherwise where its output goes unless it is redirected
     */
    void end(Output otherwise) {
      boolean isRedirected =
          !(output instanceof ShellCommand.Inherited) || otherwise instanceof ShellCommand.ToPipe;
      Output to = output instanceof ShellCommand.Inherited ? otherwise : output;
      if (closed.isPresent() && isRedirected) {
        groups.redirect(closed.get(), to);
        printers = groups.printersOf(closed.get());
        // The closing brace itself adds nothing to a file.
        to =
            to instanceof ShellCommand.ToFile && printers.startsWithFirst()
                ? new ShellCommand.ToPipe()
                : to;
      } else {
        closed.ifPresent(groups::add);
      }
      if (tokens.isEmpty()) {
        // What later commands print goes there.
        if (to instanceof ShellCommand.ToFile file && position.contains(Position.PROGRAM_ONLY)) {
          commands.add(
              new ShellCommand("exec", List.of(file.name()), input, to, block(), position));
        }
        return;
      }
      if (backticks > 0) {
        position.add(Position.IN_BACKTICKS);
      }
      for (int depth = 0; depth < MOST_LAUNCHERS && unwrap(); ) {
        depth++;
      }
      String path = tokens.get(0).literal().orElse("");
      ShellCommand command =
          new ShellCommand(
              path.substring(path.lastIndexOf('/') + 1),
              List.copyOf(tokens),
              input,
              to,
              block(),
              position);
      commands.add(command);
      VariableAssignment.ofCommand(command, raw).forEach(assignments::add);

      if (!isRedirected) {
        groups.addLatest();
      } else if (!CLOSERS.contains(command.name())) {
        printers = new ShellCommand.FromPipe(List.of(command), true);
      }
    }
  }
}
