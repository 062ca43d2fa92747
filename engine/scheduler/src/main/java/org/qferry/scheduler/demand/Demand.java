package org.qferry.scheduler.demand;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.scheduler.capacity.SiteIndex;

/**
 * What a job needs from one queue. Jobs that ask for the same share one, so it is compared by
 * identity.
 */
public final class Demand {
  private final SiteIndex.Pool pool;
  private final List<ChunkDemand> parts;
  private final PlacementConstraints constraints;
  private final Map<String, Long> clusterWide;
  private final long fewestCpus;

  Demand(
      SiteIndex.Pool pool,
      List<ChunkDemand> parts,
      PlacementConstraints constraints,
      Map<String, Long> clusterWide) {
    this.pool = pool;
    this.parts = List.copyOf(parts);
    this.constraints = constraints;
    this.clusterWide = Collections.unmodifiableMap(new TreeMap<>(clusterWide));
    fewestCpus = parts.stream().mapToLong(part -> part.size().cpus()).sum();
  }

  public SiteIndex.Pool pool() {
    return pool;
  }

  /** One for each chunk. */
  public List<ChunkDemand> parts() {
    return parts;
  }

  public PlacementConstraints constraints() {
    return constraints;
  }

  /** Licences, and whatever else belongs to no node. */
  public Map<String, Long> clusterWide() {
    return clusterWide;
  }

  public long fewestCpus() {
    return fewestCpus;
  }

  /** The nodes that some part of it could run on, as a set that the caller may change. */
  public BitSet eligible() {
    BitSet nodes = new BitSet();
    parts.forEach(part -> nodes.or(part.hosts().eligible()));
    return nodes;
  }
}
