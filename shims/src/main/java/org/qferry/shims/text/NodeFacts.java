package org.qferry.shims.text;

import java.util.Set;
import java.util.function.Predicate;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;

/** What every dialect shows of a node. */
public interface NodeFacts {
  NodeStatus status();

  /** Tests for the nodes of a queue. One that names none has all. */
  static Predicate<Node> in(Queue queue) {
    Set<String> names = Set.copyOf(queue.list(Queue.NODES));
    return node -> !queue.has(Queue.NODES) || names.contains(node.name());
  }

  default Node node() {
    return status().node();
  }

  default String name() {
    return node().name();
  }

  default Memory heldMemory() {
    return status().heldMemory();
  }
}
