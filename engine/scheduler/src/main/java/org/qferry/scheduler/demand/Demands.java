package org.qferry.scheduler.demand;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.request.value.Selection;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.scheduler.capacity.SiteIndex;

/** Makes a {@link Demand} of a request. */
public final class Demands {
  /** Every key of a request that a demand depends on, but for its chunks. */
  public static final List<Key<JobRequest, ?>> KEYS =
      List.of(
          Resources.MEMORY,
          Resources.MEMORY_PER_PROCESS,
          Resources.GPUS,
          Resources.CPUS_PER_GPU,
          Resources.COUNTED,
          Resources.TEMPORARY_DISK,
          Resources.SHARING,
          Hosts.REQUIRED,
          Hosts.EXCLUDED,
          Hosts.CANDIDATES,
          Hosts.ARCH,
          Hosts.SELECTION,
          Hosts.ORDER,
          Layout.SOCKETS_PER_NODE,
          Layout.CORES_PER_SOCKET,
          Layout.THREADS_PER_CORE,
          Layout.TASKS_PER_CORE,
          Layout.TASKS_PER_SOCKET,
          Layout.TASKS_PER_GPU,
          Layout.MIN_CPUS_PER_NODE,
          Layout.HINT,
          Layout.OVER_NODES,
          Layout.OVER_SOCKETS,
          Layout.PACK_NODES,
          Layout.OVERCOMMIT,
          Layout.CONTIGUOUS,
          Layout.SPREAD,
          Layout.FEWEST_NODES,
          Layout.BIND_TO_GPUS,
          Layout.TASKS_FOLLOW_CPUS);

  /** Equal for two requests that make the same demand, wherever their values came from. */
  public record Signature(
      String queue,
      boolean wholeNodes,
      Map<Key<?, ?>, Object> job,
      List<Map<Key<?, ?>, Object>> chunks) {}

  public static Signature signature(JobRequest job, String queue, boolean wholeNodes) {
    return new Signature(
        queue,
        wholeNodes,
        values(job.settings(), KEYS),
        job.chunks().stream().map(c -> values(c.settings(), c.settings().keys())).toList());
  }

  private static <O> Map<Key<?, ?>, Object> values(
      Settings<O> settings, Collection<Key<O, ?>> keys) {
    Map<Key<?, ?>, Object> values = new HashMap<>();
    keys.forEach(key -> settings.get(key).ifPresent(value -> values.put(key, value)));
    return values;
  }

  /**
   * @param wholeNodes give it whole nodes, even if neither it nor this queue says so
   * @throws RefusedException if the request makes no sense at this site
   */
  public static Demand of(JobRequest job, SiteIndex site, SiteIndex.Pool pool, boolean wholeNodes)
      throws RefusedException {
    HostNames.check(job, site);
    checkGpus(job, site.site());
    List<ChunkDemand> parts = new ArrayList<>();
    for (Chunk chunk : job.chunks()) {
      boolean first = parts.isEmpty();
      Sizing sizing = new Sizing(job, chunk, first, site, pool.queue());
      ChunkSize size = sizing.size();
      ChunkDemand.MemoryNeed memory = sizing.memory();
      List<NodeRequirement> requirements = NodeRequirements.of(job, chunk, size, memory, site);
      ChunkDemand.HostSet hosts =
          HostNames.hostSet(job, requirements, size, first, site, pool.nodes());
      parts.add(
          new ChunkDemand(
              size, sizing.choices(), memory, sizing.gpus(), sizing.countedOnNodes(), hosts));
    }
    return new Demand(
        pool,
        parts,
        PlacementConstraints.of(job, site, pool.queue(), wholeNodes),
        clusterWide(job, site));
  }

  private static void checkGpus(JobRequest job, Site site) throws RefusedException {
    List<GpuRequest> gpus = job.list(Resources.GPUS);
    if (site.is(Placing.GPUS_PER_NODE_ONLY) && gpus.stream().anyMatch(r -> r.per() != Per.NODE)) {
      throw new RefusedException(new Refusal.GpusOnlyPerNode());
    }
    if (gpus.stream().map(request -> request.type().isPresent()).distinct().count() > 1) {
      throw new RefusedException(new Refusal.GpusWithAndWithoutType());
    }
  }

  private static Map<String, Long> clusterWide(JobRequest job, SiteIndex site) {
    Map<String, Long> counts = new HashMap<>();
    for (CountedResource resource : job.list(Resources.COUNTED)) {
      long times =
          switch (resource.per()) {
            case JOB -> 1;
            case NODE, SOCKET -> job.chunks().stream().mapToLong(Chunk::fewestNodes).sum();
            case TASK -> job.chunks().stream().mapToLong(Chunk::fewestTasks).sum();
          };
      if (site.clusterWide(resource.name()).isPresent() && resource.count() > 0) {
        long count =
            Math.min(resource.count(), Integer.MAX_VALUE) * Math.min(times, Integer.MAX_VALUE);
        counts.merge(resource.name(), count, (a, b) -> Math.max(a + b, Math.max(a, b)));
      }
    }
    return counts;
  }

  /** The names of the nodes that a selection allows. */
  public static List<String> nodesMeeting(Selection selection, SiteIndex site)
      throws RefusedException {
    Optional<String> unknown = Selections.unknownName(selection, site);
    if (unknown.isPresent()) {
      throw new RefusedException(
          new Refusal.UnknownName(Refusal.UnknownName.Kind.FEATURE, unknown.get()));
    }
    return site.machines().stream()
        .filter(machine -> Selections.holds(selection, machine))
        .map(machine -> machine.node().name())
        .toList();
  }

  private Demands() {}
}
