package org.qferry.scheduler.admission;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;

/** Adds a queue's and the site's defaults to a request. */
public final class Defaults {
  /** The queue's own come first. A default for each GPU is only for GPU jobs, and beats others. */
  public static JobRequest added(JobRequest job, Site site, Queue queue) {
    List<JobRequest> defaults = new ArrayList<>(queue.list(Queue.JOB_DEFAULTS));
    defaults.addAll(site.list(Site.JOB_DEFAULTS));
    JobRequest general = job.withDefaults(defaults.stream().filter(d -> !isPerGpu(d)).toList());
    boolean hasGpus =
        general.list(Resources.GPUS).stream().anyMatch(gpus -> gpus.count() > 0)
            || general.chunks().stream().anyMatch(chunk -> chunk.get(Chunk.GPUS).orElse(0) > 0);
    if (!hasGpus) {
      return general;
    }
    defaults.sort(Comparator.comparing(fallback -> !isPerGpu(fallback)));
    return job.withDefaults(defaults);
  }

  /** Takes away what a job has only by one of some defaults, of the queue or of the site. */
  public static JobRequest removed(
      JobRequest job, Site site, String queue, Predicate<JobRequest> which) {
    List<JobRequest> defaults = new ArrayList<>(site.list(Site.JOB_DEFAULTS));
    site.queue(queue).ifPresent(own -> defaults.addAll(own.list(Queue.JOB_DEFAULTS)));
    JobRequest request = job;
    Map<String, String> attributes = new LinkedHashMap<>(job.attributes());
    for (JobRequest fallback : defaults) {
      if (which.test(fallback)
          && job.settings()
              .entries()
              .entrySet()
              .containsAll(fallback.settings().entries().entrySet())) {
        for (Key<JobRequest, ?> key : fallback.settings().keys()) {
          request = request.without(key);
        }
        attributes.entrySet().removeAll(fallback.attributes().entrySet());
      }
    }
    return new JobRequest(job.dialect(), request.settings(), attributes);
  }

  private static boolean isPerGpu(JobRequest fallback) {
    return fallback.has(Resources.CPUS_PER_GPU)
        || fallback.get(Resources.MEMORY).orElse(null) instanceof MemoryRequest.PerGpu;
  }

  private Defaults() {}
}
