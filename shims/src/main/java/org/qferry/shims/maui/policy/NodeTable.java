package org.qferry.shims.maui.policy;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/** {@code diagnose -n}. */
final class NodeTable {
  private NodeTable() {}

  /**
   * Disk, swap, speed and load keep their columns, though the scheduler knows only what is
   * dedicated.
   */
  static void print(Predicate<String> isNamed, ShimCall call) {

    List<MauiNode> nodes =
        MauiNode.all(call.cluster()).stream().filter(node -> isNamed.test(node.name())).toList();
    Map<String, List<MauiReservation>> reservations =
        MauiReservation.byNode(MauiReservation.all(call));
    call.println("diagnosing node table (" + nodes.size() + " slots)");
    call.println(
        Text.header(
            "%-20s %8s %7s %13s %13s %13s %5s %6s %6s %3s %6s %3s %-30s %-30s %s\n",
            "Name State Procs Memory Disk Swap Speed Opsys Arch Par Load Res Classes Network Features"));
    for (MauiNode node : nodes) {
      call.println(
          row(node, reservations.getOrDefault(node.name(), List.of()).size(), call.cluster()));
    }
    long active = nodes.stream().filter(node -> node.dedicated() > 0).count();
    long idle = nodes.stream().filter(node -> node.state().equals("Idle")).count();
    call.printLine(
        "-----                     --- %3d:%-3d",
        nodes.stream().mapToInt(MauiNode::free).sum(),
        nodes.stream().mapToInt(node -> node.node().cpus()).sum());
    call.printLine(
        "\nTotal Nodes: %d  (Active: %d  Idle: %d  Down: %d)\n",
        nodes.size(), active, idle, nodes.size() - active - idle);
  }

  private static String row(MauiNode node, int reservations, Cluster cluster) {
    long memory = node.node().get(Node.MEMORY).orElse(Memory.ZERO).megabytes();
    long disk = node.node().get(Node.TEMPORARY_DISK).orElse(Memory.ZERO).megabytes();
    return Text.format(
        "%-20s %8s %3d:%-3d %6d:%-6d %6d:%-6d      0:0       1.00  linux %6s DEF %6.2f %03d %-30s %-30s %s",
        node.name(),
        node.state(),
        node.free(),
        node.node().cpus(),
        Math.max(0, memory - node.heldMemory().megabytes()),
        memory,
        disk,
        disk,
        node.arch(),
        (double) node.dedicated(),
        reservations,
        node.classes(cluster, '_'),
        "[DEFAULT]",
        MauiText.list(node.node().list(Node.FEATURES)));
  }
}
