package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.scheduler.jobs.JobSet;

/** Carries out what users ask to have done to jobs. All is checked before anything is changed. */
final class Changes {
  private final Lifecycle jobs;
  private final Instant now;

  Changes(Lifecycle jobs, Instant now) {
    this.jobs = jobs;
    this.now = now;
  }

  void apply(JobId id, List<Job> named, Change change) throws RefusedException {
    List<Job> targets = ChangeTargets.of(id, named, change);
    if (change instanceof Change.Purge) {
      purge(targets);
    } else if (change instanceof Change.Requeue requeue) {
      targets.forEach(
          job -> requeue(requeue.held() ? withHolds(job, holds -> holds.add(Job.Hold.USER)) : job));
    } else if (change instanceof Change.Cancel cancel) {
      targets.forEach(cancel.asDone() ? this::cancelAsDone : this::cancel);
    } else if (change instanceof Change.Hold hold) {
      targets.forEach(job -> changeHolds(job, holds -> holds.addAll(hold.holds())));
    } else if (change instanceof Change.Release release) {
      targets.forEach(job -> changeHolds(job, holds -> holds.removeAll(release.holds())));
    } else if (change instanceof Change.Alter alter) {
      new Alteration(jobs).apply(id, targets, alter);
    } else if (change instanceof Change.Move move) {
      new Alteration(jobs).move(id, targets, move);
    } else if (change instanceof Change.RunNow run) {
      new OrderOverrides(jobs).runNow(targets.get(0), run.host(), now);
    } else if (change instanceof Change.Reorder reorder) {
      new OrderOverrides(jobs).reorder(targets, reorder);
    } else if (change instanceof Change.Swap swap) {
      new OrderOverrides(jobs).swap(id, targets, jobs.table.canonical(swap.other()));
    } else if (change instanceof Change.SetPriority set) {
      targets.forEach(job -> new OrderOverrides(jobs).setPriority(job, set.priority()));
    } else {
      targets.forEach(job -> signal(job, change));
    }
  }

  /** A job that is being cancelled stays so. */
  private void requeue(Job job) {
    if (!(job.state() instanceof JobState.Running running)) {
      jobs.requeue(job, job.ending().orElseThrow(), new WaitReason.Undecided());
    } else if (running.phase() != JobState.Phase.CANCELLING) {
      jobs.stop(job, true, Optional.empty());
    }
  }

  private void purge(List<Job> named) {
    for (Job job : named) {
      jobs.retention.purge(job.id());
      jobs.act(new Decision.Purged(job.id()));
    }
    named.stream().filter(job -> !job.isFinished()).forEach(this::cancel);
    JobSet family = jobs.table.familyOf(named.get(0).id());
    if (family.isFinished()) {
      jobs.retention.keep(family, jobs.site().site());
    }
  }

  private void cancel(Job job) {
    if (!(job.state() instanceof JobState.Running running)) {
      jobs.finish(job, Ending.withoutExit(Ending.Cause.CANCELLED, now));
    } else if (running.phase() != JobState.Phase.CANCELLING || running.toRequeue()) {
      jobs.stop(job, false, Optional.empty());
    }
  }

  private void cancelAsDone(Job job) {
    cancel(job);
    if (job.state() instanceof JobState.Running running) {
      jobs.update(
          job.in(
              new JobState.Running(
                  running.run(), JobState.Phase.CANCELLING, false, Optional.empty(), true)));
    }
  }

  private void changeHolds(Job job, Consumer<Set<Job.Hold>> change) {
    Job changed = withHolds(job, change);
    if (!changed.holds().equals(job.holds())) {
      jobs.update(changed);
    }
  }

  private static Job withHolds(Job job, Consumer<Set<Job.Hold>> change) {
    Set<Job.Hold> holds = new HashSet<>(job.holds());
    change.accept(holds);
    return job.withHolds(holds);
  }

  private void signal(Job job, Change change) {
    JobState.Running running = (JobState.Running) job.state();
    if (change instanceof Change.Send send) {
      jobs.act(new Decision.Send(job, send.signal(), send.scriptOnly()));
    } else if (change instanceof Change.Suspend && running.phase() == JobState.Phase.ACTIVE) {
      jobs.act(
          new Decision.Send(enter(job, running, JobState.Phase.SUSPENDED), Signal.STOP, false));
    } else if (change instanceof Change.Resume
        && running.phase() == JobState.Phase.SUSPENDED
        && !running.isSuspendedForAnother()) {
      jobs.act(new Decision.Send(enter(job, running, JobState.Phase.ACTIVE), Signal.CONT, false));
    }
  }

  private Job enter(Job job, JobState.Running running, JobState.Phase phase) {
    Job changed = job.in(new JobState.Running(running.run(), phase));
    jobs.update(changed);
    return changed;
  }
}
