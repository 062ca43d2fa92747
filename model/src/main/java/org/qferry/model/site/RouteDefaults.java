package org.qferry.model.site;

import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;

/**
 * What a job has by default while it is in a routing queue. Torque holds these against the next
 * queue's minimums, and then takes them all away again, but for a default for nodes.
 *
 * @param all the first that applies counts
 */
public record RouteDefaults(List<JobRequest> all) {
  /** For a job that names its queue itself. */
  public static final RouteDefaults NONE = new RouteDefaults(List.of());

  public static RouteDefaults of(Site site, Queue route) {
    return new RouteDefaults(
        Stream.concat(
                route.list(Queue.JOB_DEFAULTS).stream(),
                site.is(Placing.ROUTES_ADD_SITE_DEFAULTS)
                    ? site.list(Site.JOB_DEFAULTS).stream()
                    : Stream.empty())
            .toList());
  }

  /** Those that the job keeps, as if it had asked for them. */
  public List<JobRequest> kept() {
    return all.stream()
        .filter(
            fallback ->
                fallback.chunks().stream()
                    .anyMatch(chunk -> chunk.has(Chunk.NODES) || chunk.has(Chunk.HOST)))
        .toList();
  }

  /** The job as it is held against a queue's minimums. */
  public JobRequest forMinimumsOf(Queue queue, JobRequest asked) {
    JobRequest job = asked.withDefaults(all);
    return queue.is(Queue.SIZELESS_JOB_IS_ONE_CPU) && !job.has(Resources.CHUNKS)
        ? job.with(Resources.CHUNKS, job.chunks(), queue.origin())
        : job;
  }
}
