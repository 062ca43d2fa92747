package org.qferry.migration.verify.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.queue.Decision;
import org.qferry.scheduler.queue.Event;
import org.qferry.scheduler.queue.Scheduler;

/** The model of the old scheduler, with the jobs that have been given to it. No time passes. */
final class OldQueue {
  private static final Origin HERE = new Origin.Default("verify");

  private final OldSystem old;
  private final Scheduler scheduler;
  private final List<PinnedJob> jobs = new ArrayList<>();
  private final List<JobId> ids = new ArrayList<>();

  /**
   * @param site the old one, perhaps with some rule changed
   */
  OldQueue(OldSystem old, Site site) {
    this.old = old;
    scheduler = new Scheduler(site, 1, List.of());
  }

  /** In the order of their submission. */
  List<PinnedJob> jobs() {
    return List.copyOf(jobs);
  }

  /** Returns whether it was taken. Any job that must give way to it has then done so. */
  boolean submit(PinnedJob job) {
    List<String> others =
        old.site().nodes().stream().map(Node::name).filter(it -> !it.equals(job.node())).toList();
    JobRequest request =
        old.read(job.probe()).orElseThrow().request().with(Hosts.EXCLUDED, others, HERE);
    JobId id = JobId.of(scheduler.nextNumber());
    try {
      endStopped(
          scheduler.apply(
              new Event.Submitted(request, old.submitter(job.user()), List.of()), old.now()));
    } catch (RefusedException e) {
      return false;
    }
    jobs.add(job);
    ids.add(id);
    return true;
  }

  private void endStopped(List<Decision> decisions) {
    scheduler.endAll(
        decisions.stream()
            .filter(Decision.Stop.class::isInstance)
            .map(
                stop ->
                    new Event.Ended(
                        ((Decision.Stop) stop).job().id(),
                        Ending.withoutExit(Ending.Cause.CANCELLED, old.now())))
            .toList(),
        old.now());
  }

  /** Keeps the job only if it starts, and returns whether it did. */
  boolean start(PinnedJob job) {
    if (!submit(job)) {
      return false;
    } else if (lastWaitsFor().isEmpty()) {
      return true;
    }
    jobs.remove(jobs.size() - 1);
    try {
      scheduler.apply(
          new Event.Requested(ids.remove(ids.size() - 1), new Change.Cancel()), old.now());
    } catch (RefusedException e) {
      throw new IllegalStateException("a waiting job can be cancelled", e);
    }
    return false;
  }

  Optional<WaitReason> lastWaitsFor() {
    return job(ids.get(ids.size() - 1)).state() instanceof JobState.Waiting waiting
        ? Optional.of(waiting.reason())
        : Optional.empty();
  }

  /** The quota that the job submitted last waits for. */
  Optional<Quota> quotaInTheWay() {
    return lastWaitsFor()
        .filter(WaitReason.OverQuota.class::isInstance)
        .map(reason -> ((WaitReason.OverQuota) reason).quota());
  }

  /** One for each of {@link #jobs}. */
  List<JobFate> fates() {
    return ids.stream()
        .map(id -> scheduler.jobs(id).stream().findFirst())
        .map(OldQueue::fate)
        .toList();
  }

  private Job job(JobId id) {
    return scheduler.jobs(id).get(0);
  }

  /** A site that keeps no finished jobs does not list a cancelled one. */
  private static JobFate fate(Optional<Job> listed) {
    JobState state = listed.map(Job::state).orElse(null);
    if (state instanceof JobState.Running running) {
      return running.isSuspendedForAnother() ? JobFate.SUSPENDED : JobFate.RUNS;
    } else if (state instanceof JobState.Waiting) {
      return listed.orElseThrow().starts() > 0 ? JobFate.REQUEUED : JobFate.WAITS;
    }
    return JobFate.CANCELLED;
  }
}
