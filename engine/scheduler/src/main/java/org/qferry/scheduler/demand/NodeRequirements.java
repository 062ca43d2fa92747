package org.qferry.scheduler.demand;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Node;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;

/** Lists what a chunk requires of each of its nodes, in the order in which causes are reported. */
public final class NodeRequirements {
  private final JobRequest job;
  private final Chunk chunk;
  private final List<NodeRequirement> found = new ArrayList<>();

  private NodeRequirements(JobRequest job, Chunk chunk) {
    this.job = job;
    this.chunk = chunk;
  }

  public static List<NodeRequirement> of(
      JobRequest job, Chunk chunk, ChunkSize size, ChunkDemand.MemoryNeed memory, SiteIndex site) {
    NodeRequirements list = new NodeRequirements(job, chunk);
    list.hosts(site);
    list.features();
    list.cpus(size);
    list.memory(memory, size);
    list.disk(site);
    list.layout(Layout.SOCKETS_PER_NODE, "sockets", Machine::sockets);
    list.layout(Layout.CORES_PER_SOCKET, "cores in a socket", Machine::coresPerSocket);
    list.layout(
        Layout.THREADS_PER_CORE,
        "threads in a core",
        m -> m.node().get(Node.TOPOLOGY).map(Node.Topology::threadsPerCore).orElse(1));
    return list.found;
  }

  private void hosts(SiteIndex site) {
    chunk
        .get(Chunk.HOST)
        .ifPresent(
            host ->
                add(
                    Need.HOSTS,
                    "the host " + host,
                    chunk.origin(Chunk.HOST),
                    m -> m.name().equals(host),
                    m -> "another name"));
    Set<String> excluded = Set.copyOf(HostNames.expand(job.list(Hosts.EXCLUDED), site));
    if (!excluded.isEmpty()) {
      add(
          Need.HOSTS,
          "a host that it does not exclude",
          job.origin(Hosts.EXCLUDED),
          m -> !excluded.contains(m.name()),
          m -> "an excluded name");
    }
    if (!job.list(Hosts.CANDIDATES).isEmpty()) {
      Set<Integer> candidates = HostNames.preferences(job.list(Hosts.CANDIDATES), site).keySet();
      add(
          Need.HOSTS,
          "one of the hosts that it lists",
          job.origin(Hosts.CANDIDATES),
          m -> candidates.contains(m.index()),
          m -> "another name");
    }
  }

  private void features() {
    for (String feature : chunk.list(Chunk.FEATURES)) {
      add(
          Need.FEATURES,
          "the feature " + feature,
          chunk.origin(Chunk.FEATURES),
          m -> m.node().list(Node.FEATURES).contains(feature),
          NodeRequirements::featuresOf);
    }
    job.get(Hosts.SELECTION)
        .ifPresent(
            selection ->
                add(
                    Need.FEATURES,
                    "a node that meets its selection",
                    job.origin(Hosts.SELECTION),
                    m -> Selections.holds(selection, m),
                    NodeRequirements::featuresOf));
    // A Slurm site has no arch of its own, and keeps it as a feature.
    job.get(Hosts.ARCH)
        .ifPresent(
            arch ->
                add(
                    Need.ARCH,
                    "the arch " + arch,
                    job.origin(Hosts.ARCH),
                    m ->
                        m.node()
                            .get(Node.ARCH)
                            .map(arch::equals)
                            .orElseGet(() -> m.node().list(Node.FEATURES).contains(arch)),
                    m -> m.node().get(Node.ARCH).map(own -> "the arch " + own).orElse("no arch")));
  }

  private static String featuresOf(Machine machine) {
    List<String> features = machine.node().list(Node.FEATURES);
    return features.isEmpty() ? "no features" : "the features " + String.join(",", features);
  }

  private void cpus(ChunkSize size) {
    found.add(
        new NodeRequirement(
            Need.CPUS_PER_NODE,
            Amounts.of(size.cpusPerNode(), "CPU") + " on one node",
            Stream.of(
                    chunk.origin(Chunk.TASKS_PER_NODE),
                    chunk.origin(Chunk.CPUS_PER_TASK),
                    job.origin(Layout.MIN_CPUS_PER_NODE),
                    job.origin(Resources.CPUS_PER_GPU))
                .flatMap(Optional::stream)
                .distinct()
                .toList(),
            // CPUs that come only with the GPUs are counted along with those.
            m -> size.cpusPerGpu() > 0 || m.cpus() >= size.cpusPerNode(),
            m -> Amounts.of(m.cpus(), "CPU")));
  }

  private void memory(ChunkDemand.MemoryNeed memory, ChunkSize size) {
    Memory least =
        Collections.max(
            List.of(
                new Memory(memory.perNode()),
                new Memory(memory.perCpu()),
                new Memory(memory.perTask()).times(size.tasksPerNode().min())));
    if (least.bytes() > 0) {
      add(
          Need.MEMORY,
          Amounts.of(least) + " of memory on one node",
          memoryOrigin(job, chunk),
          m -> !least.exceeds(m.node().get(Node.MEMORY).orElse(least)),
          m -> Amounts.of(m.node().get(Node.MEMORY).orElse(Memory.ZERO)));
    }
  }

  /** Where a chunk's memory was asked for, if it was. */
  public static Optional<Origin> memoryOrigin(JobRequest job, Chunk chunk) {
    return chunk
        .origin(Chunk.MEMORY)
        .or(() -> job.origin(Resources.MEMORY))
        .or(() -> job.origin(Resources.MEMORY_PER_PROCESS));
  }

  private void disk(SiteIndex site) {
    job.get(Resources.TEMPORARY_DISK)
        .ifPresent(
            disk ->
                add(
                    Need.DISK,
                    Amounts.of(disk) + " of temporary disk",
                    job.origin(Resources.TEMPORARY_DISK),
                    m ->
                        !disk.exceeds(diskOf(m))
                            || (!m.node().has(Node.TEMPORARY_DISK)
                                && site.site().measuredItsDisks()),
                    m -> Amounts.of(diskOf(m))));
  }

  private static Memory diskOf(Machine machine) {
    return machine.node().get(Node.TEMPORARY_DISK).orElse(Memory.ZERO);
  }

  private void layout(Key<JobRequest, Integer> key, String what, ToIntFunction<Machine> has) {
    job.get(key)
        .ifPresent(
            count ->
                add(
                    Need.LAYOUT,
                    count + " " + what,
                    job.origin(key),
                    m -> has.applyAsInt(m) >= count,
                    m -> Integer.toString(has.applyAsInt(m))));
  }

  private void add(
      Need need,
      String wanted,
      Optional<Origin> from,
      Predicate<Machine> metBy,
      Function<Machine, String> has) {
    found.add(new NodeRequirement(need, wanted, from.stream().toList(), metBy, has));
  }
}
