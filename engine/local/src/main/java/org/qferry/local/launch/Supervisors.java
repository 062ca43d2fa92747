package org.qferry.local.launch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteException;
import org.apache.commons.exec.ExecuteResultHandler;
import org.apache.commons.exec.ExecuteStreamHandler;
import org.qferry.model.quantity.Signal;

/** Runs {@code qferry-supervisor}. */
final class Supervisors {
  static final ThreadFactory DAEMONS =
      work -> {
        Thread thread = new Thread(null, work, "job-runner", 512 * 1024);
        thread.setDaemon(true);
        return thread;
      };

  private Supervisors() {}

  /**
   * How a supervisor went.
   *
   * @param killed by someone, rather than by a fault of its own
   */
  record Exit(boolean killed, String words) {}

  static void run(LaunchSetup setup, Spool spool, Consumer<Exit> onExit) throws IOException {
    CommandLine command =
        new CommandLine(setup.supervisor()).addArgument(spool.directory().toString(), false);
    DefaultExecutor.builder()
        .setThreadFactory(DAEMONS)
        .setExecuteStreamHandler(new NoStreams())
        .setWorkingDirectory(setup.home())
        .get()
        .execute(
            command,
            setup.serverEnvironment(),
            new ExecuteResultHandler() {
              @Override
              public void onProcessComplete(int status) {
                onExit.accept(new Exit(false, "its supervisor left no status"));
              }

              @Override
              public void onProcessFailed(ExecuteException failure) {
                int signal = failure.getExitValue() - 128;
                onExit.accept(
                    new Exit(
                        signal == Signal.KILL.number() || signal == Signal.TERM.number(),
                        "its supervisor failed: " + failure.getMessage()));
              }
            });
  }

  /** A supervisor uses none of its pipes, and a thread to pump each would be three more a job. */
  private static final class NoStreams implements ExecuteStreamHandler {
    @Override
    public void setProcessInputStream(OutputStream stream) throws IOException {
      stream.close();
    }

    @Override
    public void setProcessOutputStream(InputStream stream) throws IOException {
      stream.close();
    }

    @Override
    public void setProcessErrorStream(InputStream stream) throws IOException {
      stream.close();
    }

    @Override
    public void start() {}

    @Override
    public void stop() {}
  }
}
