package org.qferry.slurm.site;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.site.Node;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.policy.AccountingDatabase;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.policy.LiveSlurm;
import org.qferry.slurm.policy.SlurmPolicy;
import org.qferry.slurm.policy.SlurmUser;

/**
 * What Slurm last said of the cluster to one account, so that a submission needs no call but
 * sbatch. Accounts share none: an answer comes through its caller's own process, which could make
 * it up.
 */
public final class SiteCache {
  private static final Duration PARTITIONS_LAST = Duration.ofSeconds(10);
  private static final Duration THE_REST_LASTS = Duration.ofMinutes(2);
  private static final Duration FOR_SLURMDBD = Duration.ofSeconds(10);
  private static final Duration AFTER_ITS_SILENCE = Duration.ofMinutes(1);

  private final Optional<OldSite> files;
  private volatile @Nullable Held held;
  private volatile Instant nextTryOfLimits = Instant.MIN;

  private record Held(ClusterSite site, Instant partitionsUntil, Instant restUntil) {}

  public SiteCache(Optional<OldSite> files) {
    this.files = files;
  }

  /** With the limits of Slurm's database as they last were, if they have ever been asked for. */
  public ClusterSite get(Slurm slurm, Instant now) throws IOException {
    Held last = held;
    if (last == null || now.isAfter(last.restUntil())) {
      return refresh(slurm, now);
    } else if (now.isBefore(last.partitionsUntil())) {
      return last.site();
    }
    ClusterSite old = last.site();
    return keep(
        read(slurm, old.config(), old.live().nodes(), old.live().users()),
        now.plus(PARTITIONS_LAST),
        last.restUntil());
  }

  /** With all that slurmctld holds as it is now. */
  public ClusterSite refresh(Slurm slurm, Instant now) throws IOException {
    Config config = Config.read(slurm);
    return keep(
        read(
            slurm,
            config,
            SiteQueries.nodes(slurm, config),
            AccountingQueries.users(slurm, config)),
        now.plus(PARTITIONS_LAST),
        now.plus(THE_REST_LASTS));
  }

  /** With the nodes as they are now. */
  public ClusterSite refreshNodes(Slurm slurm, ClusterSite site) throws IOException {
    return replace(
        site(site.config(), site.live().withNodes(SiteQueries.nodes(slurm, site.config()))));
  }

  /**
   * With the limits of Slurm's database as they are now. A slurmdbd that is down ends no command.
   */
  public ClusterSite refreshLimits(Slurm slurm, ClusterSite site, Instant now) throws IOException {
    if (now.isAfter(nextTryOfLimits)) {
      try {
        return withLimits(site, AccountingQueries.limits(slurm, site.config(), FOR_SLURMDBD));
      } catch (IOException silence) {
        nextTryOfLimits = now.plus(FOR_SLURMDBD).plus(AFTER_ITS_SILENCE);
      }
    }
    slurm
        .caller()
        .warn(
            "qferry: warning: slurmdbd does not answer, so the limits that it holds may be missing or out of date here\n");
    return site;
  }

  public ClusterSite withLimits(ClusterSite site, AccountingDatabase limits) throws IOException {
    return replace(site(site.config(), site.live().withDatabase(limits)));
  }

  /** The next command asks again. */
  public void expire() {
    Held last = held;
    if (last != null) {
      keep(last.site(), Instant.MIN, Instant.MIN);
    }
  }

  public static long nextNumber(Slurm slurm) throws IOException {
    return Config.read(slurm).nextNumber();
  }

  private ClusterSite read(
      Slurm slurm,
      Config config,
      Optional<List<Node>> nodes,
      Optional<Map<String, SlurmUser>> users)
      throws IOException {
    Optional<Map<String, Map<String, String>>> partitions = SiteQueries.partitions(slurm, config);
    TableQuery told = TableQuery.ask(slurm, config, "");
    Held last = held;
    return site(
        config,
        new LiveSlurm(
            new SlurmPolicy(config.settings(), partitions.orElse(Map.of()), told.table()),
            partitions.isPresent(),
            nodes,
            users,
            last != null && config.enforcesLimits()
                ? last.site().live().database()
                : AccountingDatabase.EMPTY,
            told.commands()));
  }

  /** The same one if nothing has changed, with all that its admission has worked out. */
  private ClusterSite site(Config config, LiveSlurm live) throws IOException {
    Converted base = files.isPresent() ? files.get().converted(live.commands()) : Converted.NONE;
    Held last = held;
    return last != null && last.site().isOf(base, live)
        ? last.site()
        : new ClusterSite(base, config, live);
  }

  private ClusterSite replace(ClusterSite site) {
    Held last = held;
    return last == null ? site : keep(site, last.partitionsUntil(), last.restUntil());
  }

  private ClusterSite keep(ClusterSite site, Instant partitionsUntil, Instant restUntil) {
    held = new Held(site, partitionsUntil, restUntil);
    return site;
  }
}
