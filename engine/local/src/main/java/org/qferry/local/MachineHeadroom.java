package org.qferry.local;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.SplittableRandom;
import org.qferry.local.launch.LaunchSetup;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Payload;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;

/** The home's disk and this process's heap. Used under the engine's lock. */
final class MachineHeadroom implements Headroom {
  private static final int RESERVE = 2 << 20;

  /** Twice what a start needs, so that the jobs that were taken can still be run. */
  private static final long DISK_MARGIN = 16 << 20;

  /** Measured on large arrays, with the garbage of their commit. */
  private static final long DISK_PER_JOB = 600;

  private static final long HEAP_PER_JOB = 1200;

  /** Far enough apart that a heap near its limit is not collected for each submission. */
  private static final double HEAP_TO_COLLECT_AT = 0.75;

  private static final double HEAP_TO_REFUSE_AT = 0.6;
  private static final Duration BETWEEN_COLLECTIONS = Duration.ofSeconds(5);

  private final LaunchSetup launch;
  private final Path reserve;
  private boolean reserved;
  private long liveHeap;
  private long collectedAt;

  MachineHeadroom(LaunchSetup launch) {
    this.launch = launch;
    this.reserve = launch.home().resolve("reserve");
    this.reserved = reserve.toFile().length() == RESERVE;
  }

  @Override
  public void checkFor(long jobs, Payload payload) throws RefusedException {
    checkHeap(jobs * HEAP_PER_JOB);
    // It is written to the database's log, and then to the database.
    long needed =
        DISK_MARGIN
            + 2 * (payload.script().length() + jobs * DISK_PER_JOB)
            + (reserved ? 0 : RESERVE);
    long free = launch.freeBytes();
    if (free < needed) {
      throw refusal(
          "the disk of %s is full (%d MB free, %d MB needed)"
              .formatted(launch.home(), free >> 20, (needed >> 20) + 1));
    }
    if (!reserved) {
      setAside();
    }
  }

  private void setAside() throws RefusedException {
    // Zeros would take no room on a file system that compresses.
    byte[] noise = new byte[RESERVE / 8];
    new SplittableRandom(0).nextBytes(noise);
    try (OutputStream file = Files.newOutputStream(reserve)) {
      for (int written = 0; written < RESERVE; written += noise.length) {
        file.write(noise);
      }
    } catch (IOException e) {
      giveUpReserve();
      throw refusal("cannot write to " + launch.home() + ": " + Failures.cause(e));
    }
    reserved = true;
  }

  private void checkHeap(long needed) throws RefusedException {
    Runtime heap = Runtime.getRuntime();
    if (heap.totalMemory() - heap.freeMemory() + needed < HEAP_TO_COLLECT_AT * heap.maxMemory()) {
      return;
    }
    double most = HEAP_TO_REFUSE_AT * heap.maxMemory();
    boolean knownToBeFull =
        liveHeap + needed > most && System.nanoTime() - collectedAt < BETWEEN_COLLECTIONS.toNanos();
    if (!knownToBeFull) {
      heap.gc();
      liveHeap = heap.totalMemory() - heap.freeMemory();
      collectedAt = System.nanoTime();
    }
    if (liveHeap + needed > most) {
      throw refusal(
          "the server's memory (%d MB; -Xmx in QFERRY_JAVA_OPTIONS sets it) has no room for so many jobs"
              .formatted(heap.maxMemory() >> 20));
    }
  }

  private static RefusedException refusal(String cause) {
    return new RefusedException(new Refusal.Unavailable(cause + "; the job was not taken"));
  }

  @Override
  public boolean giveUpReserve() {
    reserved = false;
    return reserve.toFile().delete();
  }

  @Override
  public boolean diskIsFull() {
    return !reserved && launch.freeBytes() == 0;
  }
}
