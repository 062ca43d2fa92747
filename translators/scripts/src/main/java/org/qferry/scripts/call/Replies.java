package org.qferry.scripts.call;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.ShellFunction;
import org.qferry.scripts.text.Uncertain;

/** What a script does with the answers of its commands. */
public final class Replies {
  /** Filters that give a job's number, whether or not a server's name follows it. */
  private static final Pattern KEEPS_NUMBER =
      Pattern.compile(
          "cut -d ?\\. -f ?1|cut -f ?1 -d ?\\.|awk -F ?\\. \\{ ?print \\$1 ?}|sed (-e )?s/\\\\\\.\\.\\*\\$?//g?");

  private static final LinePattern NEEDS_BRACKETS = LinePattern.of("\\[\\\\?]|\\\\\\[|%\\[", "[");
  private static final LinePattern NEEDS_SERVER =
      LinePattern.of("\\$\\{\\w+##?\\*\\.}|=~.*\\\\\\.|\\$\\w+:[er]\\b", "#*.", "=~", ":e", ":r");

  private static final Set<String> KEEP_LINES = Set.of("tee", "head", "tail");
  private static final Set<String> MATCHERS = Set.of("expr", "case", "[[");

  /** By the offset of a command, the one that it is piped to. */
  private final Map<Integer, ShellCommand> readers = new HashMap<>();

  private final BitSet inValuesTakenApart = new BitSet();
  private final Script script;
  private final boolean needsServer;
  private final boolean needsBrackets;
  private final boolean readsGroups;

  public Replies(Script script) {
    this.script = script;
    ShellSyntax syntax = script.syntax();
    Set<String> takenApart = new HashSet<>();
    for (ShellCommand reader : syntax.commands()) {
      if (reader.input() instanceof ShellCommand.FromPipe pipe) {
        pipe.writers().forEach(writer -> readers.put(writer.start(), reader));
      }
      wordsTakenApartBy(script, reader)
          .flatMap(word -> script.unknowns().get(script.value(word)).stream())
          .flatMap(unknown -> unknown.variable().stream())
          .forEach(takenApart::add);
    }
    syntax.assignments().stream()
        .filter(assignment -> takenApart.contains(assignment.name()))
        .forEach(each -> inValuesTakenApart.set(each.range().start(), each.range().end()));
    this.needsServer = script.find(NEEDS_SERVER).findAny().isPresent();
    this.needsBrackets = script.find(NEEDS_BRACKETS).findAny().isPresent();
    this.readsGroups =
        syntax.commands().stream()
            .filter(ShellCommand::isCaptured)
            .anyMatch(
                command ->
                    syntax.functions().containsKey(command.name())
                        || Set.of("done", "fi", "esac", "}").contains(command.name()));
  }

  private static String text(Script script, ShellCommand command) {
    return command.words().stream().map(script::value).collect(joining(" "));
  }

  /** Those that it filters or matches in a way that may need the dot, or the server's name. */
  private static Stream<Token> wordsTakenApartBy(Script script, ShellCommand command) {
    Stream<Token> words = Stream.of();
    if (command.input() instanceof ShellCommand.FromHereString string) {
      words = Stream.of(string.text());
    } else if (command.input() instanceof ShellCommand.FromPipe pipe) {
      words =
          pipe.writers().stream()
              .filter(writer -> writer.name().equals("echo") && writer.arguments().size() == 1)
              .map(writer -> writer.arguments().get(0));
    } else if (MATCHERS.contains(command.name())
        && (!command.name().equals("[[") || text(script, command).contains("."))) {
      words = command.arguments().stream();
    }
    return words.filter(word -> !KEEPS_NUMBER.matcher(text(script, command)).matches());
  }

  /** Whether the answer of this call of qsub may be taken apart in a way that needs all of it. */
  public boolean needsWholeId(ShellCommand call, boolean mayBeArray) {
    ShellCommand filter = readers.get(call.start());
    while (filter != null && KEEP_LINES.contains(filter.name())) {
      filter = readers.get(filter.start());
    }
    return mayBeRead(call)
        && ((filter != null && !KEEPS_NUMBER.matcher(text(script, filter)).matches())
            || (filter == null && inValuesTakenApart.get(call.start()))
            || needsServer
            || (mayBeArray && needsBrackets));
  }

  /** By itself, or as part of a function or a loop whose output is read. */
  public boolean mayBeRead(ShellCommand call) {
    return call.isCaptured()
        || (call.block() != 0 && call.output() instanceof ShellCommand.Inherited && readsGroups);
  }

  /**
   * The words that make a call answer as it used to.
   *
   * @param suffix what follows the number in a PBS id
   */
  public static List<String> asBefore(OldCall call, Optional<String> suffix) throws Uncertain {
    Script script = call.function().map(SubmitFunction::script).orElse(call.script());
    ShellCommand command =
        call.function().map(SubmitFunction::command).or(call::command).orElseThrow();
    Uncertain.unless(
        !command.position().contains(Position.PROGRAM_ONLY),
        "its answer is read, and a function cannot stand there");
    return suffix.isPresent()
        ? List.of(script.use(ShellFunction.PRINT_PBS_ID), script.word(suffix.get()))
        : List.of(script.use(ShellFunction.PRINT_BSUB_REPLY));
  }
}
