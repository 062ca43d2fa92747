package org.qferry.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.qferry.model.diagnostic.Failures;

/**
 * Has a shared server on Slurm run {@code qferry write-logs} again and again. That goes through a
 * launcher, as any call does, since only a launcher reads a user's files with the user's rights.
 */
final class LogTimer {
  private static final System.Logger LOG = System.getLogger(LogTimer.class.getName());

  /** A home on a file server that is down would hold it for ever. */
  private static final Duration LONGEST_TURN = Duration.ofMinutes(30);

  private final Installation installation;
  private final Home home;
  private volatile Duration pause = Duration.ofSeconds(10);

  LogTimer(Installation installation, Home home) {
    this.installation = installation;
    this.home = home;
  }

  void setPause(Duration pause) {
    this.pause = pause;
  }

  /**
   * @param isReplaced whether the package is no longer the server's, so that a call would stop it
   */
  void start(BooleanSupplier isReplaced) {
    Thread thread = new Thread(() -> repeat(isReplaced), "logs");
    thread.setDaemon(true);
    thread.start();
  }

  private void repeat(BooleanSupplier isReplaced) {
    String lastFailure = "";
    try {
      while (true) {
        String failure =
            isReplaced.getAsBoolean()
                ? "qferry has been upgraded, and the server must be restarted"
                : turn();
        if (!failure.equals(lastFailure)) {
          LOG.log(
              failure.isEmpty() ? System.Logger.Level.INFO : System.Logger.Level.WARNING,
              failure.isEmpty()
                  ? "the accounting logs have caught up"
                  : "the accounting logs fall behind: " + failure);
        }
        lastFailure = failure;
        Thread.sleep(pause.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns what went wrong, if anything did. */
  private String turn() throws InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(installation.launcher().toString(), "--no-start", "qferry", "write-logs")
            .directory(home.directory().toFile())
            .redirectErrorStream(true);
    builder
        .environment()
        .putAll(Map.of("QFERRY_HOME", home.directory().toString(), "QFERRY_RETRY_SECONDS", "0"));
    try {
      Process launcher = builder.start();
      launcher.getOutputStream().close();
      try (InputStream output = launcher.getInputStream()) {
        if (!launcher.waitFor(LONGEST_TURN.toSeconds(), TimeUnit.SECONDS)) {
          launcher.destroyForcibly();
          return "Slurm or a user's home has not answered in "
              + LONGEST_TURN.toMinutes()
              + " minutes";
        }
        return launcher.exitValue() == 0 ? "" : new String(output.readAllBytes(), UTF_8).strip();
      }
    } catch (IOException e) {
      return Failures.describe(e);
    }
  }
}
