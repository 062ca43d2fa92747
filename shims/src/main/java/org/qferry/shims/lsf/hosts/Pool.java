package org.qferry.shims.lsf.hosts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfCall;

/** An amount of a counted resource, and the hosts that draw on it. */
public record Pool(String resource, long total, long reserved, List<String> hosts) {

  /** By resource, those of single hosts first. */
  public static List<Pool> all(Cluster cluster) {
    List<LsfHost> hosts = LsfHost.all(cluster);
    List<Pool> pools = new ArrayList<>();
    for (LsfHost host : hosts) {
      List<Map<String, Long>> held =
          host.tenants().stream().map(tenant -> tenant.share().counted()).toList();
      pools.addAll(of(host.node().get(Node.COUNTED), held, List.of(host.name())));
    }
    List<Map<String, Long>> held =
        cluster.unfinishedJobs().stream()
            .filter(Job::isRunning)
            .flatMap(job -> job.run().stream())
            .map(run -> run.allocation().clusterWide())
            .toList();
    pools.addAll(
        of(cluster.site().get(Site.COUNTED), held, hosts.stream().map(LsfHost::name).toList()));
    return pools.stream()
        .collect(Collectors.groupingBy(Pool::resource, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /**
   * @param held what each job has taken of them
   */
  private static List<Pool> of(
      Optional<Map<String, Long>> totals, List<Map<String, Long>> held, List<String> hosts) {
    List<Pool> pools = new ArrayList<>();
    for (Map.Entry<String, Long> total : totals.orElse(Map.of()).entrySet()) {
      long reserved = held.stream().mapToLong(job -> job.getOrDefault(total.getKey(), 0L)).sum();
      pools.add(new Pool(total.getKey(), total.getValue(), reserved, hosts));
    }
    return pools;
  }

  /** For {@code -s}: of the resources that the operands name, or else all. */
  public static List<Pool> named(LsfCall asked) throws Complaint {
    List<Pool> pools = all(asked.cluster());
    for (String name : asked.operands()) {
      if (pools.stream().noneMatch(pool -> pool.resource().equals(name))) {
        throw Lsf.failure(name + ": Invalid resource name");
      }
    }
    if (pools.isEmpty()) {
      throw Lsf.failure("No resource defined");
    }
    return pools.stream()
        .filter(pool -> asked.operands().isEmpty() || asked.operands().contains(pool.resource()))
        .toList();
  }

  /** Each resource's name, and the pool that a host draws on if it has one. */
  public static Map<String, Optional<Pool>> seenFrom(String host, List<Pool> pools) {
    Map<String, Optional<Pool>> seen = new LinkedHashMap<>();
    for (Pool pool : pools) {
      seen.merge(
          pool.resource(),
          Optional.of(pool).filter(mine -> mine.hosts().contains(host)),
          (first, next) -> first.or(() -> next));
    }
    return seen;
  }

  public long free() {
    return Math.max(0, total - reserved);
  }

  public String location() {
    return String.join(" ", hosts) + " ";
  }
}
