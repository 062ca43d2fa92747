package org.qferry.engine.slurm.control;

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
import org.qferry.engine.slurm.record.Entry;
import org.qferry.engine.slurm.record.JobRecord;
import org.qferry.engine.slurm.record.RecordFolder;
import org.qferry.engine.slurm.record.Row;
import org.qferry.engine.slurm.record.Tag;
import org.qferry.engine.slurm.status.Tracked;
import org.qferry.engine.slurm.submit.Gatekeeper;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Moment;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Timing;

/** Carries out what users ask to have done to jobs, and writes it into their records. */
public final class Controls {
  /** scancel does not know it by name. */
  private static final int SIGPWR = 30;

  private final Gatekeeper keeper;
  private final Instant now;

  public Controls(Gatekeeper keeper, Instant now) {
    this.keeper = keeper;
    this.now = now;
  }

  /**
   * @param named the elements of {@code job} that {@code id} names, at least one
   */
  public void apply(JobId id, Tracked job, List<Tracked.Element> named, Change change)
      throws IOException, RefusedException {
    Target all =
        new Target(
            keeper.slurm(),
            named.size() == 1 && id.number() != job.submission().number()
                ? named.get(0).job().id()
                : id,
            job,
            named);
    String queue = all.first().queue();
    Set<Job.Hold> holds = Set.of();
    if (change instanceof Change.Purge) {
      all = purge(all);
    } else if (change instanceof Change.Requeue requeue) {
      requeue(all, requeue.held());
      holds = requeue.held() ? Set.of(Job.Hold.USER) : holds;
    } else {
      Target unfinished = all.those(each -> !each.isFinished(), new Refusal.AlreadyFinished(id));
      if (change instanceof Change.Hold hold) {
        holds = hold.holds();
        setHolds(unfinished, held -> held.addAll(hold.holds()));
      } else if (change instanceof Change.Release release) {
        holds = release.holds();
        setHolds(unfinished, held -> held.removeAll(release.holds()));
      } else if (change instanceof Change.Alter alter) {
        queue = new Amendment(keeper, unfinished, now).alter(alter);
      } else if (change instanceof Change.Move move) {
        queue = new Amendment(keeper, unfinished, now).move(move);
      } else {
        applyToUnfinished(unfinished, change);
      }
    }
    Moment.Deed deed =
        new Moment.Deed(
            keeper.slurm().caller().account().user(), change.getClass().getSimpleName());
    try {
      all.write(new Entry.Done(now, deed, all.id().index(), queue, holds));
    } catch (IOException e) {
      // Slurm has made the change, so the command has succeeded.
      keeper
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
  public void amend(Tracked job, Submission amended) throws IOException, RefusedException {
    new Amendment(keeper, waiting(job), now).replace(amended);
  }

  /** Sends a job on that has waited in a routing queue while that was stopped. */
  public void routeOnward(Tracked job) throws IOException, RefusedException {
    new Amendment(keeper, waiting(job), now)
        .move(new Change.Move(job.submission().queues().get(0), false));
  }

  private Target waiting(Tracked job) throws RefusedException {
    JobId id = JobId.of(job.submission().number());
    return new Target(keeper.slurm(), id, job, job.elements())
        .those(Job::isWaiting, new Refusal.AlreadyStarted(id));
  }

  private void applyToUnfinished(Target jobs, Change change) throws IOException, RefusedException {
    if (change instanceof Change.Cancel) {
      cancel(jobs);
    } else if (change instanceof Change.Send send) {
      signal(jobs, send.signal(), send.scriptOnly());
    } else if (change instanceof Change.Suspend) {
      signal(jobs, Signal.STOP, false);
    } else if (change instanceof Change.Resume) {
      signal(jobs, Signal.CONT, false);
    } else {
      intervene(jobs.those(Job::isWaiting, new Refusal.AlreadyStarted(jobs.id())), change);
    }
  }

  /**
   * A job's batch script ends it as its old system would have, and has time to deliver its output.
   * Slurm ends the rest, and any that is cancelled a second time.
   */
  private static void cancel(Target jobs) throws IOException, RefusedException {
    Predicate<Tracked.Element> first =
        each ->
            each.job().state() instanceof JobState.Running running
                && running.phase() != JobState.Phase.CANCELLING;
    Predicate<Tracked.Element> bySignal = first.and(Tracked.Element::takesCancelSignal);
    Predicate<Tracked.Element> byOrder =
        first.and(Tracked.Element::takesOrders).and(bySignal.negate());
    Optional<Target> others = jobs.only(bySignal.or(byOrder).negate());
    if (others.isPresent()) {
      others.get().run("scancel");
    }
    Optional<Target> signalled = jobs.only(bySignal);
    if (signalled.isPresent()) {
      signalled.get().run("scancel", "--batch", "--signal=" + SIGPWR);
    }
    Optional<Target> ordered = jobs.only(byOrder);
    if (ordered.isPresent()) {
      ordered.get().orderOrElse("cancel", "scancel");
    }
  }

  /**
   * Slurm hides no job, so one that was sent with sbatch gets a record to say that it is purged.
   */
  private Target purge(Target jobs) throws IOException, RefusedException {
    Optional<Target> unfinished = jobs.only(each -> !each.job().isFinished());
    if (unfinished.isPresent()) {
      unfinished.get().run("scancel");
    }
    if (jobs.tracked().kept().isPresent()) {
      return jobs;
    }
    Row row = jobs.elements().get(0).row().orElseThrow();
    RecordFolder folder =
        keeper
            .listing()
            .folderFor(row)
            .orElseThrow(() -> new RefusedException(new Refusal.NotPermitted(jobs.id())));
    Submission submission = jobs.tracked().submission();
    String tag = Tag.in(row.labels().comment()).orElseGet(() -> Tag.fresh(Dialect.SLURM)).name();
    Entry.Terms terms = new Entry.Terms(submission, Map.of(), Optional.empty());
    Entry.Opened opened = new Entry.Opened(Entry.FORMAT, terms, true, false);
    Tracked.Kept kept =
        new Tracked.Kept(folder, JobRecord.of(tag, List.of(opened), Map.of()).orElseThrow());
    Target adopted =
        new Target(
            jobs.slurm(),
            jobs.id(),
            new Tracked(Optional.of(kept), jobs.tracked().elements(), false),
            jobs.elements());
    adopted.write(opened);
    adopted.write(new Entry.Numbered(submission.number()));
    return adopted;
  }

  /** Slurm holds a job while it has any hold. The owner may lift only one made by uhold. */
  private static void setHolds(Target jobs, Consumer<Set<Job.Hold>> change)
      throws IOException, RefusedException {
    boolean gated = jobs.tracked().kept().flatMap(kept -> kept.record().terms().gate()).isPresent();
    Function<Job, String> verbAfter =
        job -> {
          Set<Job.Hold> holds = new HashSet<>(job.holds());
          change.accept(holds);
          return verb(holds, gated);
        };
    for (String verb : List.of("hold", "uhold", "release")) {
      Optional<Target> those =
          jobs.only(
              each ->
                  verbAfter.apply(each.job()).equals(verb)
                      && !verb(each.job().holds(), gated).equals(verb));
      if (those.isPresent()) {
        those.get().run("scontrol", verb);
      }
    }
  }

  static String verb(Set<Job.Hold> holds, boolean gated) {
    if (holds.stream().anyMatch(hold -> hold != Job.Hold.USER)) {
      return "hold";
    }
    return holds.isEmpty() && !gated ? "release" : "uhold";
  }

  private static void signal(Target jobs, Signal signal, boolean scriptOnly)
      throws IOException, RefusedException {
    Target running = jobs.those(Job::isRunning, new Refusal.NotStarted(jobs.id()));
    Optional<Target> ordered = running.only(Tracked.Element::takesOrders);
    String[] bySlurm = {
      "scancel", scriptOnly ? "--batch" : "--full", "--signal=" + signal.number()
    };
    if (ordered.isPresent()) {
      ordered
          .get()
          .orderOrElse("signal " + signal.number() + (scriptOnly ? " script" : " all"), bySlurm);
    }
    Optional<Target> others = running.only(each -> !each.takesOrders());
    if (others.isPresent()) {
      others.get().run(bySlurm);
    }
  }

  /** Of an array with running elements, only those. */
  private static void requeue(Target jobs, boolean held) throws IOException, RefusedException {
    boolean anyRunning = jobs.any(Job::isRunning);
    Target again =
        jobs.those(
            anyRunning ? Job::isRunning : Job::isFinished, new Refusal.NotStarted(jobs.id()));
    if (anyRunning && jobs.first().request().get(Timing.RERUNNABLE).equals(Optional.of(false))) {
      throw new RefusedException(new Refusal.NotRerunnable(jobs.id()));
    }
    if (again.elements().stream().anyMatch(each -> each.row().isEmpty())) {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm has forgotten job " + jobs.id() + " and its script; submit it again"));
    }
    if (anyRunning && jobs.tracked().kept().isPresent()) {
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

  private void intervene(Target waiting, Change change) throws IOException, RefusedException {
    if (change instanceof Change.SetPriority set && set.priority().isPresent()) {
      waiting.update(
          List.of(
              "Priority=" + Math.max(1, Math.min(set.priority().getAsLong(), Integer.MAX_VALUE))));
    } else if (change instanceof Change.SetPriority) {
      // Slurm works a priority out afresh when it releases a job.
      waiting.run("scontrol", "hold");
      waiting.run("scontrol", verb(waiting.first().holds(), false));
    } else if (change instanceof Change.RunNow run) {
      new Amendment(keeper, waiting, now).putFirst(run.host());
    } else if (change instanceof Change.Reorder reorder
        && reorder.fromTop()
        && reorder.position() == 1) {
      waiting.run("scontrol", "top");
    } else {
      throw new RefusedException(
          new Refusal.Unavailable(
              "Slurm orders jobs by priority, and can only put one first among its owner's"));
    }
  }
}
