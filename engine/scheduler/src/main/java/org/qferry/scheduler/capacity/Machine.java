package org.qferry.scheduler.capacity;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;

/** A node's hardware, in the units in which its site hands it out. */
public final class Machine {
  /** The memory of a node that does not declare any: no request is too large for it. */
  public static final long UNKNOWN_MEMORY = Long.MAX_VALUE;

  private final int index;
  private final Node node;
  private final Node.Topology shape;
  private final int idsPerCore;
  private final long memory;
  private final int weight;
  private final List<Gpu> gpus;
  private final Map<String, Long> clusterWide;

  /**
   * @param sockets those that it sits next to; all of them, if the site does not say
   */
  public record Gpu(int index, Optional<String> type, BitSet sockets) {}

  Machine(int index, Node node, Placing.Unit unit, Map<String, Long> clusterWide) {
    this.index = index;
    this.clusterWide = clusterWide;
    this.node = node;
    int cpus = node.cpus();
    Node.Topology declared =
        node.get(Node.TOPOLOGY)
            .filter(topology -> topology.threads() == cpus || topology.cores() == cpus)
            .orElseGet(
                () ->
                    unit == Placing.Unit.SOCKET
                        ? new Node.Topology(cpus, 1, 1)
                        : new Node.Topology(1, cpus, 1));
    // A node may count its cores as CPUs, and leave their threads out.
    int counted = declared.threads() == cpus ? declared.threadsPerCore() : 1;
    boolean splitsCores = unit == Placing.Unit.THREAD && counted > 1;
    shape =
        splitsCores
            ? new Node.Topology(declared.sockets(), declared.coresPerSocket() * counted, 1)
            : new Node.Topology(declared.sockets(), declared.coresPerSocket(), counted);
    idsPerCore = splitsCores ? 1 : declared.threadsPerCore();
    long kept = node.get(Node.SYSTEM_MEMORY).orElse(Memory.ZERO).bytes();
    memory =
        node.get(Node.MEMORY).map(all -> Math.max(0, all.bytes() - kept)).orElse(UNKNOWN_MEMORY);
    weight = node.get(Node.WEIGHT).orElse(1);
    List<Node.Gpu> cards = node.list(Node.GPUS);
    gpus =
        IntStream.range(0, cards.size())
            .mapToObj(i -> new Gpu(i, cards.get(i).type(), socketsNextTo(cards.get(i), declared)))
            .toList();
  }

  private static BitSet socketsNextTo(Node.Gpu gpu, Node.Topology topology) {
    BitSet sockets = new BitSet();
    gpu.cores().stream()
        .filter(core -> core < topology.cores())
        .forEach(core -> sockets.set(core / topology.coresPerSocket()));
    if (sockets.isEmpty()) {
      sockets.set(0, topology.sockets());
    }
    return sockets;
  }

  /** Its place in the site's list of nodes. */
  public int index() {
    return index;
  }

  public Node node() {
    return node;
  }

  public String name() {
    return node.name();
  }

  public int sockets() {
    return shape.sockets();
  }

  public int coresPerSocket() {
    return shape.coresPerSocket();
  }

  public int cores() {
    return shape.cores();
  }

  /** How many CPUs a core counts for. */
  public int threadsPerCore() {
    return shape.threadsPerCore();
  }

  public int cpus() {
    return shape.threads();
  }

  /** How many CPU ids a core has, counted or not. */
  public int idsPerCore() {
    return idsPerCore;
  }

  /** The bytes that jobs may have, or {@link #UNKNOWN_MEMORY}. */
  public long memory() {
    return memory;
  }

  public int weight() {
    return weight;
  }

  /** How much the cluster has of a resource that all nodes draw on. */
  public Optional<Long> clusterWide(String resource) {
    return Optional.ofNullable(clusterWide.get(resource));
  }

  public List<Gpu> gpus() {
    return gpus;
  }

  public long counted(String resource) {
    return node.get(Node.COUNTED).orElse(Map.of()).getOrDefault(resource, 0L);
  }
}
