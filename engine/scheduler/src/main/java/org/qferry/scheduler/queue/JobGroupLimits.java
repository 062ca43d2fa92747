package org.qferry.scheduler.queue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.site.JobGroup;
import org.qferry.model.site.Site;

/** Lets only so many of a job group's jobs be ready or running at once, the oldest first. */
final class JobGroupLimits {
  private final List<JobGroup> groups;
  private final Map<JobId, List<JobGroup>> admitted = new HashMap<>();
  private final Map<JobGroup, Integer> counts = new HashMap<>();

  /** The jobs that wait, by the limits that they are under. */
  private final Map<List<JobGroup>, NavigableSet<JobId>> waiting = new HashMap<>();

  private final Map<JobId, List<JobGroup>> limitsOfWaiting = new HashMap<>();

  JobGroupLimits(Site site) {
    groups = site.list(Site.JOB_GROUPS);
  }

  /**
   * The group that keeps the job waiting. If there is one, {@link #leave} names the job in its
   * turn.
   */
  Optional<JobGroup> admit(Job job) {
    List<JobGroup> limits = JobGroup.limiting(job.request(), groups);
    if (limits.isEmpty() || admitted.containsKey(job.id())) {
      return Optional.empty();
    }
    Optional<JobGroup> full = full(limits).filter(group -> !job.isRunning());
    if (full.isPresent()) {
      waiting.computeIfAbsent(limits, key -> new TreeSet<>()).add(job.id());
      limitsOfWaiting.put(job.id(), limits);
    } else {
      count(job.id(), limits);
    }
    return full;
  }

  /** The job is neither ready nor running any more. Returns those that take its place. */
  List<JobId> leave(JobId id) {
    stopWaiting(id);
    List<JobGroup> limits = admitted.remove(id);
    if (limits == null) {
      return List.of();
    }
    limits.forEach(group -> counts.merge(group, -1, Integer::sum));
    List<JobId> next = new ArrayList<>();
    for (Optional<JobId> one = oldestWithRoom(); one.isPresent(); one = oldestWithRoom()) {
      count(one.get(), requireNonNull(limitsOfWaiting.get(one.get())));
      next.add(one.get());
    }
    return next;
  }

  private Optional<JobId> oldestWithRoom() {
    return waiting.entrySet().stream()
        .filter(line -> full(line.getKey()).isEmpty())
        .map(line -> line.getValue().first())
        .min(Comparator.naturalOrder());
  }

  private Optional<JobGroup> full(List<JobGroup> limits) {
    return limits.stream()
        .filter(group -> counts.getOrDefault(group, 0) >= group.limit().orElseThrow())
        .findFirst();
  }

  private void count(JobId id, List<JobGroup> limits) {
    stopWaiting(id);
    admitted.put(id, limits);
    limits.forEach(group -> counts.merge(group, 1, Integer::sum));
  }

  private void stopWaiting(JobId id) {
    List<JobGroup> limits = limitsOfWaiting.remove(id);
    if (limits != null) {
      waiting.computeIfPresent(limits, (key, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
    }
  }
}
