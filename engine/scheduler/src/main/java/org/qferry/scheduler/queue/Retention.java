package org.qferry.scheduler.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.JobId;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.scheduler.dependency.Dependents;
import org.qferry.scheduler.jobs.JobSet;
import org.qferry.scheduler.jobs.JobTable;

/**
 * Lists finished jobs for a while, and then forgets them. One that an unfinished job depends on is
 * only hidden until that job ends, so that its outcome is still there after a restart.
 */
final class Retention {
  private static final Duration KEEP_FINISHED = Duration.ofHours(1);

  private final JobTable table;
  private final Dependents watchers;
  private final Alarms<Long> expiries = new Alarms<>();
  private final Set<Long> expired = new HashSet<>();
  private final Set<JobId> purged = new HashSet<>();
  private final Set<Long> toCheck = new LinkedHashSet<>();

  Retention(JobTable table, Dependents watchers) {
    this.table = table;
    this.watchers = watchers;
  }

  void purge(JobId id) {
    purged.add(id);
  }

  /** Call when a family has finished, and when it or the site has changed since. */
  void keep(JobSet family, Site site) {
    if (family.jobs().iterator().next().holds().contains(Job.Hold.CARRY)) {
      // The jobs that depend on it may be yet to come.
      return;
    }
    boolean allPurged =
        !purged.isEmpty() && family.jobs().stream().allMatch(job -> purged.contains(job.id()));
    Duration keep =
        site.queue(family.submission().queues().get(0))
            .flatMap(queue -> queue.get(Queue.KEEP_FINISHED))
            .or(() -> site.get(Site.KEEP_FINISHED))
            .orElse(KEEP_FINISHED);
    expiries.set(
        family.number(),
        allPurged ? Instant.MIN : family.lastEnd().plus(family.submission().listedFor(keep)));
  }

  void forgetAtOnce(long number) throws RefusedException {
    if (table.family(number).filter(JobSet::isFinished).isEmpty() || watchers.isWatched(number)) {
      throw new RefusedException(
          new Refusal.Unavailable("its number is that of another job, which is still needed"));
    }
    expiries.set(number, Instant.MIN);
  }

  /** One of a finished family is to run again. */
  void revive(JobSet family) {
    expiries.clear(family.number());
  }

  void noLongerNeededBy(long dependent) {
    toCheck.addAll(watchers.unwatch(dependent));
  }

  boolean isListed(Job job) {
    return !job.isFinished() || !(expired.contains(job.id().number()) || purged.contains(job.id()));
  }

  Optional<Instant> nextExpiry() {
    return expiries.next();
  }

  void forgetExpired(Instant now, DecisionBuffer outbox) {
    List<Long> due = expiries.due(now);
    expired.addAll(due);
    toCheck.addAll(due);
    for (long number : toCheck) {
      if (!watchers.isWatched(number) && expired.remove(number)) {
        JobSet family = table.family(number).orElseThrow();
        family.jobs().forEach(job -> purged.remove(job.id()));
        table.forget(family);
        expiries.clear(number);
        outbox.act(new Decision.Forget(number));
      }
    }
    toCheck.clear();
  }
}
