package org.qferry.scheduler.admission;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.qferry.model.job.Refusal;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.scheduler.demand.Amounts;
import org.qferry.scheduler.demand.QueueLimits;

/** Holds a job's measures against a queue's minimums and maximums. */
public final class QueueBounds {
  /**
   * One way to measure a job. What a job does not state passes.
   *
   * @param keys the parts of the request that it is taken from
   */
  private record Measure<T extends Comparable<T>>(
      Key<Bounds, T> bound,
      List<Key<JobRequest, ?>> keys,
      Function<JobRequest, Optional<T>> least,
      Function<JobRequest, Optional<T>> most) {}

  private static final List<Key<JobRequest, ?>> MEMORY_KEYS =
      List.of(Resources.MEMORY, Resources.CHUNKS);

  private static final List<Measure<?>> MEASURES =
      List.of(
          new Measure<>(
              Bounds.NODES,
              List.of(Resources.CHUNKS),
              job -> nodes(job, Count::min),
              job -> nodes(job, Count::max)),
          new Measure<>(
              Bounds.CPUS, List.of(Resources.CHUNKS), QueueBounds::mostCpus, QueueBounds::cpus),
          plain(Bounds.WALLTIME, Limits.WALLTIME),
          plain(Bounds.CPU_TIME, Limits.CPU_TIME),
          plain(Bounds.CPU_TIME_PER_PROCESS, Limits.CPU_TIME_PER_PROCESS),
          new Measure<>(
              Bounds.GPUS,
              List.of(Resources.GPUS, Resources.CHUNKS),
              QueueBounds::gpus,
              QueueBounds::gpus),
          new Measure<>(Bounds.MEMORY, MEMORY_KEYS, QueueBounds::memory, QueueBounds::memory),
          new Measure<>(
              Bounds.MEMORY_PER_NODE,
              MEMORY_KEYS,
              QueueBounds::memoryPerNode,
              QueueBounds::memoryPerNode),
          plain(Bounds.MEMORY_PER_PROCESS, Resources.MEMORY_PER_PROCESS),
          plain(Bounds.RESIDENT_SIZE, Limits.RESIDENT_SIZE),
          plain(Bounds.VIRTUAL_MEMORY, Limits.VIRTUAL_MEMORY),
          plain(Bounds.VIRTUAL_MEMORY_PER_PROCESS, Limits.VIRTUAL_MEMORY_PER_PROCESS),
          plain(Bounds.FILE_SIZE, Limits.FILE_SIZE));

  /**
   * A bound that a job is outside of.
   *
   * @param asked where the job's measure came from
   * @param bound where the bound was set
   */
  public record Breach(Refusal.OutsideBounds refusal, List<Origin> asked, Origin bound) {}

  private static <T extends Comparable<T>> Measure<T> plain(
      Key<Bounds, T> bound, Key<JobRequest, T> key) {
    return new Measure<>(bound, List.of(key), job -> job.get(key), job -> job.get(key));
  }

  /** The first bound that the job is outside of. */
  public static Optional<Breach> breach(JobRequest job, Site site, Queue queue) {
    return breach(job, job, site, queue);
  }

  /**
   * @param forMinimums the job as those see it
   */
  static Optional<Breach> breach(JobRequest job, JobRequest forMinimums, Site site, Queue queue) {
    if (!queue.has(Queue.MINIMUM) && !queue.has(Queue.MAXIMUM) && !site.has(Placing.MAXIMUM)) {
      return Optional.empty();
    }
    return MEASURES.stream()
        .flatMap(measure -> breach(measure, job, forMinimums, site, queue).stream())
        .findFirst()
        .or(() -> wholeNodeBreach(job, site, queue));
  }

  private static <T extends Comparable<T>> Optional<Breach> breach(
      Measure<T> measure, JobRequest job, JobRequest forMinimums, Site site, Queue queue) {
    Optional<Sourced<T>> maximum = QueueLimits.sourcedMaximum(site, queue, measure.bound());
    Optional<Sourced<T>> minimum =
        queue.get(Queue.MINIMUM).flatMap(all -> all.sourced(measure.bound()));
    return maximum
        .flatMap(
            bound ->
                measure
                    .most()
                    .apply(job)
                    .filter(asked -> asked.compareTo(bound.value()) > 0)
                    .map(asked -> breach(measure, job, queue, true, asked, bound)))
        .or(
            () ->
                minimum.flatMap(
                    bound ->
                        measure
                            .least()
                            .apply(forMinimums)
                            .filter(asked -> asked.compareTo(bound.value()) < 0)
                            .map(
                                asked ->
                                    breach(measure, forMinimums, queue, false, asked, bound))));
  }

  private static Breach breach(
      Measure<?> measure,
      JobRequest job,
      Queue queue,
      boolean tooLarge,
      Object asked,
      Sourced<?> bound) {
    return new Breach(
        new Refusal.OutsideBounds(
            queue.name(), measure.bound().id(), tooLarge, text(asked), text(bound.value())),
        measure.keys().stream().flatMap(key -> job.origin(key).stream()).limit(1).toList(),
        bound.origin());
  }

  private static Optional<Breach> wholeNodeBreach(JobRequest job, Site site, Queue queue) {
    return QueueLimits.sourcedMaximum(site, queue, Bounds.MEMORY_PER_NODE)
        .filter(bound -> job.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.WholeNode)
        .map(
            bound ->
                new Breach(
                    new Refusal.OutsideBounds(
                        queue.name(),
                        Bounds.MEMORY_PER_NODE.id(),
                        true,
                        "all of a node's",
                        text(bound.value())),
                    job.origin(Resources.MEMORY).stream().toList(),
                    bound.origin()));
  }

  private static String text(Object value) {
    if (value instanceof Duration time) {
      return Amounts.of(time);
    }
    return value instanceof Memory amount ? Amounts.of(amount) : value.toString();
  }

  private static Optional<Integer> nodes(JobRequest job, ToIntFunction<Count> end) {
    boolean stated = job.chunks().stream().anyMatch(c -> c.has(Chunk.NODES) || c.has(Chunk.HOST));
    return stated
        ? Optional.of(
            sum(job, c -> c.get(Chunk.NODES).map(end::applyAsInt).orElseGet(c::fewestNodes)))
        : Optional.empty();
  }

  private static Optional<Integer> cpus(JobRequest job) {
    return Optional.of(sum(job, Chunk::fewestCpus)).filter(n -> job.has(Resources.CHUNKS));
  }

  /** A range of tasks is large enough if its top is. */
  private static Optional<Integer> mostCpus(JobRequest job) {
    return cpus(job)
        .map(cpus -> Math.max(cpus, sum(job, c -> c.get(Chunk.TASKS).map(Count::max).orElse(0))));
  }

  private static Optional<Integer> gpus(JobRequest job) {
    long gpus = sum(job, chunk -> (long) chunk.get(Chunk.GPUS).orElse(0) * chunk.fewestNodes());
    for (GpuRequest request : job.list(Resources.GPUS)) {
      long times =
          switch (request.per()) {
            case JOB -> 1;
            case NODE, SOCKET -> sum(job, Chunk::fewestNodes);
            case TASK -> sum(job, Chunk::fewestTasks);
          };
      gpus = Math.min(gpus + request.count() * times, Integer.MAX_VALUE);
    }
    return Optional.of((int) gpus).filter(count -> count > 0);
  }

  private static Optional<Memory> memory(JobRequest job) {
    MemoryRequest asked = job.get(Resources.MEMORY).orElse(null);
    if (asked instanceof MemoryRequest.PerJob all) {
      return Optional.of(all.amount());
    }
    if (asked instanceof MemoryRequest.PerCpu each) {
      return Optional.of(each.amount().times(sum(job, Chunk::fewestCpus)));
    }
    return job.chunks().stream()
        .flatMap(
            chunk ->
                memoryPerNode(job, chunk).map(each -> each.times(chunk.fewestNodes())).stream())
        .reduce(Memory::plus);
  }

  private static Optional<Memory> memoryPerNode(JobRequest job) {
    return job.chunks().stream()
        .flatMap(chunk -> memoryPerNode(job, chunk).stream())
        .max(Comparator.naturalOrder());
  }

  private static Optional<Memory> memoryPerNode(JobRequest job, Chunk chunk) {
    MemoryRequest asked = job.get(Resources.MEMORY).orElse(null);
    if (chunk.has(Chunk.MEMORY)) {
      return chunk.get(Chunk.MEMORY);
    }
    if (asked instanceof MemoryRequest.PerNode each) {
      return Optional.of(each.amount());
    }
    int nodes = Math.max(1, chunk.fewestNodes());
    if (asked instanceof MemoryRequest.PerCpu each) {
      boolean spanKnown = chunk.has(Chunk.NODES) || chunk.has(Chunk.TASKS_PER_NODE);
      return Optional.of(
          spanKnown
              ? each.amount().times(chunk.fewestCpus()).dividedBy(nodes)
              : each.amount().times(chunk.get(Chunk.CPUS_PER_TASK).orElse(1)));
    }
    return asked instanceof MemoryRequest.PerJob all
        ? Optional.of(all.amount().dividedBy(Math.max(1, sum(job, Chunk::fewestNodes))))
        : Optional.empty();
  }

  private static int sum(JobRequest job, ToLongFunction<Chunk> measure) {
    long total =
        job.chunks().stream()
            .mapToLong(c -> Math.min(measure.applyAsLong(c), Integer.MAX_VALUE))
            .sum();
    return (int) Math.min(total, Integer.MAX_VALUE);
  }

  private QueueBounds() {}
}
