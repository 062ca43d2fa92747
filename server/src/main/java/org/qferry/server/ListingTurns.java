package org.qferry.server;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets only a few listings work at once, since each holds the jobs that it shows. Accounts take
 * turns. A listing can stall on its reader or on Slurm, so one more is let in each second while
 * there is memory for it.
 */
final class ListingTurns {
  private static final long HEAP_FOR_EACH = 128L << 20;
  private static final long MOST_AT_ONCE = 8;
  private static final long STALL_MILLIS = 1000;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final Runtime runtime = Runtime.getRuntime();
  private final long atOnce =
      Math.max(2, Math.min(MOST_AT_ONCE, runtime.maxMemory() / HEAP_FOR_EACH));
  private final Map<Long, ReentrantLock> byUid = new ConcurrentHashMap<>();
  private final ReentrantLock line = new ReentrantLock(true);
  private int working;
  private long lastEnd = System.nanoTime();

  /** Call {@link #end} afterwards, unless this fails. */
  void begin(long uid) throws InterruptedException, IOException {
    long since = System.nanoTime();
    ReentrantLock own = byUid.computeIfAbsent(uid, unused -> new ReentrantLock(true));
    own.lockInterruptibly();
    try {
      line.lockInterruptibly();
      try {
        enter(since);
      } finally {
        line.unlock();
      }
    } finally {
      own.unlock();
    }
  }

  private synchronized void enter(long since) throws InterruptedException, IOException {
    while (working >= atOnce) {
      int before = working;
      wait(STALL_MILLIS);
      if (working == before && hasRoom()) {
        break;
      } else if (System.nanoTime() - Math.max(since, lastEnd) > PATIENCE.toNanos()) {
        throw new IOException("other listings hold the server's memory; try again");
      }
    }
    working++;
  }

  private boolean hasRoom() {
    if (!isHalfFree()) {
      runtime.gc();
    }
    return isHalfFree();
  }

  private boolean isHalfFree() {
    return runtime.totalMemory() - runtime.freeMemory() < runtime.maxMemory() / 2;
  }

  synchronized void end() {
    working--;
    lastEnd = System.nanoTime();
    notifyAll();
  }
}
