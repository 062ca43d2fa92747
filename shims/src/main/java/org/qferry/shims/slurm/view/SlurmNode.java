package org.qferry.shims.slurm.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.text.Ranges;
import org.qferry.shims.text.Grouping;
import org.qferry.shims.text.NodeFacts;
import org.qferry.shims.text.Text;

/** A node as Slurm shows it. */
public record SlurmNode(NodeStatus status) implements NodeFacts {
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
    Predicate<Node> isOwn = NodeFacts.in(queue);
    return all.stream().filter(status -> isOwn.test(status.node())).map(SlurmNode::new).toList();
  }

  public static String hostList(List<SlurmNode> nodes) {
    return HostLists.compress(nodes.stream().map(SlurmNode::name).toList());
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
    Stream<Integer> held =
        status.tenants().stream().flatMap(each -> each.share().cpuIds().stream());
    return (int) Math.min(node().cpus(), held.distinct().count());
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
        .forEach((name, gpus) -> kinds.add(name + ":" + gpus.size() + sockets(gpus)));
    new TreeMap<>(node().get(Node.COUNTED).orElse(Map.of()))
        .forEach((name, count) -> kinds.add(name + ":" + count));
    return kinds.isEmpty() ? SlurmJob.NULL : String.join(",", kinds);
  }

  private String sockets(List<Node.Gpu> gpus) {
    Set<Integer> sockets = new TreeSet<>();
    gpus.forEach(
        gpu -> gpu.cores().forEach(core -> sockets.add(core / topology().coresPerSocket())));
    return sockets.isEmpty() ? "" : "(S:" + Ranges.of(List.copyOf(sockets)) + ")";
  }

  /** Things that stand for GPUs, by {@code gpu} or {@code gpu:TYPE}. */
  public static <T> Map<String, List<T>> byType(List<T> things, Function<T, Node.Gpu> gpu) {
    return Grouping.inOrder(things, thing -> "gpu" + Text.ifAny(":%s", gpu.apply(thing).type()));
  }
}
