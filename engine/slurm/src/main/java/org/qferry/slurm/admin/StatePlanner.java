package org.qferry.slurm.admin;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.SiteQueries;

/** Plans the opening and closing of queues and nodes, notes on nodes, and reservations. */
public record StatePlanner(ClusterSite site, ChangePlan plan) {
  private static final Origin A_MANAGER = new Origin.CommandLine("of a manager's command");

  /**
   * @param before the site before its settings changed
   * @param after the same afterwards. Both are the one in force, if no setting changes.
   */
  public void plan(Site before, Site after, List<SiteChange> changes) throws RefusedException {
    Site wanted = after;
    Set<String> named = new HashSet<>();
    for (SiteChange change : changes) {
      wanted = change.applyTo(wanted, A_MANAGER);
      if (change instanceof SiteChange.CloseQueue close) {
        named.add(close.queue());
      } else if (change instanceof SiteChange.StopQueue stop) {
        named.add(stop.queue());
      } else if (change instanceof SiteChange.SetNodeState state) {
        inSlurm(state.node()).ifPresent(node -> setState(node, state.state()));
      } else if (change instanceof SiteChange.NoteNode note) {
        inSlurm(note.node()).ifPresent(node -> setNote(node, note.note()));
      } else if (change instanceof SiteChange.Reserve reserve) {
        plan.ofController.add(ReservationOrders.of(reserve));
      }
    }
    for (Queue queue : wanted.queues()) {
      String state = state(queue, wanted);
      String partition = site.partition(queue.name());
      Optional<String> old = before.queue(queue.name()).map(it -> state(it, before));
      if (!site.hasPartition(queue.name()) && old.isPresent()) {
        if (named.contains(queue.name())) {
          throw ChangePlan.refusal(
              "Slurm has no partition "
                  + partition
                  + ". Add this line to "
                  + site.config().file()
                  + ", and run scontrol reconfigure:\n  PartitionName="
                  + partition
                  + " Nodes=ALL State="
                  + state);
        }
      } else if (named.contains(queue.name()) || !old.equals(Optional.of(state))) {
        plan.partition(partition).put("State", state.equals("UP") ? "" : state);
      }
    }
  }

  private static String state(Queue queue, Site site) {
    boolean closed = queue.is(Queue.CLOSED);
    return queue.is(Queue.STOPPED) || site.is(Site.STOPPED)
        ? (closed ? "INACTIVE" : "DOWN")
        : (closed ? "DRAIN" : "UP");
  }

  private Optional<Node> inSlurm(String host) {
    String name = SlurmNames.node(host);
    return site.live().nodes().orElseThrow().stream()
        .filter(node -> node.name().equals(name))
        .findAny();
  }

  /** slurmctld saves a node's state and comment by itself. */
  private void setState(Node node, Node.State state) {
    if (state == Node.State.UP) {
      plan.resumedNodes.add(node.name());
    }
    if (state != node.state()) {
      plan.ofController.add(new ChangePlan.Order(update(node, state), update(node, node.state())));
    }
  }

  private static List<String> update(Node node, Node.State state) {
    String name = "NodeName=" + node.name();
    return state == Node.State.UP
        ? List.of("scontrol", "update", name, "State=RESUME")
        : List.of(
            "scontrol",
            "update",
            name,
            state == Node.State.DOWN ? "State=DOWN" : "State=DRAIN",
            "Reason=" + SiteQueries.NO_REASON);
  }

  private void setNote(Node node, String note) {
    Function<String, List<String>> noting =
        text -> List.of("scontrol", "update", "NodeName=" + node.name(), "Comment=" + text);
    String old = node.get(Node.NOTE).orElse("");
    if (!note.equals(old)) {
      plan.ofController.add(new ChangePlan.Order(noting.apply(note), noting.apply(old)));
    }
  }
}
