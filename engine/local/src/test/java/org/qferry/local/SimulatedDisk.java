package org.qferry.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.qferry.local.store.Commit;
import org.qferry.local.store.JobStore;
import org.qferry.local.store.Journal;
import org.qferry.model.JobId;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Job;
import org.qferry.model.job.Payload;
import org.qferry.scheduler.queue.Decision;

/**
 * A real store, whose commits can fail for lack of room or be cut short by a crash. After a crash
 * the next store gets the files as they were at that moment, and not as a close would leave them.
 */
final class SimulatedDisk implements Journal, Headroom, AutoCloseable {
  /** Where in the next commit the server dies. */
  enum Doom {
    BEFORE,
    HALF_WRITTEN,
    AFTER
  }

  /** An error, so that the engine can no more react to it than to SIGKILL. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  /** Each job as the last commit that was whole left it. Nothing is ever taken out. */
  final Map<JobId, Job> durable = new TreeMap<>();

  Optional<Doom> doom = Optional.empty();
  boolean full;

  private final Path file;
  private final Path log;
  private final Random random;
  private JobStore store;
  private Optional<Image> atDeath = Optional.empty();

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Image(byte[] file, byte[] log) {}

  SimulatedDisk(Path directory, Random random) throws IOException {
    this.file = Files.createDirectories(directory).resolve("jobs.db");
    this.log = directory.resolve("jobs.db-wal");
    this.random = random;
    this.store = JobStore.open(file);
  }

  void crash() throws IOException {
    Image image = atDeath.isPresent() ? atDeath.get() : image();
    atDeath = Optional.empty();
    doom = Optional.empty();
    store.close();
    Files.write(file, image.file());
    Files.write(log, image.log());
    store = JobStore.open(file);
  }

  @Override
  public void commit(Commit commit) throws IOException {
    if (full) {
      throw new IOException("the disk is full");
    } else if (doom.equals(Optional.of(Doom.BEFORE))) {
      throw new Killed();
    } else if (doom.equals(Optional.of(Doom.HALF_WRITTEN))) {
      Image before = image();
      store.commit(commit);
      atDeath = Optional.of(new Image(before.file(), partWritten(before.log(), image().log())));
      throw new Killed();
    }
    store.commit(commit);
    for (Decision decision : commit.decisions()) {
      if (decision instanceof Decision.Changed changed) {
        durable.put(changed.job().id(), changed.job());
      }
    }
    if (doom.isPresent()) {
      throw new Killed();
    }
  }

  /** With some of the bytes that differ, but never the last. */
  private byte[] partWritten(byte[] before, byte[] after) {
    int first = Arrays.mismatch(before, after);
    int last = after.length - 1;
    while (last > first && last < before.length && before[last] == after[last]) {
      last--;
    }
    if (first < 0 || last < first) {
      return before;
    }
    int written = first + (int) (random.nextDouble() * (last - first));
    byte[] torn = Arrays.copyOf(before, Math.max(before.length, written));
    System.arraycopy(after, 0, torn, 0, written);
    return torn;
  }

  private Image image() throws IOException {
    return new Image(
        Files.readAllBytes(file), Files.exists(log) ? Files.readAllBytes(log) : new byte[0]);
  }

  @Override
  public Contents load() throws IOException {
    return store.load();
  }

  @Override
  public List<SiteChange> amendments(String site) throws IOException {
    return store.amendments(site);
  }

  /** A disk can fill between the check and the commit, which is the harder case. */
  @Override
  public void checkFor(long jobs, Payload payload) {}

  @Override
  public boolean giveUpReserve() {
    return false;
  }

  @Override
  public boolean diskIsFull() {
    return full && random.nextBoolean();
  }

  @Override
  public void close() throws IOException {
    store.close();
  }
}
