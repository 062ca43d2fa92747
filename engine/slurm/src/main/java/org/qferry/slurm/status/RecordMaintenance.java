package org.qferry.slurm.status;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.cluster.Caller;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;
import org.qferry.slurm.site.ClusterSite;

/**
 * What is done for a job whenever its owner, or root, looks at it. No daemon watches jobs, so this
 * is when Slurm's last word is written down, lost output is delivered, and an old record removed.
 */
record RecordMaintenance(Caller caller, ClusterSite site, UserCache userCache, Instant now) {
  private static final System.Logger LOG = System.getLogger(RecordMaintenance.class.getName());

  /** A record outlasts its job's listing by this, for the jobs that are yet to depend on it. */
  static final Duration RECORDS_OUTLAST = Duration.ofDays(1);

  /** Returns the job as it then stands. */
  TrackedJob after(RecordMatcher.Pair pair, TrackedJob job) {
    TrackedJob.Kept kept = job.kept().orElse(null);
    if (kept == null) {
      return job;
    }
    String tag = kept.record().tag();
    List<Entry.Recovered> recoveries = new ArrayList<>();
    try {
      for (TrackedJob.Element element : job.elements()) {
        Optional<Entry.Recovered> recovered = OutputRecovery.of(caller, kept, element);
        if (recovered.isPresent()) {
          recoveries.add(recovered.get());
          kept.folder().add(caller, tag, recovered.get());
        }
      }
      for (Entry entry : news(pair, job, kept.record())) {
        kept.folder().add(caller, tag, entry);
      }
      if (!pair.isLive() && recoveries.isEmpty() && job.jobs().allMatch(this::hasHadItsTime)) {
        kept.folder().remove(caller, tag);
        userCache.searched().remove(tag);
      }
    } catch (IOException e) {
      LOG.log(System.Logger.Level.WARNING, Failures.describe(e));
    }
    if (recoveries.isEmpty()) {
      return job;
    }
    TrackedJob.Kept recovered = new TrackedJob.Kept(kept.folder(), kept.record().with(recoveries));
    return new JobAssembler(
            new RecordMatcher.Pair(
                pair.number(), Optional.of(recovered), pair.rows(), pair.isLive()),
            site,
            userCache,
            now)
        .tracked();
  }

  private Set<Entry> news(RecordMatcher.Pair pair, TrackedJob job, JobRecord record) {
    Set<Entry> news = new LinkedHashSet<>();
    if (record.number().isEmpty()) {
      news.add(new Entry.Numbered(pair.number()));
    }
    Set<Row> looked = Collections.newSetFromMap(new IdentityHashMap<>());
    for (TrackedJob.Element element : job.elements()) {
      if (!record
          .runsOf(element.job().id())
          .last()
          .flatMap(RunLog.Attempt::ending)
          .equals(element.job().ending())) {
        element
            .row()
            .filter(row -> row.hasEnded() && looked.add(row) && !record.hasSeen(row))
            .ifPresent(row -> news.add(new Entry.Seen(row)));
      }
    }
    if (!pair.isLive() && record.forgotten().isEmpty()) {
      news.add(new Entry.Forgotten(now));
    }
    return news;
  }

  private boolean hasHadItsTime(Job job) {
    Duration time = JobAssembler.keptFor(site.site(), job.queue()).plus(RECORDS_OUTLAST);
    return job.ending().filter(end -> end.at().plus(time).isBefore(now)).isPresent();
  }
}
