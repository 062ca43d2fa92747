package org.qferry.sites.convert.slurm.terms;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.RouteDefaults;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.Sourced;

/** What holds in a queue, once the site's own limits and defaults are taken in. */
public final class QueueTerms {
  public static final String HOLDS_FOR_CPUS_TOO =
      "Slurm also refuses a job that names no nodes, such as procs=N, if its CPUs need more of them";

  private QueueTerms() {}

  /** A queue's own limits, and the site's where it has none. */
  public static Settings<Bounds> maximum(Site site, Queue queue) {
    return site.get(Placing.MAXIMUM).orElse(Settings.none()).overlaidWith(queue.maximum());
  }

  /** The queue's bound on nodes, where the old site did not hold jobs that name only CPUs to it. */
  public static Optional<Sourced<Integer>> maxNodesIfStated(Site site, Queue queue) {
    return maximum(site, queue)
        .sourced(Bounds.NODES)
        .filter(
            most ->
                most.value() > 0 && !queue.routes() && site.is(Placing.BOUNDS_ONLY_STATED_NODES));
  }

  /** The CPUs of so many of the nodes, the largest first. */
  public static long cpusOn(long count, List<Node> nodes) {
    return nodes.stream()
        .map(Node::cpus)
        .sorted(Comparator.reverseOrder())
        .limit(count)
        .mapToLong(cpus -> cpus)
        .sum();
  }

  /** All the defaults that a queue's jobs keep, as one request. */
  public static JobRequest defaults(Site site, Queue queue) {
    JobRequest none = JobRequest.empty(Dialect.SLURM);
    return queue.routes()
        ? none.withDefaults(RouteDefaults.of(site, queue).kept())
        : none.withDefaults(queue.list(Queue.JOB_DEFAULTS))
            .withDefaults(site.list(Site.JOB_DEFAULTS));
  }

  /** Rounded up, as Slurm rounds a job's own time. */
  public static long minutes(Duration time) {
    return Math.max(1, time.plusSeconds(59).toMinutes());
  }

  /** AllowGroups cannot let in the users of another list as well. */
  public static boolean checksGroups(Queue queue) {
    return queue.is(Queue.USERS_OR_GROUPS) && queue.has(Queue.USERS);
  }

  /**
   * A limit on the CPUs of one node that the queue's exclusive jobs would exceed, since Slurm gives
   * them all.
   */
  public static Optional<Origin> limitAgainstExclusiveJobs(
      Site site, Queue queue, List<Node> nodes) {
    return queue
        .sourced(Queue.MAX_CPUS_PER_NODE)
        .filter(
            limit ->
                !site.isWrittenFor(Dialect.SLURM)
                    && queue
                        .get(Queue.EXCLUSIVE_ALLOWED)
                        .orElse(!site.is(Placing.EXCLUSIVE_ONLY_WHERE_ALLOWED)))
        .filter(limit -> nodes.stream().anyMatch(node -> node.cpus() > limit.value()))
        .map(Sourced::origin);
  }
}
