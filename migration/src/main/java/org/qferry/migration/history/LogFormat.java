package org.qferry.migration.history;

import java.util.Optional;
import org.qferry.grammars.SyntaxException;

/** Reads the lines of one file, in order. */
interface LogFormat {
  /** Absent for a record that is not a job's end. */
  Optional<LoggedJob> read(String line) throws SyntaxException;

  /** A whole number, from a part of a line. */
  static long number(String line, int from, int to, String what) throws SyntaxException {
    try {
      return Long.parseLong(line, from, to, 10);
    } catch (NumberFormatException notOne) {
      throw new SyntaxException(what + " is not a whole number", from, to);
    }
  }
}
