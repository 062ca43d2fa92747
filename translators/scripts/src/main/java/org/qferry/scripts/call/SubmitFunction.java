package org.qferry.scripts.call;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.qferry.dialects.Profiles;
import org.qferry.scripts.commands.Counterparts;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;

/**
 * A function that passes its arguments on to qsub or bsub, as in {@code submit() { qsub -q long
 * "$@"; }}. Each use of it is a call, and it holds some of their options as a variable may.
 *
 * @param script the one that defines it
 * @param shifted how many of its arguments are its own
 */
public record SubmitFunction(String name, Script script, ShellCommand command, int shifted) {
  /** The one that a command uses. */
  static Optional<SubmitFunction> usedBy(ShellCommand use, Script user, TracedValues values) {
    return values.definerOf(use.name(), user).flatMap(definer -> named(use.name(), definer));
  }

  /** Whether a command is the one to which such a function passes its arguments. */
  static boolean receivesArguments(ShellCommand command, Script script) {
    return Optional.of(command)
        .filter(any -> command.lastWord().range().in(script.raw()).contains("@"))
        .flatMap(any -> script.syntax().functionAt(command.start()))
        .flatMap(name -> named(name, script))
        .filter(function -> function.command.equals(command))
        .isPresent();
  }

  private static Optional<SubmitFunction> named(String name, Script definer) {
    return requireNonNull(definer.syntax().functions().get(name))
        .receiverOfArguments(definer.raw())
        .filter(receiver -> Profiles.submittedBy(receiver.command().name()).isPresent())
        .filter(receiver -> receiver.command().input() instanceof ShellCommand.Inherited)
        .filter(any -> !Counterparts.BY_NAME.containsKey(name))
        .map(receiver -> new SubmitFunction(name, definer, receiver.command(), receiver.shifted()));
  }

  /** The command's words before {@code "$@"}. */
  public List<Token> ownWords() {
    return command.words().subList(0, command.words().size() - 1);
  }

  /** Of those words. */
  public Range range() {
    return new Range(command.start(), ownWords().get(ownWords().size() - 1).range().end());
  }
}
