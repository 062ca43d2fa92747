package org.qferry.server;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Counts the commands in progress, so that the server knows when it is idle and when it may go. */
final class ActiveCalls {
  private int commands;
  private long lastEnded = System.nanoTime();
  private boolean closing;

  /** False if the server is on its way out. The launcher then sends the command to the next. */
  synchronized boolean begin() {
    if (!closing) {
      commands++;
    }
    return !closing;
  }

  synchronized void end() {
    commands--;
    lastEnded = System.nanoTime();
    notifyAll();
  }

  synchronized void close() {
    closing = true;
    notifyAll();
  }

  /**
   * Returns once closed, or closes once there has been no command and no job for {@code patience}.
   */
  synchronized void awaitIdle(Duration patience, BooleanSupplier hasJobs)
      throws InterruptedException {
    while (!closing) {
      if (commands > 0 || hasJobs.getAsBoolean()) {
        lastEnded = System.nanoTime();
      }
      long left = lastEnded + patience.toNanos() - System.nanoTime();
      if (left <= 0) {
        closing = true;
      } else {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    }
  }

  /** Gives commands in progress a moment to answer. Those that wait for jobs are left behind. */
  synchronized void awaitQuiet(Duration patience) throws InterruptedException {
    long giveUp = System.nanoTime() + patience.toNanos();
    while (commands > 0 && System.nanoTime() - giveUp < 0) {
      TimeUnit.NANOSECONDS.timedWait(this, giveUp - System.nanoTime());
    }
  }
}
