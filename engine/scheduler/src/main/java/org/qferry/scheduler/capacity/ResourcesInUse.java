package org.qferry.scheduler.capacity;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.qferry.model.job.Allocation;

/** What is held of a whole site: now, or in a {@link #copy()}, at some time to come. */
public final class ResourcesInUse {
  private final SiteIndex site;
  private final NodeUse[] nodes;
  private final BitSet withIdleCores;
  private final Map<String, Long> clusterWideInUse;
  private long idleCpus;

  /** With nothing running. */
  public ResourcesInUse(SiteIndex site) {
    this.site = site;
    nodes = site.machines().stream().map(m -> new NodeUse(m)).toArray(NodeUse[]::new);
    withIdleCores = new BitSet();
    withIdleCores.set(0, nodes.length);
    clusterWideInUse = new HashMap<>();
    idleCpus = site.machines().stream().mapToLong(Machine::cpus).sum();
  }

  private ResourcesInUse(ResourcesInUse original) {
    site = original.site;
    nodes = original.nodes.clone();
    withIdleCores = (BitSet) original.withIdleCores.clone();
    clusterWideInUse = new HashMap<>(original.clusterWideInUse);
    idleCpus = original.idleCpus;
  }

  public ResourcesInUse copy() {
    return new ResourcesInUse(this);
  }

  public SiteIndex site() {
    return site;
  }

  public NodeUse node(int index) {
    return nodes[index];
  }

  public long idleCpus() {
    return idleCpus;
  }

  /** Drops from a set of nodes those whose cores are all held. */
  public void keepThoseWithIdleCores(BitSet candidates) {
    candidates.and(withIdleCores);
  }

  public long free(String clusterWide) {
    return site.clusterWide(clusterWide).orElse(0L)
        - clusterWideInUse.getOrDefault(clusterWide, 0L);
  }

  /** A share of a node that the site no longer has takes nothing from anyone. */
  public void take(Tenant tenant, Allocation allocation) {
    for (Allocation.Share share : allocation.nodes()) {
      int index = site.indexOf(share.node());
      if (index >= 0) {
        put(nodes[index].with(tenant, share));
      }
    }
    allocation.clusterWide().forEach((name, n) -> clusterWideInUse.merge(name, n, Long::sum));
  }

  /** Returns the nodes that this changed, as they now are. */
  public List<NodeUse> release(Allocation allocation) {
    List<NodeUse> changed = new ArrayList<>(allocation.nodes().size());
    for (Allocation.Share share : allocation.nodes()) {
      int index = site.indexOf(share.node());
      if (index >= 0) {
        put(nodes[index].without(share));
        changed.add(nodes[index]);
      }
    }
    allocation.clusterWide().forEach((name, n) -> clusterWideInUse.merge(name, -n, Long::sum));
    return changed;
  }

  public void put(NodeUse node) {
    int index = node.machine().index();
    idleCpus += node.idleCpus() - nodes[index].idleCpus();
    nodes[index] = node;
    withIdleCores.set(index, node.idleCpus() > 0);
  }
}
