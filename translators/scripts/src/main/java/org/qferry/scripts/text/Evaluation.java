package org.qferry.scripts.text;

import java.util.List;
import org.qferry.scripts.shell.ShellCommand;

/**
 * How a script runs some text of its own as commands.
 *
 * @param runners the commands that do so, and whose output is the text's
 */
public record Evaluation(Kind kind, List<ShellCommand> runners) {
  /** Who reads the text. */
  public enum Kind {
    /** The same shell, as with eval. */
    EVAL,
    /** The same shell, when it fills an array that is run later. */
    ARRAY,
    /** The same shell, which only splits it at blanks, as with {@code $command}. */
    SPLIT,
    /** Another shell. */
    SHELL,
    /** Another shell, which may get its first line any number of times. */
    SHELL_IN_PARTS,
    /** A user, who is told to type it. */
    SHOWN;

    boolean isOfSameShell() {
      return this == EVAL || this == ARRAY || this == SPLIT;
    }
  }
}
