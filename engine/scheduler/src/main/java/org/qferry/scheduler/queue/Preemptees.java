package org.qferry.scheduler.queue;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.quantity.Signal;
import org.qferry.model.site.policy.Preemption;
import org.qferry.scheduler.dispatch.Preempting;

/** Ends or suspends the jobs that are to give way, and lets suspended ones go on. */
final class Preemptees {
  private final Lifecycle jobs;
  private final Set<JobId> suspended = new TreeSet<>();

  Preemptees(Lifecycle jobs) {
    this.jobs = jobs;
  }

  /** Of an earlier scheduler. */
  void takeIn(Job job) {
    if (isSuspended(job)) {
      suspended.add(job.id());
    }
  }

  private static boolean isSuspended(Job job) {
    return job.state() instanceof JobState.Running running && running.isSuspendedForAnother();
  }

  /** Returns whether there was a job to make room for. */
  boolean makeRoom(Instant now) {
    Optional<Preempting> next =
        jobs.dispatcher().preemptNext(id -> jobs.table.job(id).orElseThrow(), now);
    next.ifPresent(preempting -> preempting.preemptees().forEach(job -> preempt(job, now)));
    next.flatMap(Preempting::start).ifPresent(start -> jobs.start(start, now));
    return next.isPresent();
  }

  private void preempt(Job job, Instant now) {
    JobState.Running running = (JobState.Running) job.state();
    if (running.phase() == JobState.Phase.CANCELLING || running.isSuspendedForAnother()) {
      return;
    }
    Preemption.Action action =
        jobs.dispatcher().preemptionRules().actionOn(job.request()).orElseThrow();
    if (action == Preemption.Action.SUSPEND) {
      Job stopped =
          job.in(
              new JobState.Running(
                  running.run(), JobState.Phase.SUSPENDED, false, Optional.of(now)));
      suspended.add(job.id());
      jobs.update(stopped);
      jobs.act(new Decision.Retime(stopped));
      jobs.act(new Decision.Send(stopped, Signal.STOP, false));
    } else {
      jobs.stop(job, action == Preemption.Action.REQUEUE, Optional.of(now));
    }
  }

  /** Each goes on once no other job runs on its CPUs. Returns whether any did. */
  boolean resume(Instant now) {
    if (suspended.isEmpty()) {
      return false;
    }
    suspended.removeIf(id -> jobs.table.job(id).filter(Preemptees::isSuspended).isEmpty());
    boolean any = false;
    // Of two that were suspended on one CPU, the later had preempted the earlier.
    for (Job job :
        suspended.stream()
            .map(id -> jobs.table.job(id).orElseThrow())
            .sorted(
                Comparator.comparing((Job each) -> each.run().orElseThrow().started())
                    .thenComparing(Job::id)
                    .reversed())
            .toList()) {
      JobState.Running running = (JobState.Running) job.state();
      if (running.run().allocation().nodes().stream().noneMatch(this::isInUse)) {
        Duration pause = Duration.between(running.preempted().orElseThrow(), now);
        Run run = running.run().withTimeLimit(running.run().timeLimit().map(pause::plus));
        Job resumed = job.in(new JobState.Running(run, JobState.Phase.ACTIVE));
        suspended.remove(job.id());
        jobs.revise(resumed);
        jobs.act(new Decision.Retime(resumed));
        jobs.act(new Decision.Send(resumed, Signal.CONT, false));
        any = true;
      }
    }
    return any;
  }

  private boolean isInUse(Allocation.Share share) {
    int node = jobs.site().indexOf(share.node());
    return node >= 0
        && jobs.dispatcher().ledger().node(node).holdings().stream()
            .anyMatch(
                other ->
                    !suspended.contains(other.tenant().job())
                        && !Collections.disjoint(other.share().cpuIds(), share.cpuIds()));
  }
}
