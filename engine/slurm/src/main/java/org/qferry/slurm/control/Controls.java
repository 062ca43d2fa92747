package org.qferry.slurm.control;

import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.qferry.model.Dialect;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Moment;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Queue;
import org.qferry.scheduler.queue.ChangeTargets;
import org.qferry.slurm.record.Entry;
import org.qferry.slurm.record.JobRecord;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.Tag;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.ScriptedDependencies;
import org.qferry.slurm.submit.SlurmAdmission;

/** Carries out what users ask to have done to jobs, and writes it into their records. */
public final class Controls {
  /** scancel does not know it by name. */
  private static final int SIGPWR = 30;

  private final SlurmAdmission slurmAdmission;
  private final Instant now;

  public Controls(SlurmAdmission slurmAdmission, Instant now) {
    this.slurmAdmission = slurmAdmission;
    this.now = now;
  }

  /**
   * @param named the elements of {@code job} that {@code id} names, at least one
   */
  public void apply(JobId id, TrackedJob job, List<TrackedJob.Element> named, Change change)
      throws IOException, RefusedException {
    JobTarget all =
        new JobTarget(
            slurmAdmission.slurm(),
            named.size() == 1 && id.number() != job.submission().number()
                ? named.get(0).job().id()
                : id,
            job,
            named);
    Set<JobId> ids =
        ChangeTargets.of(id, named.stream().map(TrackedJob.Element::job).toList(), change).stream()
            .map(Job::id)
            .collect(Collectors.toSet());
    JobTarget jobs = all.only(each -> ids.contains(each.job().id())).orElseThrow();
    String queue = all.first().queue();
    Set<Job.Hold> holds = Set.of();
    if (change instanceof Change.Purge) {
      all = purge(jobs);
    } else if (change instanceof Change.Requeue requeue) {
      requeue(jobs, requeue.held());
      holds = requeue.held() ? Set.of(Job.Hold.USER) : holds;
    } else if (change instanceof Change.Hold hold) {
      holds = hold.holds();
      setHolds(jobs, held -> held.addAll(hold.holds()));
    } else if (change instanceof Change.Release release) {
      holds = release.holds();
      setHolds(jobs, held -> held.removeAll(release.holds()));
    } else if (change instanceof Change.Alter alter) {
      new Amendment(slurmAdmission, jobs, now).check(alter);
      for (JobTarget some : jobs.apart()) {
        queue = new Amendment(slurmAdmission, some, now).alter(alter);
      }
    } else if (change instanceof Change.Move move) {
      for (JobTarget some : jobs.apart()) {
        queue = new Amendment(slurmAdmission, some, now).move(move);
      }
    } else if (change instanceof Change.Cancel cancel && cancel.asDone()) {
      cancelAsDone(jobs);
    } else if (change instanceof Change.Cancel) {
      cancel(jobs);
    } else if (change instanceof Change.Send send) {
      signal(jobs, send.signal(), send.scriptOnly());
    } else if (change instanceof Change.Suspend || change instanceof Change.Resume) {
      signal(jobs, change instanceof Change.Suspend ? Signal.STOP : Signal.CONT, false);
    } else {
      intervene(jobs, change);
    }
    if (job.kept().isPresent()
        && (change instanceof Change.Cancel || change instanceof Change.Purge)
        && jobs.any(Job::isWaiting)) {
      // A job that never starts cannot tell them itself.
      new ScriptedDependencies(slurmAdmission).reviewDependentsOf(job.kept().get());
    }
    Moment.Action action =
        Moment.Action.of(slurmAdmission.slurm().caller().account().user(), change);
    try {
      all.write(new Entry.Done(now, action, all.id().index(), queue, holds));
    } catch (IOException e) {
      // Slurm has made the change, so the command has succeeded.
      slurmAdmission
          .slurm()
          .caller()
          .warn(
              "qferry: job "
                  + id
                  + "'s history misses this change: "
                  + Failures.describe(e)
                  + "\n");
    }
  }

  /** Gives a waiting job new terms, as when another job has asked to run before it. */
  public void amend(TrackedJob job, Submission amended) throws IOException, RefusedException {
    new Amendment(slurmAdmission, unfinished(job), now).replace(amended);
  }

  /** Gives one waiting element terms of its own, which it had on its old system. */
  public void amend(TrackedJob job, JobId element, Submission own)
      throws IOException, RefusedException {
    new Amendment(
            slurmAdmission,
            new JobTarget(slurmAdmission.slurm(), element, job, job.named(element)),
            now)
        .replace(own);
  }

  /** Sends the jobs on that have waited in a routing queue which is no longer stopped. */
  public void routeOnward() throws IOException {
    for (TrackedJob job : slurmAdmission.listing().unfinished()) {
      if (job.kept().flatMap(kept -> kept.record().terms().gate()).orElse(null)
              instanceof WaitReason.QueueStopped gate
          && slurmAdmission
              .site()
              .site()
              .queue(gate.queue())
              .filter(queue -> !queue.is(Queue.STOPPED))
              .isPresent()) {
        try {
          new Amendment(slurmAdmission, waiting(job), now)
              .move(new Change.Move(job.submission().queues().get(0), false));
        } catch (RefusedException e) {
          // No destination takes it, so it stays in the routing queue, as in Torque.
        }
      }
    }
  }

  private JobTarget unfinished(TrackedJob job) throws RefusedException {
    JobId id = JobId.of(job.submission().number());
    return new JobTarget(slurmAdmission.slurm(), id, job, job.elements())
        .those(
            each -> !each.isFinished() && !each.request().has(Timing.ELEMENT),
            new Refusal.AlreadyFinished(id));
  }

  private JobTarget waiting(TrackedJob job) throws RefusedException {
    JobId id = JobId.of(job.submission().number());
    return new JobTarget(slurmAdmission.slurm(), id, job, job.elements())
        .those(Job::isWaiting, new Refusal.AlreadyStarted(id));
  }

  /**
   * A job's batch script ends it as its old system would have, and has time to deliver its output.
   * Slurm ends the rest, and any that is cancelled a second time.
   */
  private static void cancel(JobTarget jobs) throws IOException, RefusedException {
    Predicate<TrackedJob.Element> first =
        each ->
            each.job().state() instanceof JobState.Running running
                && running.phase() != JobState.Phase.CANCELLING;
    Predicate<TrackedJob.Element> bySignal = first.and(TrackedJob.Element::takesCancelSignal);
    Predicate<TrackedJob.Element> byOrder =
        first.and(TrackedJob.Element::takesOrders).and(bySignal.negate());
    Optional<JobTarget> others = jobs.only(bySignal.or(byOrder).negate());
    if (others.isPresent()) {
      others.get().run("scancel");
    }
    Optional<JobTarget> signalled = jobs.only(bySignal);
    if (signalled.isPresent()) {
      signalled.get().run("scancel", "--batch", "--signal=" + SIGPWR);
    }
    Optional<JobTarget> ordered = jobs.only(byOrder);
    if (ordered.isPresent()) {
      ordered.get().orderOrElse("cancel", "scancel");
    }
  }

  /** Only the job's own script can tell Slurm of a success. */
  private static void cancelAsDone(JobTarget jobs) throws IOException, RefusedException {
    if (jobs.only(each -> !each.takesOrders()).isPresent()) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm can end job "
                  + jobs.id()
                  + " only as cancelled, since it was sent with sbatch or is only starting"));
    }
    jobs.orderOrElse("cancel as-done", "scancel");
  }

  /**
   * Slurm hides no job, so one that was sent with sbatch gets a record to say that it is purged.
   */
  private JobTarget purge(JobTarget jobs) throws IOException, RefusedException {
    Optional<JobTarget> unfinished = jobs.only(each -> !each.job().isFinished());
    if (unfinished.isPresent()) {
      unfinished.get().run("scancel");
    }
    if (jobs.tracked().kept().isPresent()) {
      return jobs;
    }
    Row row = jobs.elements().get(0).row().orElseThrow();
    RecordFolder folder =
        slurmAdmission
            .listing()
            .folderFor(row)
            .orElseThrow(() -> new RefusedException(new Refusal.NotPermitted(jobs.id())));
    Submission submission = jobs.tracked().submission();
    String tag = Tag.in(row.labels().comment()).orElseGet(() -> Tag.fresh(Dialect.SLURM)).name();
    Entry.Terms terms = new Entry.Terms(submission, Map.of(), Optional.empty(), Optional.empty());
    Entry.Opened opened = new Entry.Opened(Entry.FORMAT, terms, true, false);
    TrackedJob.Kept kept =
        new TrackedJob.Kept(folder, JobRecord.of(tag, List.of(opened), Map.of()).orElseThrow());
    JobTarget adopted =
        new JobTarget(
            jobs.slurm(),
            jobs.id(),
            new TrackedJob(Optional.of(kept), jobs.tracked().elements(), false),
            jobs.elements());
    adopted.write(opened);
    adopted.write(new Entry.Numbered(submission.number()));
    return adopted;
  }

  /** Slurm holds a job while it has any hold. The owner may lift only one made by uhold. */
  private static void setHolds(JobTarget jobs, Consumer<Set<Job.Hold>> change)
      throws IOException, RefusedException {
    Predicate<Job> gated =
        job ->
            jobs.tracked()
                .kept()
                .flatMap(kept -> kept.record().termsOf(job.id()).gate())
                .isPresent();
    Function<Job, String> verbAfter =
        job -> {
          Set<Job.Hold> holds = new HashSet<>(job.holds());
          change.accept(holds);
          return verb(holds, gated.test(job));
        };
    for (String verb : List.of("hold", "uhold", "release")) {
      Optional<JobTarget> those =
          jobs.only(
              each ->
                  verbAfter.apply(each.job()).equals(verb)
                      && !verb(each.job().holds(), gated.test(each.job())).equals(verb));
      if (those.isPresent()) {
        those.get().run("scontrol", verb);
      }
    }
  }

  /** With which scontrol leaves a job as these holds call for. */
  public static String verb(Set<Job.Hold> holds, boolean gated) {
    if (holds.stream().anyMatch(hold -> hold != Job.Hold.USER)) {
      return "hold";
    }
    return holds.isEmpty() && !gated ? "release" : "uhold";
  }

  private static void signal(JobTarget running, Signal signal, boolean scriptOnly)
      throws IOException, RefusedException {
    Optional<JobTarget> ordered = running.only(TrackedJob.Element::takesOrders);
    String[] bySlurm = {
      "scancel", scriptOnly ? "--batch" : "--full", "--signal=" + signal.number()
    };
    if (ordered.isPresent()) {
      ordered
          .get()
          .orderOrElse("signal " + signal.number() + (scriptOnly ? " script" : " all"), bySlurm);
    }
    Optional<JobTarget> others = running.only(each -> !each.takesOrders());
    if (others.isPresent()) {
      others.get().run(bySlurm);
    }
  }

  private static void requeue(JobTarget again, boolean held) throws IOException, RefusedException {
    if (again.elements().stream().anyMatch(each -> each.row().isEmpty())) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm has forgotten job " + again.id() + " and its script; submit it again"));
    }

    if (again.any(Job::isRunning) && again.tracked().kept().isPresent()) {
      again.update(List.of("Requeue=1"));
    }
    again.run("scontrol", held ? "requeuehold" : "requeue");
    try {
      // Slurm would keep it waiting for two minutes. But a node refuses a job that comes back in
      // the second in which it was told to end it, and a busy node is told late.
      again.update(List.of("StartTime=now+8"));
    } catch (RefusedException e) {
      // It is requeued all the same.
    }
  }

  private void intervene(JobTarget waiting, Change change) throws IOException, RefusedException {
    if (change instanceof Change.SetPriority set && set.priority().isPresent()) {
      waiting.update(
          List.of(
              "Priority=" + Math.max(1, Math.min(set.priority().getAsLong(), Integer.MAX_VALUE))));
    } else if (change instanceof Change.SetPriority) {
      // Slurm works a priority out afresh when it releases a job.
      waiting.run("scontrol", "hold");
      waiting.run("scontrol", verb(waiting.first().holds(), false));
    } else if (change instanceof Change.RunNow run) {
      for (JobTarget some : waiting.apart()) {
        new Amendment(slurmAdmission, some, now).putFirst(run.host());
      }
    } else if (change instanceof Change.Reorder reorder) {
      new JobOrder(slurmAdmission).move(waiting, reorder);
    } else {
      new JobOrder(slurmAdmission).swap(waiting, ((Change.Swap) change).other());
    }
  }
}
