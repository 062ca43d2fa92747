package org.qferry.server.protocol;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Shares the server's connections, memory and processors out by account. Whoever stalls or floods
 * uses up their own limit, and nobody else's.
 */
public final class PerUserLimits {
  /** A command that waits for a job keeps its connection, and workflow tools run many. */
  private static final int MOST_CONNECTIONS = 2000;

  private static final int MOST_AT_WORK = 32;

  /** Decoding a script and storing it makes several copies. */
  private static final int COPIES_OF_A_BYTE = 6;

  /** So much is never denied for what other accounts hold: a call with a large environment. */
  private static final int SMALL_KILOBYTES = 256;

  private final Sizes sizes;
  private final Semaphore everyonesKilobytes;
  private final Map<Long, UserLimit> byUid = new ConcurrentHashMap<>();

  /**
   * What one account gets.
   *
   * @param patience how long a command waits for its account's others
   */
  record Sizes(int connections, int atWork, int kilobytes, Duration patience) {}

  private record UserLimit(Semaphore connections, Turns turns, Semaphore kilobytes) {}

  private static final class Turns extends Semaphore {
    private static final long serialVersionUID = 1;

    Turns(int count) {
      super(count, true);
    }

    /** If none is free, new commands wait for one more to be given back. */
    void takeAtOnce() {
      reducePermits(1);
    }
  }

  PerUserLimits(Sizes sizes) {
    this.sizes = sizes;
    this.everyonesKilobytes = new Semaphore(2 * sizes.kilobytes());
  }

  /** As this process's limits allow. */
  public static PerUserLimits ofThisProcess(boolean shared) throws IOException {
    long descriptors =
        Files.readAllLines(Path.of("/proc/self/limits")).stream()
            .filter(line -> line.startsWith("Max open files"))
            .mapToLong(line -> Long.parseLong(line.split(" +")[3]))
            .findFirst()
            .orElse(Long.MAX_VALUE);
    long bytes = Runtime.getRuntime().maxMemory() / COPIES_OF_A_BYTE / (shared ? 2 : 1);
    return new PerUserLimits(
        new Sizes(
            (int) Math.min(MOST_CONNECTIONS, descriptors / (shared ? 4 : 2)),
            MOST_AT_WORK,
            (int) Math.min(bytes >> 10, 1 << 28),
            Duration.ofMinutes(1)));
  }

  /** Never waits. Fails, with words for the caller, if the account has no connection left. */
  public Ticket admit(long uid) throws IOException {
    UserLimit userLimit =
        byUid.computeIfAbsent(
            uid,
            unused ->
                new UserLimit(
                    new Semaphore(sizes.connections()),
                    new Turns(sizes.atWork()),
                    new Semaphore(sizes.kilobytes())));
    if (!userLimit.connections().tryAcquire()) {
      throw new IOException(
          "you have "
              + sizes.connections()
              + " commands in progress, which is the most for one account");
    }
    return new Ticket(userLimit);
  }

  /** One connection's part of its account's limit. */
  public final class Ticket implements ConnectionLimits, AutoCloseable {
    private final UserLimit userLimit;
    private int kilobytes;
    private boolean hasTurn;

    private Ticket(UserLimit userLimit) {
      this.userLimit = userLimit;
    }

    /** Fails, with words for the caller, if the account's other commands keep every turn. */
    public void awaitTurn() throws IOException {
      hasTurn = hasTurn || acquire(userLimit.turns(), 1);
      if (!hasTurn) {
        throw new IOException(
            sizes.atWork()
                + " of your other commands are busy, or stalled on their output; try again");
      }
    }

    @Override
    public void hold(long bytes) throws IOException {
      long wanted = (bytes >> 10) + 1;
      if (wanted <= kilobytes) {
        return;
      } else if (wanted > sizes.kilobytes()) {
        throw new IOException(
            "the server's memory (-Xmx in QFERRY_JAVA_OPTIONS sets it) lets a command send at most "
                + (sizes.kilobytes() >> 10)
                + " MB");
      }
      int more = (int) wanted - kilobytes;
      if (!acquire(userLimit.kilobytes(), more)) {
        throw new IOException(
            "your other commands hold your share of the server's memory; try again");
      }
      if (!acquire(everyonesKilobytes, large((int) wanted) - large(kilobytes))) {
        userLimit.kilobytes().release(more);
        throw new IOException("other commands hold the server's memory; try again");
      }
      kilobytes += more;
    }

    @Override
    public void pause() {
      if (hasTurn) {
        userLimit.turns().release();
      }
      hasTurn = false;
    }

    /** Never waits: the command may hold a lock for which those that have the turns are waiting. */
    @Override
    public void resume() {
      if (!hasTurn) {
        userLimit.turns().takeAtOnce();
      }
      hasTurn = true;
    }

    @Override
    public void close() {
      pause();
      everyonesKilobytes.release(large(kilobytes));
      userLimit.kilobytes().release(kilobytes);
      userLimit.connections().release();
    }
  }

  private static int large(int kilobytes) {
    return Math.max(0, kilobytes - SMALL_KILOBYTES);
  }

  private boolean acquire(Semaphore from, int permits) {
    try {
      return from.tryAcquire(permits, sizes.patience().toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
