package org.qferry.scripts.call;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.ShellFunction;
import org.qferry.scripts.text.Uncertain;

/** What a script does with the answers of its commands. */
public final class Replies {
  /** Filters that give a job's number, whether or not a server's name follows it. */
  private static final Pattern KEEPS_NUMBER =
      Pattern.compile(
          "cut -d ?\\. -f ?1|cut -f ?1 -d ?\\.|awk -F ?\\. \\{ ?print \\$1 ?}|sed (-e )?s/\\\\\\.\\.\\*\\$?//g?|tee .*|(head|tail) .*");

  private static final LinePattern NEEDS_BRACKETS = LinePattern.of("\\[\\\\?]|\\\\\\[|%\\[", "[");
  private static final LinePattern NEEDS_SERVER =
      LinePattern.of("\\$\\{\\w+##?\\*\\.}|=~.*\\\\\\.|\\$\\w+:[er]\\b", "#*.", "=~", ":e", ":r");

  /** By the offset of a command, the one that it is piped to. */
  private final Map<Integer, String> filters = new HashMap<>();

  private final boolean needsServer;
  private final boolean needsBrackets;
  private final boolean readsGroups;

  public Replies(Script script) {
    ShellSyntax syntax = script.syntax();
    for (ShellCommand reader : syntax.commands()) {
      if (reader.input() instanceof ShellCommand.FromPipe pipe) {
        pipe.writers()
            .forEach(
                writer ->
                    filters.put(
                        writer.start(),
                        reader.words().stream().map(script::value).collect(joining(" "))));
      }
    }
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

  /** Whether the answer of this call of qsub may be taken apart in a way that needs all of it. */
  public boolean needsWholeId(ShellCommand call, boolean mayBeArray) {
    String filter = filters.get(call.start());
    return mayBeRead(call)
        && ((filter != null && !KEEPS_NUMBER.matcher(filter).matches())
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
    Uncertain.unless(
        !call.command().orElseThrow().position().contains(Position.PROGRAM_ONLY),
        "its answer is read, and a function cannot stand there");
    return suffix.isPresent()
        ? List.of(call.script().use(ShellFunction.PRINT_PBS_ID), call.script().word(suffix.get()))
        : List.of(call.script().use(ShellFunction.PRINT_BSUB_REPLY));
  }
}
