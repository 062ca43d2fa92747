package org.qferry.translators.translate.header;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;

/** What the old site would have added to a request on its way to an execution queue. */
final class SiteDefaults {
  private SiteDefaults() {}

  static JobRequest applied(JobRequest asked, Site site) {
    List<String> names = asked.get(Labels.QUEUES).orElse(site.list(Site.DEFAULT_QUEUES));
    Optional<Queue> first = names.stream().flatMap(name -> site.queue(name).stream()).findFirst();
    List<Queue> route =
        first.map(queue -> route(asked, queue, site, new HashSet<>())).orElse(List.of());
    JobRequest request = asked;
    for (Queue queue : route) {
      request = request.withDefaults(queue.list(Queue.JOB_DEFAULTS));
    }
    if (route.size() > 1) {
      Origin origin = asked.origin(Labels.QUEUES).orElse(route.get(0).origin());
      request = request.with(Labels.QUEUES, List.of(route.get(route.size() - 1).name()), origin);
    }
    return request.withDefaults(site.list(Site.JOB_DEFAULTS));
  }

  /** From this queue to the first execution queue that admits the job; empty if none does. */
  private static List<Queue> route(JobRequest request, Queue queue, Site site, Set<String> seen) {
    if (!queue.routes()) {
      return List.of(queue);
    }
    return queue.list(Queue.ROUTES).stream()
        .filter(seen::add)
        .flatMap(name -> site.queue(name).stream())
        .filter(next -> !next.is(Queue.CLOSED) && admits(next, request))
        .map(next -> route(request, next, site, seen))
        .filter(rest -> !rest.isEmpty())
        .findFirst()
        .map(rest -> Stream.concat(Stream.of(queue), rest.stream()).toList())
        .orElse(List.of());
  }

  /** Only what the job asked for is measured, as in Torque. */
  private static boolean admits(Queue queue, JobRequest request) {
    Optional<List<Chunk>> chunks = request.get(Resources.CHUNKS);
    return within(queue, Bounds.WALLTIME, request.get(Limits.WALLTIME))
        && within(queue, Bounds.CPU_TIME, request.get(Limits.CPU_TIME))
        && within(
            queue, Bounds.NODES, chunks.map(all -> all.stream().mapToInt(Chunk::fewestNodes).sum()))
        && within(
            queue, Bounds.CPUS, chunks.map(all -> all.stream().mapToInt(Chunk::fewestCpus).sum()))
        && within(queue, Bounds.MEMORY, request.get(Resources.MEMORY).flatMap(MemoryRequest::size))
        && within(queue, Bounds.MEMORY_PER_PROCESS, request.get(Resources.MEMORY_PER_PROCESS))
        && within(queue, Bounds.VIRTUAL_MEMORY, request.get(Limits.VIRTUAL_MEMORY));
  }

  private static <T extends Comparable<T>> boolean within(
      Queue queue, Key<Bounds, T> measure, Optional<T> asked) {
    return asked.isEmpty()
        || (queue
                .get(Queue.MINIMUM)
                .flatMap(bounds -> bounds.get(measure))
                .filter(least -> asked.get().compareTo(least) < 0)
                .isEmpty()
            && queue
                .get(Queue.MAXIMUM)
                .flatMap(bounds -> bounds.get(measure))
                .filter(most -> asked.get().compareTo(most) > 0)
                .isEmpty());
  }
}
