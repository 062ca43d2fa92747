package org.qferry.migration.verify.live;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.qferry.model.Environment;
import org.qferry.slurm.command.LocalCaller;

/**
 * Shell commands that are run however this process ends, SIGKILL included. They wait in a session
 * of their own, out of the terminal's reach, for their input to close.
 */
public final class Cleanup implements Closeable {
  /** With no line, this process was killed, and a command that it started may yet be at work. */
  private static final String WAITING = "trap '' HUP INT TERM; read -r _ || sleep 2; ";

  private final Process shell;
  private boolean begun;

  /** Work that must not overlap the cleaning, or follow it. */
  public interface Step<T> {
    T take() throws IOException;
  }

  /**
   * @param arguments the script's {@code $1} and on
   */
  public Cleanup(Environment variables, String script, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("setsid", "-w", "sh", "-c", WAITING + script, "sh"));
    command.addAll(List.of(arguments));
    shell =
        LocalCaller.builder(command, variables)
            .directory(new File("/"))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  public synchronized <T> T before(Step<T> step) throws IOException {
    if (begun) {
      throw new IOException("interrupted");
    }
    return step.take();
  }

  @Override
  public synchronized void close() {
    if (!begun) {
      begun = true;
      try (OutputStream input = shell.getOutputStream()) {
        input.write('\n');
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      shell.onExit().join();
    }
  }
}
