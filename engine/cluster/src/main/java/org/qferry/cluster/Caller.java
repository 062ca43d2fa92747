package org.qferry.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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

  /** When its command reached the server, by {@link System#nanoTime}. It may have waited since. */
  default long calledAt() {
    return System.nanoTime();
  }

  /** Prints on the caller's stdout. */
  void show(Bytes text);

  /** Prints on the caller's stderr. */
  void warn(String text);

  /**
   * Runs a program, named by its full path, away from the caller's streams.
   *
   * @param input with no NUL
   * @param limit when it is up, the program is ended by SIGALRM
   */
  Result run(List<Bytes> arguments, Environment environment, Bytes input, Duration limit)
      throws IOException;

  /**
   * As {@link #run}, but it may return sooner. Each is awaited once, before the next is started.
   */
  default Running start(List<Bytes> arguments, Environment environment, Bytes input, Duration limit)
      throws IOException {
    Result result = run(arguments, environment, input, limit);
    return () -> result;
  }

  /** A program that has been started. */
  interface Running {
    Result await() throws IOException;
  }

  /**
   * Runs one of the system's programs with the rights of an owner, who is the caller unless that is
   * root.
   */
  default Result runAs(Account owner, List<Bytes> arguments, Duration limit) throws IOException {
    Stream<String> becoming =
        owner.uid() == account().uid() ? Stream.of() : becoming(owner).stream();
    return run(
        Stream.concat(
                Stream.concat(Stream.of("/usr/bin/env"), becoming).map(Bytes::of),
                arguments.stream())
            .toList(),
        Environment.of(Map.of("PATH", "/usr/bin:/bin", "LC_ALL", "C")),
        Bytes.EMPTY,
        limit);
  }

  /**
   * For root: a caller whose programs have only this account's rights from their first instruction
   * on, so that they can be given its variables.
   */
  default Caller as(Account owner) throws IOException {
    throw new IOException("only a command's own process can act for another account");
  }

  /** The words with which root runs the command that follows as another account. */
  static List<String> becoming(Account owner) {
    return List.of(
        "/usr/bin/setpriv",
        "--reuid=" + owner.uid(),
        "--regid=" + owner.gid(),
        "--init-groups",
        "--");
  }

  /** The plain files in a directory; none if it is missing. */
  List<Listed> list(Account owner, String directory) throws IOException;

  /** One answer for each part; an empty one if the file is missing. */
  List<Bytes> read(Account owner, List<Part> parts) throws IOException;

  /** Makes the file and its directories if need be, for the owner alone. */
  void append(Account owner, String path, Bytes text) throws IOException;

  /** A reader sees the old text or the new. */
  void replace(Account owner, String path, Bytes text) throws IOException;

  /** Files and empty directories, as far as that can be done. */
  void remove(Account owner, List<Bytes> paths) throws IOException;

  /** How a program ended, as {@code $?} has it, and what it printed. */
  record Result(int status, String stdout, String stderr) {
    /** The status of one whose time was up. */
    public static final int OUT_OF_TIME = 128 + 14;
  }

  record Listed(String name, long size) {}

  /** At most {@code limit} bytes of a file. */
  record Part(Bytes path, long offset, int limit) {}
}
