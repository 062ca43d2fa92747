package org.qferry.shims.lsf.hosts;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.text.Grouping;
import org.qferry.shims.text.Text;

/** An amount of a counted resource, and the hosts that draw on it. */
public record SharedResource(String resource, long total, long reserved, List<String> hosts) {

  /** By resource, those of single hosts first. */
  public static List<SharedResource> all(Cluster cluster) {
    List<LsfHost> hosts = LsfHost.all(cluster);
    List<SharedResource> pools = new ArrayList<>();
    for (LsfHost host : hosts) {
      List<Map<String, Long>> held =
          host.jobs().stream().map(each -> each.share().counted()).toList();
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
    return Grouping.inOrder(pools, SharedResource::resource).values().stream()
        .flatMap(List::stream)
        .toList();
  }

  /**
   * @param held what each job has taken of them
   */
  private static List<SharedResource> of(
      Optional<Map<String, Long>> totals, List<Map<String, Long>> held, List<String> hosts) {
    List<SharedResource> pools = new ArrayList<>();
    for (Map.Entry<String, Long> total : totals.orElse(Map.of()).entrySet()) {
      long reserved = held.stream().mapToLong(job -> job.getOrDefault(total.getKey(), 0L)).sum();
      pools.add(new SharedResource(total.getKey(), total.getValue(), reserved, hosts));
    }
    return pools;
  }

  /** For {@code -s}: of the resources that the operands name, or else all. */
  public static List<SharedResource> named(ShimCall call) throws Complaint {
    List<SharedResource> pools = all(call.cluster());
    for (String name : call.operands()) {
      if (pools.stream().noneMatch(pool -> pool.resource().equals(name))) {
        throw Lsf.failure(name + ": Invalid resource name");
      }
    }
    if (pools.isEmpty()) {
      throw Lsf.failure("No resource defined");
    }
    return pools.stream().filter(pool -> call.selects(pool.resource())).toList();
  }

  /** Each resource's name, and the pool that a host draws on if it has one. */
  public static Map<String, Optional<SharedResource>> seenFrom(
      String host, List<SharedResource> pools) {
    Map<String, Optional<SharedResource>> seen = new LinkedHashMap<>();
    for (SharedResource pool : pools) {
      seen.merge(
          pool.resource(),
          Optional.of(pool).filter(mine -> mine.hosts().contains(host)),
          (first, next) -> first.or(() -> next));
    }
    return seen;
  }

  /** An amount under each name of {@link #seenFrom}, in columns so much wider than the names. */
  public static String row(
      Map<String, Optional<SharedResource>> pools,
      Function<SharedResource, String> amount,
      int wider) {
    StringJoiner row = new StringJoiner(" ");
    pools.forEach(
        (name, pool) -> row.add(Text.right(pool.map(amount).orElse("-"), name.length() + wider)));
    return row.toString();
  }

  public long free() {
    return Math.max(0, total - reserved);
  }

  public String location() {
    return String.join(" ", hosts) + " ";
  }
}
