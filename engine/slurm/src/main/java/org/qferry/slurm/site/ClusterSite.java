package org.qferry.slurm.site;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.qferry.cluster.wrapper.Mailer;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.SiteIndex;

/**
 * The site that a command sees. The old site's files, if there are any, give its queues, defaults
 * and limits; Slurm always gives the state of queues and nodes, unless its PrivateData keeps them
 * from the caller.
 */
public final class ClusterSite implements TargetCluster {
  /** Stands for the default partition, where the caller may not know its name. */
  public static final String UNSEEN_DEFAULT = "(default)";

  private final Optional<Site> files;
  private final Config config;
  private final Optional<List<SiteQueries.Partition>> partitions;
  private final Optional<List<Node>> nodes;
  private final Set<String> nodeNames;
  private final Site inSlurm;
  private final Site site;
  private @Nullable Admission admission;

  ClusterSite(
      Optional<Site> files,
      Config config,
      Optional<List<SiteQueries.Partition>> partitions,
      Optional<List<Node>> nodes) {
    this.files = files;
    this.config = config;
    this.partitions = partitions;
    this.nodes = nodes;
    nodeNames = nodes.orElse(List.of()).stream().map(Node::name).collect(Collectors.toSet());
    inSlurm = SiteQueries.of(config, partitions.orElse(List.of()), nodes.orElse(List.of()));
    site = files.map(this::withStates).orElse(inSlurm);
  }

  @Override
  public Site site() {
    return site;
  }

  public Config config() {
    return config;
  }

  /** If not, Slurm alone decides what is admitted. */
  public boolean hasFiles() {
    return files.isPresent();
  }

  Optional<Site> files() {
    return files;
  }

  public boolean showsPartitions() {
    return partitions.isPresent();
  }

  public boolean showsNodes() {
    return nodes.isPresent();
  }

  /** Whether Slurm has it, as far as the caller can tell. */
  public boolean hasPartition(String queue) {
    return partitions.isEmpty() || inSlurm.queue(partition(queue)).isPresent();
  }

  Optional<List<SiteQueries.Partition>> partitions() {
    return partitions;
  }

  Optional<List<Node>> nodes() {
    return nodes;
  }

  /** Partitions and nodes, under Slurm's names. */
  Site inSlurm() {
    return inSlurm;
  }

  /** It keeps answers from call to call, so lock it while using it. */
  public synchronized Admission admission() {
    if (admission == null) {
      admission = new Admission(new SiteIndex(site));
    }
    return admission;
  }

  @Override
  public boolean hasNode(String host) {
    return nodes.isPresent()
        ? nodeNames.contains(SlurmNames.node(host))
        : TargetCluster.super.hasNode(host);
  }

  @Override
  public boolean routesFrom(String queue) {
    return config.hasJobSubmitScript()
        && site.queue(queue).filter(Queue::routes).isPresent()
        && hasPartition(queue);
  }

  @Override
  public Optional<Mailer> mailer() {
    return Optional.of(Mailer.of(site)).filter(mailer -> new File(mailer.program()).canExecute());
  }

  /** As scontrol takes it. */
  public String longestTime(String queue) {
    return (showsPartitions() ? inSlurm.queue(partition(queue)) : site.queue(queue))
        .map(SiteUpdates::longestTime)
        .orElse("UNLIMITED");
  }

  @Override
  public String partition(String queue) {
    return inSlurm.queue(queue).isPresent() || files.isEmpty()
        ? queue
        : SlurmNames.partition(queue);
  }

  public String queue(String partition) {
    return site.queue(partition).isPresent()
        ? partition
        : site.queues().stream()
            .map(Queue::name)
            .filter(name -> SlurmNames.partition(name).equals(partition))
            .findFirst()
            .orElse(partition);
  }

  /** Partitions that the old site never had are queues too, so that their jobs have a place. */
  private Site withStates(Site old) {
    Map<String, Node> live = new HashMap<>();
    inSlurm.nodes().forEach(node -> live.put(node.name(), node));
    List<Node> allNodes = new ArrayList<>();
    for (Node node : old.nodes()) {
      // Slurm judges a job whose submitter may not know which nodes are up.
      allNodes.add(
          nodes.isEmpty()
              ? node.with(Node.STATE, Node.State.UP, SiteQueries.SLURM)
              : withState(node, live.remove(SlurmNames.node(node.name()))));
    }
    inSlurm.nodes().stream().filter(node -> live.containsKey(node.name())).forEach(allNodes::add);

    Map<String, Queue> others = new LinkedHashMap<>();
    inSlurm.queues().forEach(queue -> others.put(queue.name(), queue));
    List<Queue> queues = new ArrayList<>();
    for (Queue queue : old.queues()) {
      Queue partition = others.remove(partition(queue.name()));
      queues.add(
          partition == null
              ? queue
              : like(like(queue, partition, Queue.CLOSED), partition, Queue.STOPPED));
    }
    queues.addAll(others.values());
    return new Site(
        old.dialect(),
        old.settings().withDefault(Site.SERVER_NAME, config.controller(), SiteQueries.SLURM),
        allNodes,
        queues);
  }

  private static Queue like(Queue queue, Queue partition, Key<Queue, Boolean> flag) {
    return queue.is(flag) == partition.is(flag)
        ? queue
        : queue.with(flag, partition.is(flag), SiteQueries.SLURM);
  }

  /** A node that Slurm lacks is down, unless it never took jobs. */
  private static Node withState(Node node, @Nullable Node live) {
    if (live == null) {
      return node.cpus() == 0 ? node : node.with(Node.STATE, Node.State.DOWN, SiteQueries.SLURM);
    }
    Node stated =
        new Node(node.name(), node.origin(), node.settings().without(Node.NOTE))
            .with(Node.STATE, live.state(), SiteQueries.SLURM);
    return live.get(Node.NOTE)
        .map(note -> stated.with(Node.NOTE, note, SiteQueries.SLURM))
        .orElse(stated);
  }
}
