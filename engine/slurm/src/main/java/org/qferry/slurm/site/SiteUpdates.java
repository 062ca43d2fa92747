package org.qferry.slurm.site;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;

/** Carries a manager's changes to queues and nodes over to Slurm. */
public final class SiteUpdates {
  private static final Origin A_MANAGER = new Origin.CommandLine("of a manager's command");

  private final ClusterSite now;
  private final List<List<String>> commands = new ArrayList<>();

  private SiteUpdates(ClusterSite now) {
    this.now = now;
  }

  /**
   * @param files the old site's, with any commands among the changes carried out
   */
  public static void apply(
      Slurm slurm, ClusterSite now, Optional<Site> files, List<SiteChange> changes)
      throws IOException, RefusedException {
    if (!now.showsNodes() || !now.showsPartitions()) {
      throw new RefusedException(new Refusal.NotAManager());
    }
    Site wanted = new ClusterSite(files, now.config(), now.partitions(), now.nodes()).site();
    for (SiteChange change : changes) {
      if (change instanceof SiteChange.Reserve) {
        throw new RefusedException(
            new Refusal.Unavailable(
                "Slurm keeps the reservations: use scontrol create reservation, or scontrol delete"));
      }
      wanted = change.applyTo(wanted, A_MANAGER);
    }
    SiteUpdates updates = new SiteUpdates(now);
    for (Queue queue : wanted.queues()) {
      updates.queue(queue, wanted, files);
    }
    wanted.nodes().forEach(updates::node);
    for (List<String> command : updates.commands) {
      Answer answer = slurm.order(command);
      if (!answer.succeeded()) {
        throw new RefusedException(
            answer.says("Invalid user id") || answer.says("permission denied")
                ? new Refusal.NotAManager()
                : new Refusal.Unavailable(answer.cause()));
      }
    }
  }

  private void queue(Queue queue, Site wanted, Optional<Site> files) {
    String name = "PartitionName=" + now.partition(queue.name());
    Optional<Queue> before = now.site().queue(queue.name());
    boolean wasInFiles = now.files().flatMap(site -> site.queue(queue.name())).isPresent();
    if (before.isEmpty()) {
      scontrol("create", name, "Nodes=ALL", state(queue, wanted), longest(queue));
    } else if (wasInFiles && files.flatMap(site -> site.queue(queue.name())).isEmpty()) {
      scontrol("delete", name);
    } else {
      if (!state(queue, wanted).equals(state(before.get(), now.site()))) {
        scontrol("update", name, state(queue, wanted));
      } else if (now.site().is(Site.STOPPED) && !wanted.is(Site.STOPPED)) {
        scontrol("update", name, queue.is(Queue.CLOSED) ? "State=DRAIN" : "State=UP");
      }
      if (!longest(queue).equals(longest(before.get()))) {
        scontrol("update", name, longest(queue));
      }
    }
  }

  private static String state(Queue queue, Site site) {
    boolean closed = queue.is(Queue.CLOSED);
    return queue.is(Queue.STOPPED) || site.is(Site.STOPPED)
        ? (closed ? "State=INACTIVE" : "State=DOWN")
        : (closed ? "State=DRAIN" : "State=UP");
  }

  private static String longest(Queue queue) {
    return "MaxTime=" + longestTime(queue);
  }

  static String longestTime(Queue queue) {
    return queue
        .get(Queue.MAXIMUM)
        .flatMap(most -> most.get(Bounds.WALLTIME))
        .map(time -> Long.toString(SlurmFields.minutes(time)))
        .orElse("UNLIMITED");
  }

  private void node(Node node) {
    Node live = now.inSlurm().node(SlurmNames.node(node.name())).orElse(null);
    if (live == null) {
      return;
    }
    String name = "NodeName=" + live.name();
    if (node.state() != live.state()) {
      switch (node.state()) {
        case UP -> scontrol("update", name, "State=RESUME");
        case DRAINED -> scontrol("update", name, "State=DRAIN", "Reason=" + SiteQueries.NO_REASON);
        case DOWN -> scontrol("update", name, "State=DOWN", "Reason=" + SiteQueries.NO_REASON);
      }
    }
    if (!node.get(Node.NOTE).equals(live.get(Node.NOTE))) {
      scontrol("update", name, "Comment=" + node.get(Node.NOTE).orElse(""));
    }
    List<String> old = now.site().node(node.name()).orElse(node).list(Node.FEATURES);
    if (!old.equals(node.list(Node.FEATURES))) {
      // Slurm's features also stand for the node's arch, type and groups.
      Set<String> features = new LinkedHashSet<>(live.list(Node.FEATURES));
      old.forEach(feature -> features.remove(SlurmNames.feature(feature)));
      node.list(Node.FEATURES).forEach(feature -> features.add(SlurmNames.feature(feature)));
      String list = String.join(",", features);
      scontrol("update", name, "AvailableFeatures=" + list, "ActiveFeatures=" + list);
    }
  }

  private void scontrol(String... words) {
    commands.add(Stream.concat(Stream.of("scontrol"), Stream.of(words)).toList());
  }
}
