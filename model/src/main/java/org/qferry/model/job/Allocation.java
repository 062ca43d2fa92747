package org.qferry.model.job;

import java.util.List;
import java.util.Map;
import org.qferry.model.quantity.Memory;

/**
 * What a running job holds.
 *
 * @param nodes one share for each node; the script runs on the first
 * @param clusterWide licences and other resources that belong to no node
 */
public record Allocation(List<Share> nodes, Map<String, Long> clusterWide) {
  public Allocation {
    nodes = List.copyOf(nodes);
    clusterWide = Map.copyOf(clusterWide);
  }

  /**
   * A job's part of one node.
   *
   * @param cpuIds every thread of the cores held, in rising order
   * @param cpus how many CPUs it is charged for, which can be fewer than {@code cpuIds}
   * @param memory zero where memory is not tracked
   * @param gpus indexes into the node's GPUs
   */
  public record Share(
      String node,
      int tasks,
      List<Integer> cpuIds,
      int cpus,
      Memory memory,
      List<Integer> gpus,
      Map<String, Long> counted) {
    public Share {
      cpuIds = List.copyOf(cpuIds);
      gpus = List.copyOf(gpus);
      counted = Map.copyOf(counted);
    }
  }

  public String firstNode() {
    return nodes.get(0).node();
  }

  public List<String> nodeNames() {
    return nodes.stream().map(Share::node).toList();
  }

  public int tasks() {
    return nodes.stream().mapToInt(Share::tasks).sum();
  }

  public int cpus() {
    return nodes.stream().mapToInt(Share::cpus).sum();
  }

  public Memory memory() {
    return nodes.stream().map(Share::memory).reduce(Memory.ZERO, Memory::plus);
  }
}
