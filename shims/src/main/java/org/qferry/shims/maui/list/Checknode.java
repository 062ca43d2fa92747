package org.qferry.shims.maui.list;

import static java.util.stream.Collectors.joining;
import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.util.List;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.Booking;
import org.qferry.shims.maui.view.MauiClient;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Options;

/** {@code checknode}. */
public final class Checknode {
  public static final MauiSyntax SYNTAX = new MauiSyntax("[-v] NODE...", "-v", "", 1);

  private Checknode() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = SYNTAX.parse(call);
    MauiClient.require(MauiClient.maySeeAll(call, cluster), call);
    List<MauiNode> nodes = MauiNode.all(cluster);
    List<Booking> bookings = Booking.all(cluster, call.now().toInstant());
    for (String name : options.operands()) {
      Teaching.show(call, "scontrol", "show", "node", name);
      print(
          nodes.stream()
              .filter(node -> node.name().equals(name))
              .findFirst()
              .orElseThrow(
                  () -> MauiText.failure(call, "ERROR:  cannot locate node '" + name + "'")),
          bookings,
          call,
          cluster);
    }
    return 0;
  }

  private static void print(
      MauiNode node, List<Booking> bookings, Invocation call, Cluster cluster) {
    PrintStream out = call.out();
    out.println("\n\nchecking node " + node.name() + "\n");
    out.println(format("State: %9s", node.state()));
    out.println(
        "Configured Resources: "
            + resources(node.node().cpus(), node.node().get(Node.MEMORY).orElse(Memory.ZERO)));
    out.println("Dedicated  Resources: " + resources(node.dedicated(), node.dedicatedMemory()));
    out.println(format("Opsys: %13s  Arch: %11s", "linux", node.arch()));
    out.println("Network:    [DEFAULT]");
    out.println("Features:   " + MauiText.list(node.node().list(Node.FEATURES)));
    out.println("Attributes: [Batch]");
    out.println("Classes:    " + node.classes(cluster, ' '));
    out.println("\nReservations:");
    List<Booking> own =
        bookings.stream().filter(booking -> booking.processors().containsKey(node.name())).toList();
    for (Booking booking : own) {
      out.println(
          format(
              "  %s '%s'(x%d)  %s -> %s (%s)",
              booking.type(),
              booking.name(),
              booking.job().isPresent() ? booking.processors().getOrDefault(node.name(), 0) : 1,
              MauiText.until(booking.start(), call),
              booking.endsIn(call),
              booking.duration()));
    }
    if (own.isEmpty()) {
      out.println("NOTE:  no reservations on node");
    }
    if (!node.status().tenants().isEmpty()) {
      out.println(
          "JobList:  "
              + node.status().tenants().stream()
                  .map(tenant -> tenant.job().toString())
                  .collect(joining(",")));
    }
    out.println();
  }

  private static String resources(int processors, Memory memory) {
    return processors == 0
        ? MauiText.NONE
        : "PROCS: "
            + processors
            + (memory.exceeds(Memory.ZERO) ? "  MEM: " + MauiText.size(memory) : "");
  }
}
