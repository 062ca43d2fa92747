package org.qferry.shims.maui.list;

import java.util.List;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiReservation;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;

/** {@code checknode}. */
public record Checknode(ShimCall call) {

  public int run() throws Complaint {
    MauiRights.require(MauiRights.maySeeAll(call), call);
    List<MauiNode> nodes = MauiNode.all(call.cluster());
    List<MauiReservation> reservations = MauiReservation.all(call);
    for (String name : call.operands()) {
      MauiNode node =
          nodes.stream().filter(each -> each.name().equals(name)).findFirst().orElse(null);
      if (node == null) {
        throw MauiText.failure(call, "ERROR:  cannot locate node '" + name + "'");
      }
      print(node, reservations.stream().filter(each -> each.isOn(node)).toList());
    }
    return 0;
  }

  private void print(MauiNode node, List<MauiReservation> reservations) {
    call.printLine(
        """


    checking node %s

    State: %9s
    Configured Resources: %s
    Dedicated  Resources: %s
    Opsys:         linux  Arch: %11s
    Network:    [DEFAULT]
    Features:   %s
    Attributes: [Batch]
    Classes:    %s

    Reservations:""",
        node.name(),
        node.state(),
        resources(node.node().cpus(), node.node().get(Node.MEMORY).orElse(Memory.ZERO)),
        resources(node.dedicated(), node.heldMemory()),
        node.arch(),
        MauiText.list(node.node().list(Node.FEATURES)),
        node.classes(call.cluster(), ' '));
    for (MauiReservation each : reservations) {
      call.printLine(
          "  %s '%s'(x%d)  %s -> %s (%s)",
          each.type(),
          each.name(),
          each.tasksOn(node.name()),
          each.startsIn(call),
          each.endsIn(call),
          each.duration());
    }
    if (reservations.isEmpty()) {
      call.println("NOTE:  no reservations on node");
    }
    List<String> jobs =
        node.status().tenants().stream().map(each -> each.job().toString()).toList();
    call.println(jobs.isEmpty() ? "" : "JobList:  " + String.join(",", jobs) + "\n");
  }

  private static String resources(int processors, Memory memory) {
    return processors == 0
        ? MauiText.NONE
        : "PROCS: "
            + processors
            + (memory.exceeds(Memory.ZERO) ? "  MEM: " + MauiText.size(memory) : "");
  }
}
