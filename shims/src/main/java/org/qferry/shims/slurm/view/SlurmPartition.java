package org.qferry.shims.slurm.view;

import java.util.List;
import java.util.Optional;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;

/** A queue as Slurm shows it. */
public record SlurmPartition(Queue queue, Site site) {
  /** A routing queue holds no job, so it is no partition. */
  public static List<SlurmPartition> of(Site site) {
    return site.queues().stream()
        .filter(queue -> !queue.routes())
        .map(queue -> new SlurmPartition(queue, site))
        .toList();
  }

  public String name() {
    return queue.name();
  }

  public boolean isDefault() {
    return site.list(Site.DEFAULT_QUEUES).stream().limit(1).anyMatch(queue.name()::equals);
  }

  public String state() {
    return queue.is(Queue.CLOSED)
        ? (queue.is(Queue.STOPPED) ? "INACTIVE" : "DRAIN")
        : queue.is(Queue.STOPPED) ? "DOWN" : "UP";
  }

  public <T> Optional<T> most(Key<Bounds, T> measure) {
    return queue.maximum().get(measure);
  }

  public Optional<Integer> leastNodes() {
    return queue.minimum().get(Bounds.NODES);
  }

  public <T> Optional<T> byDefault(Key<JobRequest, T> key) {
    return queue.list(Queue.JOB_DEFAULTS).stream()
        .flatMap(request -> request.get(key).stream())
        .findFirst();
  }

  public String oversubscription() {
    Queue.Oversubscription rule = queue.get(Queue.OVERSUBSCRIPTION).orElse(null);
    if (rule instanceof Queue.Oversubscription.Allowed allowed) {
      return "YES:" + allowed.jobsPerCore();
    } else if (rule instanceof Queue.Oversubscription.Forced forced) {
      return "FORCE:" + forced.jobsPerCore();
    }
    return rule == null ? "NO" : "EXCLUSIVE";
  }

  public Optional<String> groups() {
    return queue.get(Queue.GROUPS).map(groups -> String.join(",", groups));
  }
}
