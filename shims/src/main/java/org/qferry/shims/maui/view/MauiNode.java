package org.qferry.shims.maui.view;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.shims.text.NodeFacts;

/** A node as Maui shows it. */
public record MauiNode(NodeStatus status) implements NodeFacts {
  public static List<MauiNode> all(Cluster cluster) {
    return cluster.nodes().stream()
        .filter(status -> status.node().cpus() > 0)
        .map(MauiNode::new)
        .toList();
  }

  public boolean isUp() {
    return node().state() == Node.State.UP;
  }

  public int dedicated() {
    return status.tenants().stream().mapToInt(each -> each.share().cpus()).sum();
  }

  public int free() {
    return isUp() ? Math.max(0, node().cpus() - dedicated()) : 0;
  }

  public String arch() {
    return node().get(Node.ARCH).orElse(MauiText.NONE);
  }

  public String state() {
    return switch (node().state()) {
      case DOWN -> "Down";
      case DRAINED -> dedicated() > 0 ? "Draining" : "Drained";
      case UP -> dedicated() == 0 ? "Idle" : free() > 0 ? "Running" : "Busy";
    };
  }

  public boolean serves(Queue queue) {
    return !queue.routes()
        && queue.get(Queue.NODES).map(nodes -> nodes.contains(name())).orElse(true);
  }

  /**
   * {@code [short 1:4]}: for each queue, the processors that its own jobs leave, and all of them.
   */
  public String classes(Cluster cluster, char separator) {
    Map<String, Integer> used = new HashMap<>();
    for (NodeStatus.Tenant each : status.tenants()) {
      cluster
          .jobs(each.job())
          .forEach(job -> used.merge(job.queue(), each.share().cpus(), Integer::sum));
    }
    List<String> classes = new ArrayList<>();
    for (Queue queue : cluster.site().queues().stream().filter(this::serves).toList()) {
      int left = Math.max(0, node().cpus() - used.getOrDefault(queue.name(), 0));
      classes.add(queue.name() + separator + left + ":" + node().cpus());
    }
    return MauiText.list(classes);
  }
}
