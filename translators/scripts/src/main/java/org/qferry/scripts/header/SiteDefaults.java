package org.qferry.scripts.header;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.script.ValueText;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.RouteDefaults;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;
import org.qferry.scripts.common.TranslateCode;

/**
 * What the old site would have added to a request on its way to an execution queue, as far as a
 * script may say it: the converted site holds what a script says against its rules, where the old
 * one let its own routes and defaults pass.
 */
final class SiteDefaults {
  private final List<Diagnostic> findings = new ArrayList<>();
  private JobRequest request;

  SiteDefaults(JobRequest asked, Site site) {
    this.request = asked;
    List<String> names = asked.get(Labels.QUEUES).orElse(site.list(Site.DEFAULT_QUEUES));
    Optional<Queue> first = names.stream().flatMap(name -> site.queue(name).stream()).findFirst();
    List<Queue> route =
        first.map(queue -> route(asked, queue, site, new HashSet<>())).orElse(List.of());
    if (route.stream().skip(1).anyMatch(SiteDefaults::turnsSomeAway)) {
      // Where it lands, and so which defaults it gets, only the converted site can tell.
      add(RouteDefaults.of(site, route.get(0)).kept(), route.subList(0, 1));
      return;
    }
    for (Queue queue : route) {
      add(
          queue.routes() ? RouteDefaults.of(site, queue).kept() : queue.list(Queue.JOB_DEFAULTS),
          route);
    }
    add(site.list(Site.JOB_DEFAULTS), route);
    if (!route.isEmpty()) {
      Queue last = route.get(route.size() - 1);
      if (route.size() > 1 && !last.is(Queue.ROUTED_ONLY)) {
        Origin origin = asked.origin(Labels.QUEUES).orElse(route.get(0).origin());
        request = request.with(Labels.QUEUES, List.of(last.name()), origin);
      }
      last.sourced(Queue.REQUEUE_EXIT_CODES)
          .filter(codes -> !codes.value().isEmpty())
          .ifPresent(codes -> allowRequeue(asked, last, codes));
    }
  }

  JobRequest request() {
    return request;
  }

  List<Diagnostic> findings() {
    return findings;
  }

  /** By who submits the job. */
  private static boolean turnsSomeAway(Queue queue) {
    return Stream.of(Queue.USERS, Queue.GROUPS, Queue.DENIED_USERS).anyMatch(queue::has);
  }

  private void add(List<JobRequest> defaults, List<Queue> route) {
    for (JobRequest fallback : defaults) {
      // Which account a job that names none is charged to is the converted site's affair.
      JobRequest fuller = request.withDefaults(List.of(fallback.without(Labels.ACCOUNT)));
      Optional<Queue> refusing =
          route.stream()
              .filter(queue -> slurmAdmits(queue, request) && !slurmAdmits(queue, fuller))
              .findFirst();
      if (refusing.isEmpty()) {
        request = fuller;
      } else {
        standIn(fallback, refusing.get());
      }
    }
  }

  /** A default that a script leaves unsaid is held against no limit but the partition's MaxTime. */
  private void standIn(JobRequest fallback, Queue queue) {
    Sourced<?> usual = fallback.settings().entries().values().iterator().next();
    String cause =
        "the default %s lies outside the limits of the queue %s"
            .formatted(ValueText.of(usual.value()), queue.name());
    Optional<Duration> most =
        bound(queue, Queue.MAXIMUM, Bounds.WALLTIME)
            .filter(limit -> fallback.get(Limits.WALLTIME).orElse(limit).compareTo(limit) > 0);
    if (most.isPresent()) {
      request = request.with(Limits.WALLTIME, most.get(), usual.origin());
      findings.add(
          TranslateCode.APPROXIMATED.warning(
              usual.origin(), cause + ", so the job asks for " + ValueText.of(most.get())));
    } else {
      findings.add(
          TranslateCode.SITE_DEFAULT.note(
              usual.origin(), cause + ", so it is left to the converted site to add"));
    }
  }

  /** From 25.05, RequeueExit passes over a job that may not be requeued. */
  private void allowRequeue(JobRequest asked, Queue queue, Sourced<List<Integer>> codes) {
    if (request.is(Timing.RERUNNABLE)) {
      return;
    }
    String rule =
        "the queue %s requeues a job that exits with %s"
            .formatted(queue.name(), ValueText.of(codes.value()));
    Optional<Origin> forbidden = asked.origin(Timing.RERUNNABLE);
    if (forbidden.isPresent()) {
      findings.add(
          TranslateCode.APPROXIMATED.warning(
              forbidden.get(), rule + ", which from 25.05 Slurm does not do under --no-requeue"));
    } else {
      request = request.with(Timing.RERUNNABLE, true, codes.origin());
      findings.add(
          TranslateCode.APPROXIMATED.warning(
              codes.origin(),
              rule + "; that takes --requeue, so the job also runs again if its node fails"));
    }
  }

  /**
   * Slurm has one figure for memory, so it holds a size for each task against the job's limit too.
   */
  private static boolean slurmAdmits(Queue queue, JobRequest request) {
    long tasks = request.chunks().stream().mapToLong(Chunk::fewestTasks).sum();
    Optional<Memory> inAll =
        request.get(Resources.MEMORY_PER_PROCESS).map(each -> each.times(tasks));
    Optional<Memory> most = bound(queue, Queue.MAXIMUM, Bounds.MEMORY);
    return admits(queue, request, request)
        && (inAll.isEmpty() || most.isEmpty() || !inAll.get().exceeds(most.get()));
  }

  /** From this queue to the first execution queue that admits the job; empty if none does. */
  private static List<Queue> route(JobRequest request, Queue queue, Site site, Set<String> seen) {
    if (!queue.routes()) {
      return List.of(queue);
    }
    RouteDefaults defaults = RouteDefaults.of(site, queue);
    JobRequest routed = request.withDefaults(defaults.kept());
    return queue.list(Queue.ROUTES).stream()
        .filter(seen::add)
        .flatMap(name -> site.queue(name).stream())
        .filter(
            next ->
                !next.is(Queue.CLOSED)
                    && admits(next, routed, defaults.forMinimumsOf(next, routed)))
        .map(next -> route(routed, next, site, seen))
        .filter(rest -> !rest.isEmpty())
        .findFirst()
        .map(rest -> Stream.concat(Stream.of(queue), rest.stream()).toList())
        .orElse(List.of());
  }

  /** Only what the job asked for is measured, as in Torque. */
  private static boolean admits(Queue queue, JobRequest request, JobRequest forMinimums) {
    return within(queue, Queue.MAXIMUM, request) && within(queue, Queue.MINIMUM, forMinimums);
  }

  private static boolean within(Queue queue, Key<Queue, Settings<Bounds>> side, JobRequest job) {
    Optional<List<Chunk>> chunks = job.get(Resources.CHUNKS);
    Settings<Bounds> bounds = queue.get(side).orElse(Settings.none());
    int outward = side.equals(Queue.MAXIMUM) ? 1 : -1;
    return Stream.of(
            compare(job.get(Limits.WALLTIME), bounds.get(Bounds.WALLTIME)),
            compare(job.get(Limits.CPU_TIME), bounds.get(Bounds.CPU_TIME)),
            compare(
                chunks
                    .filter(
                        all ->
                            all.stream().anyMatch(it -> it.has(Chunk.NODES) || it.has(Chunk.HOST)))
                    .map(all -> all.stream().mapToInt(Chunk::fewestNodes).sum()),
                bounds.get(Bounds.NODES)),
            compare(
                chunks.map(all -> all.stream().mapToInt(Chunk::fewestCpus).sum()),
                bounds.get(Bounds.CPUS)),
            compare(
                job.get(Resources.MEMORY).flatMap(MemoryRequest::size), bounds.get(Bounds.MEMORY)),
            compare(job.get(Resources.MEMORY_PER_PROCESS), bounds.get(Bounds.MEMORY_PER_PROCESS)),
            compare(job.get(Limits.VIRTUAL_MEMORY), bounds.get(Bounds.VIRTUAL_MEMORY)))
        .noneMatch(sign -> sign == outward);
  }

  /** 0 if either is absent. */
  private static <T extends Comparable<T>> int compare(Optional<T> asked, Optional<T> bound) {
    return asked.flatMap(amount -> bound.map(amount::compareTo)).map(Integer::signum).orElse(0);
  }

  private static <T> Optional<T> bound(
      Queue queue, Key<Queue, Settings<Bounds>> side, Key<Bounds, T> measure) {
    return queue.get(side).flatMap(bounds -> bounds.get(measure));
  }
}
