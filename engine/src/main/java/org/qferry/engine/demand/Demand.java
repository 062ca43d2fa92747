package org.qferry.engine.demand;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.engine.capacity.SiteIndex;

/**
 * What a job needs from one queue. Jobs that ask for the same share one, so it is compared by
 * identity.
 */
public final class Demand {
  private final SiteIndex.Pool pool;
  private final List<Part> parts;
  private final Manner manner;
  private final Map<String, Long> clusterWide;
  private final long fewestCpus;

  Demand(SiteIndex.Pool pool, List<Part> parts, Manner manner, Map<String, Long> clusterWide) {
    this.pool = pool;
    this.parts = List.copyOf(parts);
    this.manner = manner;
    this.clusterWide = Collections.unmodifiableMap(new TreeMap<>(clusterWide));
    fewestCpus = parts.stream().mapToLong(part -> part.size().cpus()).sum();
  }

  public SiteIndex.Pool pool() {
    return pool;
  }

  /** One for each chunk. */
  public List<Part> parts() {
    return parts;
  }

  public Manner manner() {
    return manner;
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
