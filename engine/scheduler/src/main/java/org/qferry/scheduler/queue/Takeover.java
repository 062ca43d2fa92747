package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.scheduler.jobs.JobSet;

/**
 * Takes in the jobs of another scheduler, under their own numbers. All is checked before anything
 * is changed.
 */
record Takeover(Lifecycle jobs, Instant now) {
  void apply(Event.OfHandover event) throws RefusedException {
    if (event instanceof Event.NumbersReserved reserved) {
      jobs.skipTo(reserved.first());
    } else if (event instanceof Event.NumberFreed freed) {
      jobs.retention.forgetAtOnce(freed.number());
    } else if (event instanceof Event.Placed placed) {
      jobs.add(
          jobs.admission().takeOver(placed.elements()).stream()
              .map(job -> with(job, job.holds()))
              .toList());
    } else if (event instanceof Event.Settled settled) {
      jobs.table
          .job(settled.id())
          .filter(Job::runsOnOldSystem)
          .ifPresent(job -> settle(job, settled));
    } else if (event instanceof Event.UseEntered entered) {
      jobs.enter(entered.use(), now);
    } else {
      List.copyOf(jobs.table.families()).forEach(this::release);
    }
  }

  private static Job with(Job job, Set<Job.Hold> holds) {
    Set<Job.Hold> all = EnumSet.of(Job.Hold.CARRY);
    all.addAll(holds);
    return job.withHolds(all);
  }

  private void settle(Job job, Event.Settled settled) {
    if (settled.end().isPresent()) {
      jobs.finish(job, settled.end().get());
    } else {
      Set<Job.Hold> holds = new HashSet<>(job.holds());
      holds.remove(Job.Hold.OLD_SYSTEM);
      holds.addAll(settled.holds());
      jobs.update(with(job, holds));
    }
  }

  private void release(JobSet family) {
    List<Job> held =
        family.jobs().stream().filter(job -> job.holds().contains(Job.Hold.CARRY)).toList();
    for (Job job : held) {
      Set<Job.Hold> holds = new HashSet<>(job.holds());
      holds.remove(Job.Hold.CARRY);
      jobs.update(job.withHolds(holds));
    }
    if (!held.isEmpty() && family.isFinished()) {
      jobs.retention.keep(family, jobs.site().site());
    }
  }
}
