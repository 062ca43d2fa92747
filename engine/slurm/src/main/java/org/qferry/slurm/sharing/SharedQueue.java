package org.qferry.slurm.sharing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.qferry.cluster.Caller;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.site.Config;

/**
 * Lets many commands use one answer of squeue's. A shared server asks for all accounts, with its
 * own rights, so that no caller can make an answer up. Where Slurm hides jobs, or a caller's
 * variables lead elsewhere, each account asks for itself.
 */
public final class SharedQueue {
  /**
   * Up to this length a listing costs Slurm so little that it is asked for again after anyone's
   * change.
   */
  private static final int SHORT_QUEUE = 500;

  /** A command that waits takes what is so new, whatever has changed. */
  public static final Duration SHORTEST_REUSE = Duration.ofMillis(200);

  /** A waiter shows nothing of an answer that brings no change, and so may keep it longer. */
  private static final Duration WHILE_NOTHING_CHANGES = Duration.ofSeconds(3);

  /** Why a command asks. After a change a waiter asks more often, as Slurm follows the record. */
  public enum Look {
    TO_SHOW,
    STARTING_TO_WAIT,
    WAITING_ON
  }

  private final Optional<Caller> server;
  private final String serversPath;
  private final QueueAnswers everyones;
  private final RecentAnswers<Boolean, Boolean> hidesJobs = new RecentAnswers<>();
  private volatile long lastChange = System.nanoTime();

  public SharedQueue(Optional<Caller> server, String serversPath, QueueAnswers.Query query) {
    this.server = server;
    this.serversPath = serversPath;
    this.everyones = new QueueAnswers(query);
  }

  /** A command has changed a job or the site through this server. */
  public void noteChange() {
    lastChange = System.nanoTime();
  }

  /**
   * The time from which an answer is good enough.
   *
   * @param now when the caller asked. One that has since waited for its turn needs no later answer
   *     for that, or each turn would cost a listing.
   * @param ownChange when the caller's records were seen to have changed, on this host or another
   */
  public long notBefore(long now, long ownChange, QueueAnswers own, Look look) {
    Duration oldest = look == Look.WAITING_ON ? WHILE_NOTHING_CHANGES : RecentAnswers.OLDEST;
    long age = Math.min(oldest.toNanos(), now - ownChange);
    if (look != Look.TO_SHOW) {
      age = Math.min(age, Math.max(SHORTEST_REUSE.toNanos(), (now - ownChange) / 2));
    } else if (Math.max(everyones.length(), own.length()) <= SHORT_QUEUE) {
      age = Math.min(age, now - lastChange);
    }
    return now - age;
  }

  public Dated<List<Row>> rows(
      Slurm callers, Config config, QueueAnswers own, OptionalLong number, long notBefore)
      throws IOException {
    Optional<Slurm> common = config.hidesJobs() ? Optional.empty() : askerFor(callers);
    if (common.isPresent()) {
      Dated<List<Row>> rows = everyones.rows(common.get(), number, notBefore);
      Account caller = callers.caller().account();
      if (caller.isRoot()
          || rows.value().stream().allMatch(row -> row.owner().uid() == caller.uid())
          || !hidesJobsNow(common.get())) {
        return rows;
      }
    }
    return own.rows(callers, number, notBefore);
  }

  /** The caller's Config is older, and has come through the caller's own process. */
  private boolean hidesJobsNow(Slurm common) throws IOException {
    long now = System.nanoTime();
    return hidesJobs
        .get(
            true,
            now - RecentAnswers.OLDEST.toNanos(),
            () -> new Dated<>(Config.read(common).hidesJobs(), now))
        .value();
  }

  private Optional<Slurm> askerFor(Slurm callers) throws IOException {
    if (server.isEmpty()) {
      return Optional.empty();
    }
    Slurm own = new Slurm(server.get(), serversPath);
    boolean isSameSlurm =
        Stream.of("SLURM_CONF", "SLURM_CONF_SERVER")
            .allMatch(
                name ->
                    callers
                        .caller()
                        .environment()
                        .get(name)
                        .equals(server.get().environment().get(name)));
    Path squeue = callers.program("squeue");
    try {
      return isSameSlurm && Files.isSameFile(squeue, own.program("squeue"))
          ? Optional.of(callers.askingThrough(own))
          : Optional.empty();
    } catch (IOException serverFindsNoSlurm) {
      return Optional.empty();
    }
  }
}
