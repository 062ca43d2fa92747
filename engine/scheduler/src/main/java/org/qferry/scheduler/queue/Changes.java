package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Timing;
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
    if (named.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(id));
    }
    if (change instanceof Change.Purge) {
      purge(named);
      return;
    }
    if (change instanceof Change.Requeue requeue) {
      requeue(id, named, requeue.held());
      return;
    }
    List<Job> unfinished = those(named, job -> !job.isFinished(), new Refusal.AlreadyFinished(id));
    if (change instanceof Change.Cancel) {
      unfinished.forEach(this::cancel);
    } else if (change instanceof Change.Hold hold) {
      unfinished.forEach(job -> changeHolds(job, holds -> holds.addAll(hold.holds())));
    } else if (change instanceof Change.Release release) {
      unfinished.forEach(job -> changeHolds(job, holds -> holds.removeAll(release.holds())));
    } else if (change instanceof Change.Alter alter) {
      new Alteration(jobs).apply(id, unfinished, alter);
    } else if (change instanceof Change.Move move) {
      new Alteration(jobs).move(id, unfinished, move);
    } else if (change instanceof Change.Send
        || change instanceof Change.Suspend
        || change instanceof Change.Resume) {
      those(unfinished, Job::isRunning, new Refusal.NotStarted(id))
          .forEach(job -> signal(job, change));
    } else {
      intervene(id, those(unfinished, Job::isWaiting, new Refusal.AlreadyStarted(id)), change);
    }
  }

  private void intervene(JobId id, List<Job> waiting, Change change) throws RefusedException {
    OrderOverrides order = new OrderOverrides(jobs);
    if (change instanceof Change.RunNow run) {
      order.runNow(waiting.get(0), run.host(), now);
    } else if (change instanceof Change.Reorder reorder) {
      order.reorder(waiting, reorder);
    } else if (change instanceof Change.Swap swap) {
      order.swap(id, waiting, jobs.table.canonical(swap.other()));
    } else {
      waiting.forEach(job -> order.setPriority(job, ((Change.SetPriority) change).priority()));
    }
  }

  /** Of an array with running elements, only those. A job that is being cancelled stays so. */
  private void requeue(JobId id, List<Job> named, boolean held) throws RefusedException {
    boolean anyRunning = named.stream().anyMatch(Job::isRunning);
    List<Job> again =
        those(
            named,
            job -> anyRunning ? job.isRunning() : job.isFinished(),
            new Refusal.NotStarted(id));
    if (anyRunning && named.get(0).request().get(Timing.RERUNNABLE).equals(Optional.of(false))) {
      throw new RefusedException(new Refusal.NotRerunnable(id));
    }
    for (Job job : again) {
      Job next = held ? withHolds(job, holds -> holds.add(Job.Hold.USER)) : job;
      if (!(job.state() instanceof JobState.Running running)) {
        jobs.requeue(next, job.ending().orElseThrow(), new WaitReason.Undecided());
      } else if (running.phase() != JobState.Phase.CANCELLING) {
        stop(next, running, true);
      }
    }
  }

  private static List<Job> those(List<Job> jobs, Predicate<Job> test, Refusal ifNone)
      throws RefusedException {
    List<Job> those = jobs.stream().filter(test).toList();
    if (those.isEmpty()) {
      throw new RefusedException(ifNone);
    }
    return those;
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
      stop(job, running, false);
    }
  }

  private void stop(Job job, JobState.Running running, boolean toRequeue) {
    Job ending = job.in(new JobState.Running(running.run(), JobState.Phase.CANCELLING, toRequeue));
    jobs.update(ending);
    jobs.act(new Decision.Stop(ending));
    if (running.phase() == JobState.Phase.SUSPENDED) {
      // A stopped process would not see the signal that asks it to end.
      jobs.act(new Decision.Send(ending, Signal.CONT, false));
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
    return new Job(
        job.id(), job.submission(), job.state(), holds, job.rank(), job.starts(), job.priority());
  }

  private void signal(Job job, Change change) {
    JobState.Running running = (JobState.Running) job.state();
    if (change instanceof Change.Send send) {
      jobs.act(new Decision.Send(job, send.signal(), send.scriptOnly()));
    } else if (change instanceof Change.Suspend && running.phase() == JobState.Phase.ACTIVE) {
      jobs.act(
          new Decision.Send(enter(job, running, JobState.Phase.SUSPENDED), Signal.STOP, false));
    } else if (change instanceof Change.Resume && running.phase() == JobState.Phase.SUSPENDED) {
      jobs.act(new Decision.Send(enter(job, running, JobState.Phase.ACTIVE), Signal.CONT, false));
    }
  }

  private Job enter(Job job, JobState.Running running, JobState.Phase phase) {
    Job changed = job.in(new JobState.Running(running.run(), phase));
    jobs.update(changed);
    return changed;
  }
}
