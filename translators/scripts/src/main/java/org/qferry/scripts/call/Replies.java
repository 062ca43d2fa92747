package org.qferry.scripts.call;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.ShellFunction;
import org.qferry.scripts.text.Uncertain;

/** What a pipeline does with the answers of its submit commands. */
public final class Replies {
  /** Filters that give a job's number, whether or not a server's name follows it. */
  private static final Pattern KEEPS_NUMBER =
      Pattern.compile(
          "cut -d ?\\. -f ?1|cut -f ?1 -d ?\\.|awk -F ?\\. \\{ ?print \\$1 ?}|sed (-e )?s/\\\\\\.\\.\\*\\$?//g?|tee .*|(head|tail) .*");

  private static final Pattern NEEDS_BRACKETS = Pattern.compile("\\[\\\\?]|\\\\\\[|%\\[");
  private static final Pattern NEEDS_SERVER =
      Pattern.compile("\\$\\{\\w+##?\\*\\.}|=~.*\\\\\\.|\\$\\w+:[er]\\b");

  private Replies() {}

  /** Whether the answer of this call of qsub may be taken apart in a way that needs all of it. */
  public static boolean needsWholeId(OldCall call, boolean mayBeArray) {
    Script script = call.script();
    ShellCommand command = call.command().orElseThrow();
    Optional<String> filter =
        script.syntax().commands().stream()
            .filter(
                reader ->
                    reader.input() instanceof ShellCommand.FromPipe pipe
                        && pipe.writer().equals(Optional.of(command)))
            .map(reader -> reader.words().stream().map(script::value).collect(joining(" ")))
            .findFirst();
    return command.isCaptured()
        && (filter.filter(KEEPS_NUMBER.asMatchPredicate().negate()).isPresent()
            || script.find(NEEDS_SERVER).findAny().isPresent()
            || (mayBeArray && script.find(NEEDS_BRACKETS).findAny().isPresent()));
  }

  /** By itself, or as part of a function or a loop whose output is read. */
  public static boolean mayBeRead(OldCall call) {
    ShellCommand command = call.command().orElseThrow();
    ShellSyntax syntax = call.script().syntax();
    return command.isCaptured()
        || (command.block() != 0
            && command.output() instanceof ShellCommand.Inherited
            && syntax.commands().stream()
                .filter(ShellCommand::isCaptured)
                .anyMatch(
                    other ->
                        syntax.functions().containsKey(other.name())
                            || other.name().matches("done|fi|esac|}")));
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
