package org.qferry.sites.convert.slurm.queues;

import java.time.Duration;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Settings;

/** What holds in a queue, once the site's own limits and defaults are taken in. */
public final class QueueTerms {
  private QueueTerms() {}

  /** A queue's own limits, and the site's where it has none. */
  public static Settings<Bounds> maximum(Site site, Queue queue) {
    Settings<Bounds> own = queue.maximum();
    return queue.routes()
        ? own
        : site.get(Placing.MAXIMUM).orElse(Settings.none()).overlaidWith(own);
  }

  /** All of a queue's defaults as one request. */
  public static JobRequest defaults(Site site, Queue queue) {
    JobRequest own = JobRequest.empty(Dialect.SLURM).withDefaults(queue.list(Queue.JOB_DEFAULTS));
    return queue.routes() ? own : own.withDefaults(site.list(Site.JOB_DEFAULTS));
  }

  /** Rounded up, as Slurm rounds a job's own time. */
  public static long minutes(Duration time) {
    return Math.max(1, time.plusSeconds(59).toMinutes());
  }

  /** AllowGroups cannot let in the users of another list as well. */
  static boolean checksGroups(Queue queue) {
    return queue.is(Queue.USERS_OR_GROUPS) && queue.has(Queue.USERS);
  }
}
