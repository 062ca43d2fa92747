package org.qferry.scheduler.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.placement.Fit;

/** Finds the directives, options, variables and site settings that a requirement came from. */
record Origins(JobRequest job, Site site, Optional<Queue> queue) {
  @SafeVarargs
  final List<Origin> of(Key<JobRequest, ?>... keys) {
    List<Origin> origins = new ArrayList<>();
    for (Key<JobRequest, ?> key : keys) {
      job.origin(key).ifPresent(origins::add);
    }
    return origins;
  }

  List<Origin> inChunks(List<Key<Chunk, ?>> keys) {
    return job.chunks().stream()
        .flatMap(chunk -> keys.stream().flatMap(key -> chunk.origin(key).stream()))
        .toList();
  }

  List<Origin> inQueue(Key<Queue, ?> key) {
    return queue.flatMap(q -> q.origin(key)).stream().toList();
  }

  List<Origin> size() {
    return both(
        inChunks(List.of(Chunk.NODES, Chunk.TASKS, Chunk.TASKS_PER_NODE, Chunk.CPUS_PER_TASK)),
        of(Layout.MIN_CPUS_PER_NODE, Resources.CPUS_PER_GPU));
  }

  List<Origin> memory() {
    List<Origin> asked =
        both(inChunks(List.of(Chunk.MEMORY)), of(Resources.MEMORY, Resources.MEMORY_PER_PROCESS));
    return asked.isEmpty() ? site.origin(Placing.ALL_MEMORY_BY_DEFAULT).stream().toList() : asked;
  }

  List<Origin> gpus() {
    return both(inChunks(List.of(Chunk.GPUS)), of(Resources.GPUS));
  }

  List<Origin> of(Fit.Lack lack) {
    return switch (lack) {
      case ACCESS, IDLENESS -> both(of(Resources.SHARING), inQueue(Queue.OVERSUBSCRIPTION));
      case SOCKETS -> of(Layout.SOCKETS_PER_NODE, Layout.CORES_PER_SOCKET);
      case CPUS ->
          both(
              inChunks(List.of(Chunk.TASKS_PER_NODE, Chunk.CPUS_PER_TASK)),
              of(Layout.MIN_CPUS_PER_NODE, Resources.CPUS_PER_GPU));
      case BOUND_CPUS -> both(of(Fit.Lack.CPUS), of(Layout.BIND_TO_GPUS));
      case MEMORY -> memory();
      case GPUS -> gpus();
      case COUNTED -> of(Resources.COUNTED);
    };
  }

  List<Origin> of(Need need) {
    return switch (need) {
      case CPUS, CPUS_PER_NODE, NODES -> size();
      case MEMORY, USABLE_MEMORY -> memory();
      case GPUS -> gpus();
      case FEATURES -> both(inChunks(List.of(Chunk.FEATURES)), of(Hosts.SELECTION));
      case ARCH -> of(Hosts.ARCH);
      case HOSTS ->
          both(inChunks(List.of(Chunk.HOST)), of(Hosts.REQUIRED, Hosts.EXCLUDED, Hosts.CANDIDATES));
      case DISK -> of(Resources.TEMPORARY_DISK);
      case LAYOUT ->
          of(
              Layout.SOCKETS_PER_NODE,
              Layout.CORES_PER_SOCKET,
              Layout.THREADS_PER_CORE,
              Layout.CONTIGUOUS);
      case NODE_RESOURCE, LICENCES -> of(Resources.COUNTED);
    };
  }

  /** For a refusal that is not about the job's size. */
  List<Origin> of(Refusal refusal) {
    if (refusal instanceof Refusal.UnknownName unknown) {
      return switch (unknown.kind()) {
        case HOST -> of(Need.HOSTS);
        case FEATURE -> of(Need.FEATURES);
        case LICENCE, NODE_RESOURCE -> of(Resources.COUNTED);
        case GROUP -> of(Labels.GROUP);
      };
    } else if (refusal instanceof Refusal.HostOutsideQueue
        || refusal instanceof Refusal.HostRequiredAndExcluded) {
      return of(Need.HOSTS);
    } else if (refusal instanceof Refusal.GpusOnlyPerNode
        || refusal instanceof Refusal.GpusWithAndWithoutType) {
      return gpus();
    } else if (refusal instanceof Refusal.LargerThanQuota over) {
      return both(size(), List.of(over.quota().origin()));
    } else if (refusal instanceof Refusal.ArrayTooLarge) {
      return of(Timing.ARRAY);
    } else if (refusal instanceof Refusal.QueueClosed) {
      return both(of(Labels.QUEUES), inQueue(Queue.CLOSED));
    } else if (refusal instanceof Refusal.WrongKindOfJob) {
      return of(Labels.QUEUES, Resources.SHARING, Launch.INTERACTIVE);
    }
    return of(Labels.QUEUES);
  }

  static List<Origin> both(List<Origin> first, List<Origin> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
