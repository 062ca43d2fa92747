package org.qferry.migration.verify.run;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.verify.check.Observation;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.migration.verify.probe.Probe;
import org.qferry.migration.verify.probe.Wish;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.scheduler.policy.JobCredentials;

/** The kinds of job that can be run without getting in anybody's way, and the nodes for them. */
final class JobPool {
  /** A job asks for this if its queue lets it, so that Slurm plans with no more. */
  private static final int MINUTES = 10;

  private static final int MOST_NODES_FOR_A_QUEUE = 32;

  private final OldSystem old;
  private final Site site;
  private List<Observation> kinds;
  private final Map<String, List<Node>> nodes = new HashMap<>();

  /**
   * @param seen jobs that run in the same queue in both systems
   * @param idle nodes, by Slurm's names
   */
  JobPool(OldSystem old, LiveCluster cluster, List<Observation> seen, Set<String> idle) {
    this.old = old;
    // No node of a reservation is used, and where those lie is another check's matter.
    site = without(old.site(), Policy.RESERVATIONS);
    Set<String> free = new HashSet<>(idle);
    cluster.reservations().forEach(reservation -> reservation.nodes().forEach(free::remove));
    Set<JobCredentials> distinct = new HashSet<>();
    kinds =
        seen.stream()
            .filter(
                kind -> cluster.partitionSetting(kind.slurm().partition(), "State").equals("UP"))
            .filter(kind -> distinct.add(kind.old().credentials()))
            .filter(
                kind ->
                    !nodes
                        .computeIfAbsent(kind.old().queue(), queue -> usable(kind, cluster, free))
                        .isEmpty())
            .toList();
  }

  /** For one whose jobs fail before they begin. */
  void leaveOut(String queue) {
    kinds = kinds.stream().filter(kind -> !kind.old().queue().equals(queue)).toList();
  }

  static Site without(Site site, Key<Site, ?> key) {
    return new Site(site.dialect(), site.settings().without(key), site.nodes(), site.queues());
  }

  private List<Node> usable(Observation kind, LiveCluster cluster, Set<String> free) {
    Set<String> inPartition =
        cluster.site().queue(kind.slurm().partition()).stream()
            .flatMap(partition -> partition.list(Queue.NODES).stream())
            .filter(free::contains)
            .collect(toSet());
    return old.nodesFor(kind.old()).stream()
        .filter(node -> inPartition.contains(SlurmNames.node(node.name())))
        .filter(node -> pin(kind, node).filter(new OldQueue(old, site)::start).isPresent())
        .limit(MOST_NODES_FOR_A_QUEUE)
        .toList();
  }

  OldSystem old() {
    return old;
  }

  /** The old site, as it judges these jobs. */
  Site site() {
    return site;
  }

  /** No two count towards the same parties. */
  List<Observation> kinds() {
    return kinds;
  }

  List<Node> nodesFor(Observation kind) {
    return nodes.getOrDefault(kind.old().queue(), List.of());
  }

  Optional<PinnedJob> pin(Observation kind, Node node) {
    return pin(kind, node, UnaryOperator.identity());
  }

  /** Absent if the old site would not run the changed job in the same queue. */
  Optional<PinnedJob> pin(Observation kind, Node node, UnaryOperator<Probe> change) {
    Probe probe = change.apply(kind.probe());
    return PinnedJob.of(kind, probe.with(Wish.MINUTES, MINUTES), node.name(), old)
        .or(() -> PinnedJob.of(kind, probe, node.name(), old))
        .filter(job -> job.size().nodes() == 1);
  }

  /** Starts the largest job of the kind that the old site would, of at most this size. */
  Optional<PinnedJob> startLargest(
      OldQueue queue, Observation kind, List<Node> among, Wish measure, long most) {
    for (long size = most; size > 0; size /= 2) {
      long asked = size;
      Optional<PinnedJob> job =
          among.stream()
              .flatMap(node -> pin(kind, node, probe -> probe.with(measure, asked)).stream())
              .filter(queue::start)
              .findFirst();
      if (job.isPresent()) {
        return job;
      }
    }
    return Optional.empty();
  }
}
