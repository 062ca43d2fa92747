package org.qferry.shims.lsf.view;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;

/** An amount of a counted resource, and the hosts that draw on it. */
public record Pool(String resource, long total, long reserved, List<String> hosts) {
  /** By resource, those of single hosts first. */
  public static List<Pool> all(Cluster cluster) {
    List<LsfHost> hosts = LsfHost.all(cluster);
    Map<String, List<Pool>> pools = new LinkedHashMap<>();
    Consumer<Pool> add =
        pool -> pools.computeIfAbsent(pool.resource(), name -> new ArrayList<>()).add(pool);
    for (LsfHost host : hosts) {
      host.node()
          .get(Node.COUNTED)
          .orElse(Map.of())
          .forEach(
              (name, total) ->
                  add.accept(
                      new Pool(
                          name,
                          total,
                          host.tenants().stream()
                              .mapToLong(tenant -> tenant.share().counted().getOrDefault(name, 0L))
                              .sum(),
                          List.of(host.name()))));
    }
    List<Allocation> held =
        cluster.jobs().stream()
            .filter(Job::isRunning)
            .flatMap(job -> job.run().stream())
            .map(Run::allocation)
            .toList();
    List<String> everywhere = hosts.stream().map(LsfHost::name).toList();
    cluster
        .site()
        .get(Site.COUNTED)
        .orElse(Map.of())
        .forEach(
            (name, total) ->
                add.accept(
                    new Pool(
                        name,
                        total,
                        held.stream()
                            .mapToLong(job -> job.clusterWide().getOrDefault(name, 0L))
                            .sum(),
                        everywhere)));
    return pools.values().stream().flatMap(List::stream).toList();
  }

  /** For {@code -s}: of the resources that the operands name, or else all. */
  public static List<Pool> named(Asked asked) throws Complaint {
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
