package org.qferry.sites.convert.slurm.nodes;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;

/** The nodes that take jobs, in the order in which host lists compress best. */
public final class Machines {
  public static final String MEMORY_UNKNOWN =
      "memory is not tracked, because not every node's is known";
  private final List<Node> nodes;
  private final Map<String, Integer> positions = new HashMap<>();
  private final boolean tracksMemory;
  private final int jobsPerCpu;

  public Machines(Site site) {
    nodes =
        HostOrder.sorted(
            site.nodes().stream()
                .filter(node -> node.cpus() > 0)
                .map(Machines::withinHardware)
                .toList(),
            Node::name);
    nodes.forEach(node -> positions.put(node.name(), positions.size()));
    // A suspended job keeps its memory, and would leave none for the job that is to take its CPUs.
    jobsPerCpu =
        site.list(Policy.PREEMPTIONS).stream()
                    .anyMatch(it -> it.preemptor().isBy(Scope.Dimension.QUEUE))
                && site.get(Policy.PREEMPT_ACTION).equals(Optional.of(Preemption.Action.SUSPEND))
            ? 2
            : 1;
    // A node that is out of service reports nothing, and need not cost the others their tracking.
    tracksMemory =
        nodes.stream().anyMatch(node -> node.has(Node.MEMORY))
            && nodes.stream()
                .allMatch(node -> node.has(Node.MEMORY) || node.state() != Node.State.UP);
  }

  /** Slurm takes a node that has fewer CPUs than are declared out of service. */
  private static Node withinHardware(Node node) {
    return node.get(Node.TOPOLOGY)
        .map(Node.Topology::threads)
        .or(() -> node.get(Node.PROCESSORS))
        .filter(real -> real > 0 && real < node.cpus())
        .map(real -> node.with(Node.CPUS, real, node.origin(Node.CPUS).orElseThrow()))
        .orElse(node);
  }

  public List<Node> all() {
    return nodes;
  }

  /** If not, Slurm would refuse every request for temporary disk. */
  public boolean knowsDisks() {
    return nodes.isEmpty() || nodes.stream().anyMatch(node -> node.has(Node.TEMPORARY_DISK));
  }

  public boolean tracksMemory() {
    return tracksMemory;
  }

  /** Those of the hosts that take jobs, in the order of {@link #all}. */
  public List<Node> among(Collection<String> hosts) {
    return hosts.stream()
        .filter(positions::containsKey)
        .map(positions::get)
        .distinct()
        .sorted()
        .map(nodes::get)
        .toList();
  }

  public static String hostList(List<Node> nodes) {
    return HostLists.compress(nodes.stream().map(node -> SlurmNames.node(node.name())).toList());
  }

  /** The most for each CPU that lets every one of the nodes fill all its CPUs. */
  public OptionalLong megabytesPerCpu(List<Node> nodes) {
    return nodes.stream()
        .flatMap(
            node ->
                node
                    .get(Node.MEMORY)
                    .map(memory -> Math.max(1, megabytes(memory) / node.cpus() / jobsPerCpu))
                    .stream())
        .mapToLong(Long::longValue)
        .min();
  }

  /** Rounded down: a node must have all that is declared. */
  static long megabytes(Memory memory) {
    return memory.bytes() >> 20;
  }
}
