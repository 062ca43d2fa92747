package org.qferry.scheduler.demand;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.request.value.Per;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.source.Key;
import org.qferry.model.source.Sourced;
import org.qferry.scheduler.capacity.SiteIndex;

/** Works out a chunk's nodes, tasks, CPUs, memory and GPUs from whichever of them the job gave. */
final class Sizing {
  private final JobRequest job;
  private final Chunk chunk;
  private final SiteIndex index;
  private final Queue queue;
  private final boolean first;
  private final boolean packable;

  /**
   * @param first what is asked for the job as a whole is charged to its first chunk
   */
  Sizing(JobRequest job, Chunk chunk, boolean first, SiteIndex index, Queue queue) {
    this.job = job;
    this.chunk = chunk;
    this.first = first;
    this.index = index;
    this.queue = queue;
    packable =
        chunk.is(Chunk.PACKABLE)
            && !chunk.has(Chunk.TASKS)
            && !index.site().is(Placing.EXACT_NODE_COUNTS);
  }

  ChunkSize size() {
    return packable ? parcels() : tasksOnNodes();
  }

  /**
   * A size for each count of nodes that the chunk lists and can use.
   *
   * @throws RefusedException if it can use none
   */
  List<ChunkSize> choices() throws RefusedException {
    Optional<Sourced<List<Integer>>> listed = chunk.sourced(Chunk.NODE_COUNTS);
    // A count that was changed after submission replaces the list.
    if (listed.isEmpty() || !chunk.origin(Chunk.NODES).equals(listed.map(Sourced::origin))) {
      return List.of();
    }
    Count usable = size().nodes();
    List<ChunkSize> sizes = new ArrayList<>();
    for (int count : listed.get().value()) {
      if (count >= usable.min() && count <= usable.max()) {
        Chunk exact = chunk.with(Chunk.NODES, Count.exactly(count), listed.get().origin());
        sizes.add(new Sizing(job, exact, first, index, queue).size());
      }
    }
    if (sizes.isEmpty()) {
      throw new RefusedException(
          new Refusal.CannotFit(
              Refusal.CannotFit.Need.NODES,
              "its tasks and hosts make " + usable + " nodes, which is no count that it lists"));
    }
    // Slurm aims for the largest of a list, even with --use-min-nodes.
    Collections.reverse(sizes);
    return sizes;
  }

  private ChunkSize parcels() {
    Count parcels = chunk.get(Chunk.NODES).orElse(Count.exactly(1));
    int cpus = times(tasksPerParcel(), cpusPerTask());
    Count perNode = new Count(1, ChunkSize.UNLIMITED);
    Count nodes = new Count(1, Math.max(1, parcels.max()));
    return new ChunkSize(nodes, 1, parcels, true, perNode, cpus, cpus, 0, tasksPerParcel());
  }

  private int tasksPerParcel() {
    return packable ? Math.max(1, chunk.get(Chunk.TASKS_PER_NODE).orElse(1)) : 1;
  }

  private ChunkSize tasksOnNodes() {
    boolean overcommit = job.is(Layout.OVERCOMMIT);
    Optional<Count> tasks = overcommit ? Optional.empty() : tasks();
    Count nodes = nodes(tasks());
    Count perNode = overcommit ? new Count(1, ChunkSize.UNLIMITED) : tasksPerNode(tasks);
    boolean aimsHigh = chunk.has(Chunk.NODES) && !job.is(Layout.FEWEST_NODES);
    int cpusPerGpu = cpusPerGpu();
    long gpusPerNode = gpus().stream().mapToLong(need -> need.fewestFor(perNode.min())).sum();
    int cpusPerNode =
        IntStream.of(
                times(perNode.min(), cpusPerTask()),
                job.get(Layout.MIN_CPUS_PER_NODE).orElse(1),
                times(gpusPerNode, cpusPerGpu))
            .max()
            .orElseThrow();
    return new ChunkSize(
        nodes,
        aimsHigh ? nodes.max() : nodes.min(),
        tasks.orElseGet(() -> Count.exactly(times(nodes.min(), perNode.min()))),
        tasks.isPresent(),
        perNode,
        cpusPerTask(),
        cpusPerNode,
        cpusPerGpu,
        0);
  }

  /** As given, or else as the job's GPUs or its socket and core counts imply. */
  private Optional<Count> tasks() {
    if (chunk.has(Chunk.TASKS) || chunk.has(Chunk.TASKS_PER_NODE)) {
      return chunk.get(Chunk.TASKS);
    }
    int nodes = chunk.get(Chunk.NODES).map(Count::min).orElse(1);
    for (ChunkDemand.GpuNeed need : gpus()) {
      int gpus = Math.max(need.perJob(), times(nodes, need.perNode()));
      if (job.has(Layout.TASKS_PER_GPU) && gpus > 0) {
        return Optional.of(Count.exactly(times(gpus, job.get(Layout.TASKS_PER_GPU).orElse(1))));
      }
      if (need.perJob() > 0 && need.perTask() > 0) {
        return Optional.of(Count.exactly(Math.max(1, need.perJob() / need.perTask())));
      }
    }
    if (!job.has(Layout.SOCKETS_PER_NODE) && !job.has(Layout.CORES_PER_SOCKET)) {
      return Optional.empty();
    }
    int tasks = nodes;
    for (Key<JobRequest, Integer> factor :
        List.of(Layout.SOCKETS_PER_NODE, Layout.CORES_PER_SOCKET, Layout.THREADS_PER_CORE)) {
      tasks = times(tasks, job.get(factor).orElse(1));
    }
    return Optional.of(Count.exactly(tasks));
  }

  private Count tasksPerNode(Optional<Count> tasks) {
    int each = chunk.get(Chunk.TASKS_PER_NODE).orElse(0);
    if (each <= 0) {
      return new Count(1, ChunkSize.UNLIMITED);
    }
    boolean inFull =
        tasks.isEmpty()
            || job.is(Layout.TASKS_FOLLOW_CPUS)
            || (tasks.get().isExact() && tasks.get().min() % each == 0 && !chunk.has(Chunk.NODES));
    return new Count(inFull ? each : 1, each);
  }

  private Count nodes(Optional<Count> tasks) {
    Optional<Count> asked = chunk.get(Chunk.NODES);
    int fewest = asked.map(Count::min).orElse(1);
    int most = asked.map(Count::max).orElse(ChunkSize.UNLIMITED);
    int each = chunk.get(Chunk.TASKS_PER_NODE).orElse(0);
    if (asked.isEmpty() && tasks.isPresent() && each > 0) {
      fewest = ceilDiv(tasks.get().min(), each);
      most = ceilDiv(tasks.get().max(), each);
    }
    if (first) {
      fewest = Math.max(fewest, new HashSet<>(job.list(Hosts.REQUIRED)).size());
      most = Math.max(most, fewest);
    }
    for (ChunkDemand.GpuNeed need : gpus()) {
      if (need.perJob() > 0) {
        int filled = ceilDiv(need.perJob(), Math.max(1, need.perNode()));
        most = Math.min(most, filled);
        fewest = need.perNode() > 0 ? Math.max(fewest, filled) : fewest;
      }
    }
    most = Math.min(most, tasks.map(Count::max).orElse(most));
    int allowed =
        QueueLimits.maximum(index.site(), queue, Bounds.NODES)
            .filter(bound -> !index.site().is(Placing.BOUNDS_ONLY_STATED_NODES))
            .orElse(ChunkSize.UNLIMITED);
    most = Math.min(most, allowed);
    fewest = asked.isEmpty() ? Math.min(fewest, allowed) : fewest;
    fewest = Math.min(fewest, tasks.map(Count::max).orElse(fewest));
    if (asked.isEmpty()
        && !PlacementConstraints.fillsInTurn(
            PlacementConstraints.nodeChoice(index.site(), queue))) {
      fewest = Math.max(fewest, QueueLimits.minimum(queue, Bounds.NODES).orElse(1));
    }
    fewest = Math.max(fewest, 1);
    return new Count(fewest, Math.max(fewest, most));
  }

  /** A job that asks for more memory than one CPU may carry gets more CPUs to carry it. */
  private int cpusPerTask() {
    return times(Math.max(1, chunk.get(Chunk.CPUS_PER_TASK).orElse(1)), memoryFactor());
  }

  private int memoryFactor() {
    return mostMemoryPerCpu() > 0 && asked() instanceof MemoryRequest.PerCpu each
        ? Math.max(1, times(each.amount().dividedBy(mostMemoryPerCpu()).bytes(), 1))
        : 1;
  }

  private long mostMemoryPerCpu() {
    return QueueLimits.maximum(index.site(), queue, Bounds.MEMORY_PER_CPU)
        .map(Memory::bytes)
        .orElse(0L);
  }

  private int cpusPerGpu() {
    return chunk.has(Chunk.CPUS_PER_TASK) ? 0 : job.get(Resources.CPUS_PER_GPU).orElse(0);
  }

  private @Nullable MemoryRequest asked() {
    return chunk.has(Chunk.MEMORY) ? null : job.get(Resources.MEMORY).orElse(null);
  }

  ChunkDemand.MemoryNeed memory() {
    MemoryRequest asked = asked();
    long ofChunk = chunk.get(Chunk.MEMORY).orElse(Memory.ZERO).bytes();
    long perTask =
        job.get(Resources.MEMORY_PER_PROCESS).orElse(Memory.ZERO).times(tasksPerParcel()).bytes();
    if (asked instanceof MemoryRequest.PerJob all) {
      long cpus = job.chunks().stream().mapToLong(Chunk::fewestCpus).sum();
      int own = times(tasksPerParcel(), chunk.get(Chunk.CPUS_PER_TASK).orElse(1));
      perTask =
          Math.max(
              perTask, new Memory(all.amount().bytes() / Math.max(1, cpus)).times(own).bytes());
    }
    long perCpu = 0;
    if (asked instanceof MemoryRequest.PerCpu each) {
      perCpu =
          memoryFactor() == 1
              ? each.amount().bytes()
              : Memory.ofMegabytes(each.amount().dividedBy(memoryFactor()).megabytes()).bytes();
    }
    boolean unsaid = asked == null && ofChunk == 0 && perTask == 0;
    return new ChunkDemand.MemoryNeed(
        asked instanceof MemoryRequest.PerNode each
            ? each.amount().bytes()
            : packable ? 0 : ofChunk,
        packable ? Math.max(perTask, ofChunk) : perTask,
        perCpu,
        asked instanceof MemoryRequest.PerGpu each ? each.amount().bytes() : 0,
        asked instanceof MemoryRequest.WholeNode
            || (unsaid && index.site().is(Placing.ALL_MEMORY_BY_DEFAULT)),
        mostMemoryPerCpu());
  }

  /** One need for each type, the untyped last so that it takes no card that another needs. */
  List<ChunkDemand.GpuNeed> gpus() {
    List<GpuRequest> asked = new ArrayList<>(job.list(Resources.GPUS));
    asked.replaceAll(
        r ->
            r.per() == Per.TASK
                ? new GpuRequest(times(r.count(), tasksPerParcel()), r.per(), r.type())
                : r);
    chunk
        .get(Chunk.GPUS)
        .ifPresent(
            n -> asked.add(new GpuRequest(n, packable ? Per.TASK : Per.NODE, Optional.empty())));
    asked.removeIf(request -> request.count() <= 0 || (request.per() == Per.JOB && !first));
    int sockets = job.get(Layout.SOCKETS_PER_NODE).orElse(1);
    return asked.stream()
        .map(GpuRequest::type)
        .distinct()
        .sorted(Comparator.comparing(Optional::isEmpty))
        .map(
            type ->
                new ChunkDemand.GpuNeed(
                    type,
                    Math.max(
                        count(asked, type, Per.NODE),
                        times(count(asked, type, Per.SOCKET), sockets)),
                    count(asked, type, Per.TASK),
                    count(asked, type, Per.JOB),
                    count(asked, type, Per.SOCKET) > 0))
        .toList();
  }

  private static int count(List<GpuRequest> asked, Optional<String> type, Per per) {
    return asked.stream()
        .filter(request -> request.type().equals(type) && request.per() == per)
        .mapToInt(GpuRequest::count)
        .max()
        .orElse(0);
  }

  /** The resources that nodes count; one asked for by the task is scaled to a parcel. */
  List<CountedResource> countedOnNodes() {
    return job.list(Resources.COUNTED).stream()
        .filter(r -> r.count() > 0 && index.clusterWide(r.name()).isEmpty())
        .filter(r -> first || r.per() != Per.JOB)
        .map(
            r ->
                r.per() == Per.TASK
                    ? new CountedResource(r.name(), times(r.count(), tasksPerParcel()), r.per())
                    : r)
        .toList();
  }

  /** An absurd request stays absurd, and is refused as such, rather than overflow. */
  private static int times(long a, int b) {
    return (int) Math.min(Math.min(a, Integer.MAX_VALUE) * b, Integer.MAX_VALUE);
  }

  private static int ceilDiv(int a, int b) {
    return -Math.floorDiv(-a, b);
  }
}
