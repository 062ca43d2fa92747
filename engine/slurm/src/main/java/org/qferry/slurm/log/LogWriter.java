package org.qferry.slurm.log;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.site.Site;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.status.AccountedJobs;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.RunQueries;
import org.qferry.slurm.status.UserCache;

/** Brings a shared server's accounting logs up to date with Slurm. */
public final class LogWriter {
  private static final System.Logger LOG = System.getLogger(LogWriter.class.getName());
  private static final Duration USUAL_PAUSE = Duration.ofSeconds(10);
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration SAVED_AT_LEAST_EVERY = Duration.ofMinutes(1);

  /** So that a large cluster's controller spends little of its time on this. */
  private static final int PAUSE_IN_TURNS = 10;

  private final boolean isShared;
  private final Clock clock;
  private volatile boolean arePrivate = true;

  public LogWriter(boolean isShared, Clock clock) {
    this.isShared = isShared;
    this.clock = clock;
  }

  /** Only a shared server writes logs. */
  public boolean isShared() {
    return isShared;
  }

  /**
   * Whether users may see only their own jobs' records, as root last found. What Slurm tells a user
   * comes through that user's process, which could make it up.
   */
  public boolean arePrivate() {
    return arePrivate;
  }

  /** Returns how long it may be until the next time. */
  public synchronized Duration write(
      List<JobLog> logs, Slurm slurm, ClusterSite site, UserCache userCache) throws IOException {
    Config config = site.config();
    // slurmdbd has a PrivateData of its own, and shows users what they may see.
    arePrivate =
        config.hasAccounting() || config.hidesJobs() || site.site().is(Site.HIDE_OTHERS_JOBS);
    Map<JobLog, LogFolder> folders = new LinkedHashMap<>();
    try {
      for (JobLog log : logs) {
        folders.put(log, new LogFolder(prepared(log)));
      }
      Instant now = clock.instant();
      update(
          folders,
          new RunQueries(slurm, config, userCache),
          site,
          new AccountedJobs(slurm, site, new Listing(slurm, site, userCache, clock)),
          now);
      return pause(config, Duration.between(now, clock.instant()));
    } finally {
      for (LogFolder folder : folders.values()) {
        folder.close();
      }
    }
  }

  private Path prepared(JobLog log) throws IOException {
    Path folder = log.makeFolder(arePrivate);
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(folder);
    if (arePrivate && mode.removeAll(PosixFilePermissions.fromString("------rwx"))) {
      Files.setPosixFilePermissions(folder, mode);
    }
    return folder;
  }

  private void update(
      Map<JobLog, LogFolder> folders,
      RunQueries queries,
      ClusterSite site,
      AccountedJobs jobs,
      Instant now)
      throws IOException {
    Map<JobLog, LogState> states = new HashMap<>();
    for (Map.Entry<JobLog, LogFolder> each : folders.entrySet()) {
      Optional<LogState> saved = each.getValue().state();
      LogState state =
          saved.orElse(new LogState(now.minus(Snapshot.MARGIN), now, Map.of(), Optional.empty()));
      if (saved.isEmpty()) {
        // The log begins now, even if Slurm does not answer until much later.
        each.getValue().commit(state, each.getKey().file(now), "");
      }
      states.put(each.getKey(), state);
    }
    Snapshot snapshot =
        Snapshot.take(
            queries,
            states.values().stream()
                .map(LogState::since)
                .min(Comparator.naturalOrder())
                .orElse(now),
            now);
    for (Map.Entry<JobLog, LogFolder> each : folders.entrySet()) {
      JobLog log = each.getKey();
      LogState before = requireNonNull(states.get(log));
      LogUpdate update =
          new LogUpdate(
              before, snapshot, new ForgottenJobs(jobs, site, before.lookedAt(), now)::end);
      StringBuilder lines = new StringBuilder();
      withTrueCodes(update.steps(), queries)
          .forEach(step -> lines.append(step.lines(log, jobs, site.site())));
      Duration unseen = Duration.between(before.lookedAt(), now);
      if (!update.state().jobs().equals(before.jobs())
          || unseen.compareTo(SAVED_AT_LEAST_EVERY) >= 0
          || mayHaveMissed(site.config(), unseen.multipliedBy(2))) {
        each.getValue().commit(update.state(), log.file(now), lines.toString());
      }
      if (mayHaveMissed(site.config(), unseen)) {
        LOG.log(
            System.Logger.Level.WARNING,
            "%s may lack jobs that ended between %s and %s: that is longer than MinJobAge, and there is no slurmdbd"
                .formatted(log.file(now), before.lookedAt(), now));
      }
    }
  }

  private static List<LogStep> withTrueCodes(List<LogStep> steps, RunQueries queries)
      throws IOException {
    List<AccountedRun> cut =
        steps.stream()
            .filter(
                step ->
                    step.kind() == LogStep.Kind.ENDED
                        && step.run().row().restarts() == Row.RESTARTS_UNKNOWN)
            .map(LogStep::run)
            .toList();
    List<AccountedRun> whole = queries.withTrueCodes(cut);
    Map<AccountedRun, AccountedRun> better = new HashMap<>();
    IntStream.range(0, cut.size()).forEach(at -> better.put(cut.get(at), whole.get(at)));
    return steps.stream()
        .map(step -> step.with(better.getOrDefault(step.run(), step.run())))
        .toList();
  }

  /** A MinJobAge of 0 means for ever. */
  private static boolean mayHaveMissed(Config config, Duration unseen) {
    return !config.hasAccounting()
        && !config.memoryOfJobs().isZero()
        && unseen.compareTo(config.memoryOfJobs()) > 0;
  }

  private static Duration pause(Config config, Duration turn) {
    Duration pause =
        Collections.min(
            List.of(
                Snapshot.MARGIN,
                Collections.max(List.of(USUAL_PAUSE, turn.multipliedBy(PAUSE_IN_TURNS)))));
    return mayHaveMissed(config, pause.multipliedBy(3))
        ? Collections.max(List.of(SHORTEST_PAUSE, config.memoryOfJobs().dividedBy(3)))
        : pause;
  }
}
