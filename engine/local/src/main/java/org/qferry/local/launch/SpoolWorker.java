package org.qferry.local.launch;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.qferry.model.diagnostic.Failures;

/** The one thread that works on spools. What is asked {@link #soon} is done in the order asked. */
@SuppressWarnings("FutureReturnValueIgnored") // failures are logged, and nothing is cancelled
final class SpoolWorker implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(SpoolWorker.class.getName());
  private static final Duration BEFORE_TRYING_AGAIN = Duration.ofSeconds(1);

  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, Supervisors.DAEMONS, new ThreadPoolExecutor.DiscardPolicy());

  interface Task {
    void run() throws IOException;
  }

  SpoolWorker() {
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /** Java has no type for ENOSPC or EDQUOT. The server's locale is fixed, and so are the words. */
  static boolean isLackOfRoom(IOException failure) {
    String cause = Failures.cause(failure);
    return cause.contains("No space left on device") || cause.contains("Disk quota exceeded");
  }

  void soon(Runnable work) {
    thread.execute(logged(work));
  }

  void later(Runnable work) {
    thread.schedule(logged(work), BEFORE_TRYING_AGAIN.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Does it now, on this thread, and again for as long as the disk has no room for it. */
  void insist(String what, Task task) {
    try {
      task.run();
    } catch (NoSuchFileException noSpool) {
      // The job is over, or will be started as it then stands.
    } catch (IOException e) {
      if (isLackOfRoom(e)) {
        later(() -> insist(what, task));
      } else {
        LOG.log(Level.WARNING, "cannot " + what + ": " + Failures.describe(e));
      }
    }
  }

  private static Runnable logged(Runnable work) {
    return () -> {
      try {
        work.run();
      } catch (RuntimeException e) {
        LOG.log(Level.ERROR, Failures.describe(e), e);
      }
    };
  }

  @Override
  public void close() {
    thread.shutdown();
    try {
      if (!thread.awaitTermination(10, TimeUnit.SECONDS)) {
        LOG.log(Level.WARNING, "some jobs were still being started; the next server takes them up");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
