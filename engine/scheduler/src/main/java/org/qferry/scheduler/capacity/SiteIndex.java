package org.qferry.scheduler.capacity;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Allocation;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;

/** A site, arranged for quick look-up. Sets of nodes are sets of {@link Machine#index()}. */
public final class SiteIndex {
  private final Site site;
  private final Placing.Unit unit;
  private final boolean consumesMemory;
  private final List<Machine> machines = new ArrayList<>();
  private final Map<String, Machine> byName = new HashMap<>();
  private final Map<String, Pool> pools = new HashMap<>();
  private final BitSet up = new BitSet();
  private final boolean hasOneWeight;
  private final boolean hasOneKindOfNode;
  private final long cpus;
  private final long megabytes;
  private @Nullable ResourcesInUse idle;

  /**
   * A queue with its nodes.
   *
   * @param cpus of all its nodes together
   */
  public record Pool(Queue queue, BitSet nodes, long cpus) {
    public String name() {
      return queue.name();
    }
  }

  public SiteIndex(Site site) {
    this.site = site;
    unit = site.get(Placing.UNIT).orElse(Placing.Unit.THREAD);
    consumesMemory = site.is(Placing.MEMORY_IS_CONSUMED);
    // Where a licence and a feature have one name, a selection means the feature.
    Map<String, Long> selectable = new HashMap<>(site.get(Site.COUNTED).orElse(Map.of()));
    site.nodes().forEach(node -> node.list(Node.FEATURES).forEach(selectable::remove));
    for (Node node : site.nodes()) {
      Machine machine = new Machine(machines.size(), node, unit, selectable);
      machines.add(machine);
      byName.put(node.name(), machine);
      up.set(machine.index(), node.state() == Node.State.UP);
    }
    hasOneWeight = machines.stream().mapToInt(Machine::weight).distinct().count() <= 1;
    hasOneKindOfNode =
        machines.stream()
                .map(m -> List.<Object>of(m.cpus(), m.memory(), m.gpus().size()))
                .distinct()
                .count()
            <= 1;
    cpus = machines.stream().mapToLong(Machine::cpus).sum();
    megabytes =
        site.nodes().stream()
            .flatMap(node -> node.get(Node.MEMORY).stream())
            .mapToLong(Memory::megabytes)
            .sum();
    site.queues().forEach(queue -> pools.put(queue.name(), poolOf(queue)));
  }

  /** The queue as if it had all of the site's nodes. */
  public Pool widened(Queue queue) {
    return poolOf(new Queue(queue.name(), queue.origin(), queue.settings().without(Queue.NODES)));
  }

  private Pool poolOf(Queue queue) {
    BitSet nodes = new BitSet();
    queue
        .get(Queue.NODES)
        .map(names -> names.stream().map(byName::get).filter(Objects::nonNull))
        .orElseGet(machines::stream)
        .filter(machine -> machine.cpus() > 0)
        .forEach(machine -> nodes.set(machine.index()));
    return new Pool(queue, nodes, machines(nodes).mapToLong(Machine::cpus).sum());
  }

  public Site site() {
    return site;
  }

  public Placing.Unit unit() {
    return unit;
  }

  /** Whether jobs use up this node's memory, rather than only have to fit in it. */
  public boolean consumesMemoryOf(Machine machine) {
    return consumesMemory && machine.memory() != Machine.UNKNOWN_MEMORY;
  }

  public List<Machine> machines() {
    return Collections.unmodifiableList(machines);
  }

  public Stream<Machine> machines(BitSet nodes) {
    return nodes.stream().mapToObj(machines::get);
  }

  public Optional<Machine> machine(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** -1 if the site has no such node. */
  public int indexOf(String node) {
    Machine machine = byName.get(node);
    return machine == null ? -1 : machine.index();
  }

  /** Of its nodes, those that the site still has. */
  public BitSet indexesOf(Allocation allocation) {
    BitSet nodes = new BitSet();
    for (Allocation.Share share : allocation.nodes()) {
      machine(share.node()).ifPresent(machine -> nodes.set(machine.index()));
    }
    return nodes;
  }

  public Optional<Pool> pool(String queue) {
    return Optional.ofNullable(pools.get(queue));
  }

  /** The nodes that take jobs, as a set that the caller may change. */
  public BitSet up() {
    return (BitSet) up.clone();
  }

  /** How many of a licence or other cluster-wide resource there are, if it is one. */
  public Optional<Long> clusterWide(String resource) {
    return site.get(Site.COUNTED).map(counted -> counted.get(resource));
  }

  public boolean hasOneWeight() {
    return hasOneWeight;
  }

  /** Whether all have as many CPUs and GPUs, and as much memory. */
  public boolean hasOneKindOfNode() {
    return hasOneKindOfNode;
  }

  public long cpus() {
    return cpus;
  }

  /** Of the nodes that declare their memory. */
  public long megabytes() {
    return megabytes;
  }

  /** The site with nothing running. Callers only read it. */
  public ResourcesInUse idle() {
    if (idle == null) {
      idle = new ResourcesInUse(this);
    }
    return idle;
  }
}
