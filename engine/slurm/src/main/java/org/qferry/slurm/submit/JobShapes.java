package org.qferry.slurm.submit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.Demands;

/** Settles at submission what the old systems decided at a job's start, and Slurm cannot. */
public final class JobShapes {
  private static final Origin CHOSEN = new Origin.Default("the choice at submission");

  private JobShapes() {}

  /** Whether it asks for a range of slots, and may start now. */
  public static boolean growsAtOnce(JobRequest job) {
    return job.chunks().size() == 1
        && job.chunks().get(0).get(Chunk.TASKS).filter(count -> !count.isExact()).isPresent()
        && Stream.of(Timing.HELD, Timing.BEGIN, Timing.DEPENDENCY, Timing.ARRAY)
            .noneMatch(job::has);
  }

  /**
   * The job with as many of its range of slots as are free.
   *
   * @param isAdmitted whether the site takes a job of that size
   */
  public static JobRequest grown(
      JobRequest job,
      String queue,
      Site site,
      List<NodeStatus> nodes,
      Predicate<JobRequest> isAdmitted)
      throws RefusedException {
    Chunk chunk = job.chunks().get(0);
    Count range = chunk.get(Chunk.TASKS).orElseThrow();
    Set<String> eligible =
        eligible(job, queue, site).stream()
            .flatMap(List::stream)
            .map(Node::name)
            .collect(Collectors.toSet());
    IntSummaryStatistics free =
        nodes.stream()
            .filter(
                status ->
                    eligible.contains(status.node().name())
                        && status.node().state() == Node.State.UP)
            .mapToInt(
                status ->
                    status.node().cpus()
                        - status.tenants().stream().mapToInt(tenant -> tenant.share().cpus()).sum())
            .map(cpus -> Math.max(0, cpus) / chunk.get(Chunk.CPUS_PER_TASK).orElse(1))
            .map(
                slots ->
                    chunk
                        .get(Chunk.TASKS_PER_NODE)
                        .map(each -> slots < each ? 0 : each)
                        .orElse(slots))
            .summaryStatistics();
    int least = range.min();
    int most = (int) Math.min(range.max(), chunk.has(Chunk.NODES) ? free.getMax() : free.getSum());
    while (least < most) {
      int slots = (least + most + 1) / 2;
      if (isAdmitted.test(withAtLeast(slots, job))) {
        least = slots;
      } else {
        most = slots - 1;
      }
    }
    return withAtLeast(least, job);
  }

  private static JobRequest withAtLeast(int slots, JobRequest job) {
    Chunk chunk = job.chunks().get(0);
    Sourced<Count> range = chunk.sourced(Chunk.TASKS).orElseThrow();
    return job.with(
        Resources.CHUNKS,
        List.of(chunk.with(Chunk.TASKS, new Count(slots, range.value().max()), range.origin())),
        job.origin(Resources.CHUNKS).orElseThrow());
  }

  /**
   * Slurm asks every node of a job for all that any of them needs. If too few nodes have that, each
   * chunk gets hosts by name.
   */
  static JobRequest withHostsIfUnlike(JobRequest job, String queue, Site site)
      throws RefusedException {
    if (job.chunks().size() == 1) {
      return job;
    }
    List<List<Node>> eligibleForAsked = eligible(job, queue, site);
    if (eligibleForAsked.size() != job.chunks().size()
        || eligibleForAsked.stream().anyMatch(List::isEmpty)) {
      return job;
    }
    List<Chunk> chunks = new ArrayList<>();
    List<List<Node>> eligible = new ArrayList<>();
    for (int at = 0; at < job.chunks().size(); at++) {
      for (Chunk chunk : countedInNodes(job.chunks().get(at), eligibleForAsked.get(at))) {
        chunks.add(chunk);
        eligible.add(eligibleForAsked.get(at));
      }
    }
    int widest =
        chunks.stream()
            .mapToInt(chunk -> chunk.fewestCpus() / chunk.fewestNodes())
            .max()
            .orElseThrow();
    List<String> features =
        chunks.stream().flatMap(chunk -> chunk.list(Chunk.FEATURES).stream()).toList();
    List<String> alike =
        eligible.stream()
            .flatMap(List::stream)
            .distinct()
            .filter(node -> node.cpus() >= widest && node.list(Node.FEATURES).containsAll(features))
            .map(Node::name)
            .toList();
    if (alike.size() >= chunks.stream().mapToInt(Chunk::fewestNodes).sum()
        && alike.containsAll(
            chunks.stream().flatMap(chunk -> chunk.get(Chunk.HOST).stream()).toList())) {
      return job;
    }
    Set<String> taken = new HashSet<>();
    Map<Integer, List<Chunk>> named = new TreeMap<>();
    // The chunk with the fewest hosts to choose from goes first, so that no other takes them.
    for (int at :
        IntStream.range(0, chunks.size())
            .boxed()
            .sorted(Comparator.comparing(i -> eligible.get(i).size()))
            .toList()) {
      Chunk chunk = chunks.get(at);
      List<String> hosts =
          eligible.get(at).stream()
              .filter(node -> !taken.contains(node.name()))
              .sorted(
                  Comparator.comparing((Node node) -> node.state() != Node.State.UP)
                      .thenComparing(node -> node.cpus() < widest))
              .limit(chunk.fewestNodes())
              .map(Node::name)
              .toList();
      if (hosts.size() < chunk.fewestNodes()) {
        return job;
      }
      taken.addAll(hosts);
      Chunk one =
          new Chunk(chunk.settings().without(Chunk.FEATURES))
              .with(Chunk.NODES, Count.exactly(1), CHOSEN);
      named.put(at, hosts.stream().map(host -> one.with(Chunk.HOST, host, CHOSEN)).toList());
    }
    return job.with(
        Resources.CHUNKS,
        named.values().stream().flatMap(List::stream).toList(),
        job.origin(Resources.CHUNKS).orElseThrow());
  }

  /** A count of tasks as full nodes and a last one. With no span, they fill the narrowest node. */
  private static List<Chunk> countedInNodes(Chunk chunk, List<Node> eligible) {
    if (!chunk.has(Chunk.TASKS)) {
      return List.of(new Chunk(chunk.settings().without(Chunk.PACKABLE)));
    }
    int tasks = chunk.fewestTasks();
    int narrowest =
        eligible.stream().mapToInt(Node::cpus).min().orElseThrow()
            / chunk.get(Chunk.CPUS_PER_TASK).orElse(1);
    int each =
        chunk
            .get(Chunk.TASKS_PER_NODE)
            .orElse(
                chunk.has(Chunk.NODES)
                    ? (tasks + chunk.fewestNodes() - 1) / chunk.fewestNodes()
                    : Math.max(1, narrowest));
    Chunk bare = new Chunk(chunk.settings().without(Chunk.TASKS).without(Chunk.PACKABLE));
    return Stream.of(
            bare.with(Chunk.NODES, Count.exactly(tasks / each), CHOSEN)
                .with(Chunk.TASKS_PER_NODE, each, CHOSEN),
            bare.with(Chunk.NODES, Count.exactly(1), CHOSEN)
                .with(Chunk.TASKS_PER_NODE, tasks % each, CHOSEN))
        .filter(
            part ->
                part.get(Chunk.NODES).orElseThrow().min() > 0
                    && part.get(Chunk.TASKS_PER_NODE).orElseThrow() > 0)
        .toList();
  }

  /** For each chunk. None if the site does not show the queue. */
  private static List<List<Node>> eligible(JobRequest job, String queue, Site site)
      throws RefusedException {
    SiteIndex index = new SiteIndex(site);
    Optional<SiteIndex.Pool> pool = index.pool(queue);
    return pool.isEmpty()
        ? List.of()
        : Demands.of(job, index, pool.get(), false).parts().stream()
            .map(
                part ->
                    (part.hosts().required().isEmpty() || job.has(Hosts.REQUIRED)
                            ? part.hosts().eligible()
                            : part.hosts().required())
                        .stream().mapToObj(at -> index.machines().get(at).node()).toList())
            .toList();
  }
}
