package org.qferry.scripts.job;

/** How a variable of the old system gets its value under Slurm. */
sealed interface VariableMeaning {
  /** Another variable holds just the same. */
  record Same(String name) implements VariableMeaning {}

  /**
   * @param word in sh's syntax, of which only {@code $(command)} is not csh's too
   */
  record Value(String word) implements VariableMeaning {}

  /** It names a file that holds a command's output. */
  record Listing(String command) implements VariableMeaning {}

  /** It names a directory that lasts as long as the job. */
  record Scratch() implements VariableMeaning {}

  /**
   * @param mayBeInherited the job gets its submitter's variables, and that may be a job which has
   *     it
   */
  record Unset(boolean mayBeInherited) implements VariableMeaning {}

  /** The script runs both as an array and as a plain job. */
  record ByArray(VariableMeaning outside, VariableMeaning inside) implements VariableMeaning {}

  /** The submitter may give it. */
  record Given(VariableMeaning otherwise) implements VariableMeaning {}
}
