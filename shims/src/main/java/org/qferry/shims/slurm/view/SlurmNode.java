package org.qferry.shims.slurm.view;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.text.Ranges;

/** A node as Slurm shows it. */
public record SlurmNode(NodeStatus status) {
  /** In the order that sinfo lists them. */
  public enum State {
    DRAINING("drng"),
    DRAINED("drain"),
    DOWN("down"),
    MIXED("mix"),
    ALLOCATED("alloc"),
    IDLE("idle");

    private final String code;

    State(String code) {
      this.code = code;
    }

    public String code() {
      return code;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The nodes of a partition, in the site's order. */
  public static List<SlurmNode> in(Queue queue, List<NodeStatus> all) {
    Set<String> names = Set.copyOf(queue.list(Queue.NODES));
    return all.stream()
        .filter(status -> !queue.has(Queue.NODES) || names.contains(status.node().name()))
        .map(SlurmNode::new)
        .toList();
  }

  public Node node() {
    return status.node();
  }

  public State state() {
    return switch (node().state()) {
      case DOWN -> State.DOWN;
      case DRAINED -> status.tenants().isEmpty() ? State.DRAINED : State.DRAINING;
      case UP ->
          status.tenants().isEmpty()
              ? State.IDLE
              : allocatedCpus() < node().cpus() ? State.MIXED : State.ALLOCATED;
    };
  }

  public int allocatedCpus() {
    return (int)
        Math.min(
            node().cpus(),
            status.tenants().stream()
                .flatMap(tenant -> tenant.share().cpuIds().stream())
                .distinct()
                .count());
  }

  public Memory allocatedMemory() {
    return status.heldMemory();
  }

  public long megabytes() {
    return node().get(Node.MEMORY).map(Memory::megabytes).orElse(1L);
  }

  public long diskMegabytes() {
    return node().get(Node.TEMPORARY_DISK).map(Memory::megabytes).orElse(0L);
  }

  public int weight() {
    return node().get(Node.WEIGHT).orElse(1);
  }

  public Node.Topology topology() {
    return node().get(Node.TOPOLOGY).orElse(new Node.Topology(node().cpus(), 1, 1));
  }

  public String features() {
    return node().list(Node.FEATURES).isEmpty()
        ? SlurmJob.NULL
        : String.join(",", node().list(Node.FEATURES));
  }

  /** {@code gpu:k20:4(S:0-1)}. */
  public String gres() {
    List<String> kinds = new ArrayList<>();
    byType(node().list(Node.GPUS), gpu -> gpu)
        .forEach(
            (name, gpus) -> {
              List<Integer> sockets =
                  gpus.stream()
                      .flatMap(gpu -> gpu.cores().stream())
                      .map(core -> core / topology().coresPerSocket())
                      .distinct()
                      .sorted()
                      .toList();
              kinds.add(
                  name
                      + ":"
                      + gpus.size()
                      + (sockets.isEmpty() ? "" : "(S:" + Ranges.of(sockets) + ")"));
            });
    new TreeMap<>(node().get(Node.COUNTED).orElse(Map.of()))
        .forEach((name, count) -> kinds.add(name + ":" + count));
    return kinds.isEmpty() ? SlurmJob.NULL : String.join(",", kinds);
  }

  /** Things that stand for GPUs, by {@code gpu} or {@code gpu:TYPE}. */
  public static <T> Map<String, List<T>> byType(List<T> things, Function<T, Node.Gpu> gpu) {
    return things.stream()
        .collect(
            Collectors.groupingBy(
                thing -> "gpu" + gpu.apply(thing).type().map(type -> ":" + type).orElse(""),
                LinkedHashMap::new,
                Collectors.toList()));
  }
}
