package org.qferry.engine.slurm.command;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.user.Account;

/**
 * Whoever called a command, for as long as it runs. All is done with that process's rights; root
 * touches an owner's files with the owner's.
 */
public interface Caller {
  Account account();

  Environment environment();

  /** Prints on the caller's stdout. */
  void show(Bytes text);

  /**
   * Runs a program, named by its full path, away from the caller's streams.
   *
   * @param input with no NUL
   * @param limit when it is up, the program is ended by SIGALRM
   */
  Result run(List<Bytes> arguments, Environment environment, Bytes input, Duration limit)
      throws IOException;

  /** The plain files in a directory; none if it is missing. */
  List<Listed> list(Account owner, String directory) throws IOException;

  /** One answer for each part; an empty one if the file is missing. */
  List<Bytes> read(Account owner, List<Part> parts) throws IOException;

  /** Makes the file and its directories if need be, for the owner alone. */
  void append(Account owner, String path, Bytes text) throws IOException;

  /** A reader sees the old text or the new. */
  void replace(Account owner, String path, Bytes text) throws IOException;

  /** Files and empty directories, as far as that can be done. */
  void remove(Account owner, List<String> paths) throws IOException;

  /** How a program ended, as {@code $?} has it, and what it printed. */
  record Result(int status, String stdout, String stderr) {}

  record Listed(String name, long size) {}

  /** At most {@code limit} bytes of a file. */
  record Part(String path, long offset, int limit) {}
}
