package org.qferry.shims.maui.policy;

import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiText;

/** {@code diagnose -n}. */
final class NodeTable {
  private NodeTable() {}

  /**
   * Disk, swap, speed and load keep their columns, though the scheduler knows only what is
   * dedicated.
   */
  static void print(Predicate<String> isNamed, Invocation call, Cluster cluster) {
    PrintStream out = call.out();
    List<MauiNode> nodes =
        MauiNode.all(cluster).stream().filter(node -> isNamed.test(node.name())).toList();
    Map<String, Integer> bookings = new HashMap<>();
    Booking.all(cluster, call.now().toInstant())
        .forEach(
            booking ->
                booking
                    .processors()
                    .keySet()
                    .forEach(node -> bookings.merge(node, 1, Integer::sum)));
    out.println("diagnosing node table (" + nodes.size() + " slots)");
    out.println(
        format(
            "%-20s %8s %7s %13s %13s %13s %5s %6s %6s %3s %6s %3s %-30s %-30s %s\n",
            "Name",
            "State",
            "Procs",
            "Memory",
            "Disk",
            "Swap",
            "Speed",
            "Opsys",
            "Arch",
            "Par",
            "Load",
            "Res",
            "Classes",
            "Network",
            "Features"));
    for (MauiNode node : nodes) {
      out.println(row(node, bookings.getOrDefault(node.name(), 0), cluster));
    }
    long active = nodes.stream().filter(node -> node.dedicated() > 0).count();
    long idle = nodes.stream().filter(node -> node.state().equals("Idle")).count();
    out.println(
        format(
            "%-20s %8s %3d:%-3d",
            "-----",
            "---",
            nodes.stream().mapToInt(MauiNode::free).sum(),
            nodes.stream().mapToInt(node -> node.node().cpus()).sum()));
    out.println(
        format(
            "\nTotal Nodes: %d  (Active: %d  Idle: %d  Down: %d)\n",
            nodes.size(), active, idle, nodes.size() - active - idle));
  }

  private static String row(MauiNode node, int bookings, Cluster cluster) {
    long memory = node.node().get(Node.MEMORY).orElse(Memory.ZERO).megabytes();
    long disk = node.node().get(Node.TEMPORARY_DISK).orElse(Memory.ZERO).megabytes();
    return format(
        "%-20s %8s %3d:%-3d %6d:%-6d %6d:%-6d %6d:%-6d %5.2f %6s %6s DEF %6.2f %03d %-30s %-30s %s",
        node.name(),
        node.state(),
        node.free(),
        node.node().cpus(),
        Math.max(0, memory - node.dedicatedMemory().megabytes()),
        memory,
        disk,
        disk,
        0,
        0,
        1.0,
        "linux",
        node.arch(),
        (double) node.dedicated(),
        bookings,
        node.classes(cluster, '_'),
        "[DEFAULT]",
        MauiText.list(node.node().list(Node.FEATURES)));
  }
}
