package org.qferry.slurm.site;

import java.util.Optional;
import org.qferry.cluster.wrapper.Mailer;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Site;

/**
 * What it takes to know of a cluster to write a job's options for it. The defaults are those of a
 * cluster that has just what the site's files have.
 */
public interface TargetCluster {
  /** In the old system's names, if there are files of one. */
  Site site();

  default String partition(String queue) {
    return SlurmNames.partition(queue);
  }

  default boolean hasNode(String host) {
    return site().node(host).filter(node -> node.cpus() > 0).isPresent();
  }

  /** Whether Slurm's own submit filter passes jobs on from this routing queue. */
  default boolean routesFrom(String queue) {
    return false;
  }

  /** The wrapper sends the old system's mail where it can; otherwise Slurm sends its own. */
  default Optional<Mailer> mailer() {
    return Optional.empty();
  }
}
