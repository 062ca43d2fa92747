package org.qferry.slurm.site;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.slurm.command.Slurm;

/**
 * What Slurm last said of the cluster to one account, so that a submission needs no call but
 * sbatch. Accounts share none: an answer comes through its caller's own process, which could make
 * it up.
 */
public final class SiteCache {
  private static final Duration PARTITIONS_LAST = Duration.ofSeconds(10);
  private static final Duration THE_REST_LASTS = Duration.ofMinutes(2);

  private volatile @Nullable Held held;

  private record Held(ClusterSite site, Instant partitionsUntil, Instant restUntil) {}

  public ClusterSite get(Slurm slurm, Optional<Site> files, Instant now) throws IOException {
    Held last = held;
    if (last == null || now.isAfter(last.restUntil())) {
      Config config = Config.read(slurm);
      return keep(
          new ClusterSite(
              files,
              config,
              SiteQueries.partitions(slurm, config),
              SiteQueries.nodes(slurm, config)),
          now.plus(PARTITIONS_LAST),
          now.plus(THE_REST_LASTS));
    } else if (now.isBefore(last.partitionsUntil())) {
      return last.site();
    }
    return keep(
        with(last.site(), SiteQueries.partitions(slurm, last.site().config()), last.site().nodes()),
        now.plus(PARTITIONS_LAST),
        last.restUntil());
  }

  /** With the nodes as they are now. */
  public ClusterSite refreshNodes(Slurm slurm, ClusterSite site) throws IOException {
    ClusterSite fresh = with(site, site.partitions(), SiteQueries.nodes(slurm, site.config()));
    Held last = held;
    return last == null ? fresh : keep(fresh, last.partitionsUntil(), last.restUntil());
  }

  public static long nextNumber(Slurm slurm) throws IOException {
    return Config.read(slurm).nextNumber();
  }

  /** The same one if nothing has changed, with all that its admission has worked out. */
  private static ClusterSite with(
      ClusterSite site,
      Optional<List<SiteQueries.Partition>> partitions,
      Optional<List<Node>> nodes) {
    return partitions.equals(site.partitions()) && nodes.equals(site.nodes())
        ? site
        : new ClusterSite(site.files(), site.config(), partitions, nodes);
  }

  private ClusterSite keep(ClusterSite site, Instant partitionsUntil, Instant restUntil) {
    held = new Held(site, partitionsUntil, restUntil);
    return site;
  }
}
