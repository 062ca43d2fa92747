package org.qferry.slurm.status;

import java.lang.ref.SoftReference;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.WaitReason;
import org.qferry.slurm.site.ClusterSite;

/**
 * Keeps each job for as long as its rows, its record and the site stay the same. Listings that
 * overlap then hold one copy of a large array between them.
 */
final class AssembledJobs {
  private final UserCache userCache;
  private SoftReference<Map<Long, Assembled>> kept = new SoftReference<>(null);
  private @Nullable ClusterSite lastSite;

  private record Assembled(RecordMatcher.Pair pair, TrackedJob job) {}

  AssembledJobs(UserCache userCache) {
    this.userCache = userCache;
  }

  /** By their numbers. Any other job is forgotten. */
  synchronized Map<Long, TrackedJob> of(
      Collection<RecordMatcher.Pair> pairs, ClusterSite site, Instant now) {
    if (lastSite != null && !lastSite.isOf(site.base(), site.live())) {
      kept.clear();
    }
    lastSite = site;
    Map<Long, Assembled> earlier = Objects.requireNonNullElseGet(kept.get(), HashMap::new);
    Map<Long, Assembled> latest = new HashMap<>(2 * pairs.size());
    Map<Long, TrackedJob> jobs = new HashMap<>(2 * pairs.size());
    for (RecordMatcher.Pair pair : pairs) {
      Assembled one = earlier.remove(pair.number());
      if (one == null || !one.pair().equals(pair)) {
        one = new Assembled(pair, new JobAssembler(pair, site, userCache, now).tracked());
        if (changesWithTime(one.job())) {
          jobs.put(pair.number(), one.job());
          continue;
        }
      }
      latest.put(pair.number(), one);
      jobs.put(pair.number(), one.job());
    }
    kept = new SoftReference<>(latest);
    return jobs;
  }

  /** A start time comes, and a finished job leaves the listings. */
  private static boolean changesWithTime(TrackedJob job) {
    return job.jobs()
            .anyMatch(
                each ->
                    each.state() instanceof JobState.Waiting waiting
                        && waiting.reason() instanceof WaitReason.BeforeBeginTime)
        || (job.jobs().allMatch(Job::isFinished)
            && job.elements().stream().anyMatch(TrackedJob.Element::listed));
  }
}
