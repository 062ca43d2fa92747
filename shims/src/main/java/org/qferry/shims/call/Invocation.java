package org.qferry.shims.call;

import java.io.IOException;
import java.io.PrintStream;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.qferry.model.Bytes;
import org.qferry.model.Environment;
import org.qferry.model.request.Launch;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;

/**
 * One call of a command. Files are read and programs are run with the caller's own rights, from the
 * caller's own directory.
 */
public interface Invocation {
  /** The name that the command was called by. */
  String command();

  List<Bytes> arguments();

  Submitter submitter();

  Environment environment();

  PrintStream out();

  PrintStream err();

  boolean isTerminal(Channel channel);

  /** In the caller's time zone. */
  ZonedDateTime now();

  /** All of it, or one byte more than {@code limit}. Nothing is read unless this is called. */
  Bytes readStdin(int limit) throws IOException;

  /** All of it, or one byte more than {@code limit}. A failure's message is the system's own. */
  Bytes readFile(Bytes path, int limit) throws IOException;

  /**
   * The next line of stdin with its line end, or one byte more than {@code limit}. Empty at the
   * end.
   */
  Bytes readLine(int limit) throws IOException;

  boolean isDirectory(Bytes path);

  /** Runs a program, named by its full path, on the caller's streams. Returns its status. */
  int run(List<Bytes> arguments, Environment environment) throws IOException;

  /** As {@link #run}, but returns the program's stdout, or one byte more than {@code limit}. */
  Output readProgram(List<Bytes> arguments, Environment environment, int limit) throws IOException;

  /** What a program wrote to stdout, and how it ended. */
  record Output(int status, Bytes stdout) {}

  /**
   * Ties the caller's streams to an interactive job until it ends.
   *
   * @return the job's status; absent if the job was over before its script ran
   */
  OptionalInt attach(String attachmentPoint, Launch.Interaction how) throws IOException;

  /** Sends what has been printed so far, and says whether anyone is still there to read it. */
  boolean isListening();

  /** From here on, the command outlasts its server. It must honour {@link #resumedAt}. */
  void checkpoint(Checkpoint point);

  /** Present if the command began under another server, and is to go on from there. */
  Optional<Checkpoint> resumedAt();

  /** Present if the server is to take no job from this call. */
  Optional<String> whyNoJobs();

  /** The command has been given this job script, at this path or else on stdin. */
  default void noteScript(Optional<Bytes> path, Bytes text) {}

  /** The three standard streams. */
  enum Channel {
    STDIN,
    STDOUT,
    STDERR
  }

  default Account caller() {
    return submitter().account();
  }

  /** The arguments as text. */
  default List<String> words() {
    return arguments().stream().map(Bytes::text).toList();
  }
}
