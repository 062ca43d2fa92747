package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.PastUse;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Scope;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.dependency.Dependents;
import org.qferry.scheduler.dispatch.BackfillLimits;
import org.qferry.scheduler.dispatch.Candidate;
import org.qferry.scheduler.dispatch.Dispatcher;
import org.qferry.scheduler.dispatch.Start;
import org.qferry.scheduler.jobs.JobSet;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scheduler.policy.FairshareUsage;

/** Moves jobs from waiting to running to finished, and keeps every index in step. */
final class Lifecycle {
  final JobTable table = new JobTable();
  private final Dependents watchers = new Dependents();
  final Retention retention = new Retention(table, watchers);
  private final Preemptees preemptees = new Preemptees(this);
  private final Throttles throttles = new Throttles();
  private final Alarms<JobId> alarms = new Alarms<>();

  /** Those who have had a job with a priority of their own choosing. */
  private final Set<String> prioritising = new HashSet<>();

  /** Jobs, or with no index whole submissions, whose reasons to wait may have changed. */
  private final Deque<JobId> toReview = new ArrayDeque<>();

  /** What keeps each waiting job from being ready. A ready job has none. */
  private final Map<JobId, WaitReason> obstacles = new HashMap<>();

  private final FairshareUsage usage;
  private final BackfillLimits backfillLimits;
  private DecisionBuffer outbox = new DecisionBuffer();
  private SiteIndex site;
  private Admission admission;
  private Dispatcher dispatcher;
  private JobGroupLimits groupLimits;
  private long nextNumber;

  Lifecycle(
      Site site,
      long nextNumber,
      Collection<Job> stored,
      Scheduler.Past past,
      BackfillLimits backfillLimits) {
    this.backfillLimits = backfillLimits;
    this.site = new SiteIndex(site);
    usage = new FairshareUsage(this.site);
    this.nextNumber = nextNumber;
    admission = new Admission(this.site);
    dispatcher = new Dispatcher(this.site, backfillLimits);
    groupLimits = new JobGroupLimits(site);
    past.purged().forEach(retention::purge);
    past.usage().forEach(usage::enter);
    for (Job job : stored) {
      table.put(job);
      notePriority(job.submission());

      long number = Math.max(job.id().number(), job.run().map(Run::ownNumber).orElse(0L));
      this.nextNumber = Math.max(this.nextNumber, number + 1);
      if (job.state() instanceof JobState.Waiting waiting) {
        obstacles.put(job.id(), waiting.reason());
      }
    }
    table.families().stream().filter(f -> !f.isFinished()).forEach(watchers::watch);
    takeInAllJobs();
  }

  void reconfigure(Site changed) {
    site = new SiteIndex(changed);
    admission = new Admission(site);
    dispatcher = new Dispatcher(site, backfillLimits);
    groupLimits = new JobGroupLimits(changed);
    usage.reconfigure(site);
    takeInAllJobs();
  }

  private void takeInAllJobs() {
    table.countFor(admission);
    nextNumber = Math.max(nextNumber, site.site().get(Site.FIRST_JOB_NUMBER).orElse(0L));
    for (JobSet family : table.families()) {
      if (family.isFinished()) {
        retention.keep(family, site.site());
      } else {
        throttles.reset(family);
        family.jobs().stream().filter(Job::isRunning).forEach(this::occupy);
        toReview.add(JobId.of(family.number()));
      }
    }
  }

  private void occupy(Job running) {
    dispatcher.occupy(running);
    groupLimits.admit(running);
    usage.open(running);
    preemptees.takeIn(running);
  }

  SiteIndex site() {
    return site;
  }

  Admission admission() {
    return admission;
  }

  Dispatcher dispatcher() {
    return dispatcher;
  }

  long nextNumber() {
    return nextNumber;
  }

  Optional<Instant> nextWakeUp() {
    return sooner(sooner(alarms.next(), retention.nextExpiry()), dispatcher.nextWakeUp());
  }

  static Optional<Instant> sooner(Optional<Instant> a, Optional<Instant> b) {
    return a.isEmpty() || (b.isPresent() && b.get().isBefore(a.get())) ? b : a;
  }

  /** A new submission, which must have the next number. */
  void add(Submission submission) {
    nextNumber++;
    long number = submission.number();
    Set<Job.Hold> holds = submission.request().is(Timing.HELD) ? Set.of(Job.Hold.USER) : Set.of();
    JobState waiting = new JobState.Waiting(new WaitReason.Undecided());
    List<JobId> ids =
        submission
            .request()
            .get(Timing.ARRAY)
            .map(array -> array.indexes().mapToObj(index -> JobId.of(number, index)).toList())
            .orElseGet(() -> List.of(JobId.of(number)));
    add(
        IntStream.range(0, ids.size())
            .mapToObj(
                i ->
                    new Job(
                        ids.get(i), submission, waiting, holds, Candidate.firstRank(number) + i, 0))
            .toList());
    orderByUserPriority(submission);
  }

  /** A job or an array whose number no other has. */
  void add(List<Job> elements) {
    elements.forEach(table::put);
    JobSet family = table.familyOf(elements.get(0).id());
    outbox.accepted(family.submission());
    family.jobs().forEach(outbox::changed);
    notePriority(family.submission());
    if (!family.isFinished()) {
      toReview.add(JobId.of(family.number()));
      watchers.watch(family);
    }
  }

  void skipTo(long number) {
    nextNumber = Math.max(nextNumber, number);
  }

  void enter(List<PastUse> use, Instant now) {
    act(new Decision.Booked(usage.takeOver(use, now)));
  }

  private void notePriority(Submission submission) {
    if (submission.request().get(Timing.USER_PRIORITY).orElse(0) != 0) {
      prioritising.add(submission.submitter().account().user());
    }
  }

  private void orderByUserPriority(Submission submission) {
    notePriority(submission);
    String user = submission.submitter().account().user();
    if (prioritising.contains(user)) {
      new OrderOverrides(this).orderByUserPriority(user, submission.queues().get(0));
    }
  }

  /** Replaces a submission for all the jobs that have it. */
  void amend(Submission submission) {
    JobSet family = table.familyOf(JobId.of(submission.number()));
    Submission before = family.submission();
    Optional<Integer> priority =
        family.jobsOf(submission).stream()
            .findFirst()
            .flatMap(job -> job.request().get(Timing.USER_PRIORITY));
    table.amend(submission);
    if (!submission.request().has(Timing.ELEMENT)) {
      // An element's own is stored with the element.
      outbox.accepted(submission);
    }
    retention.noLongerNeededBy(family.number());
    watchers.watch(family);
    for (Job job : family.jobsOf(submission)) {
      outbox.changed(job);
      dispatcher.withdraw(job.id());
      toReview.addAll(job.isWaiting() ? groupLimits.leave(job.id()) : List.of());
    }
    if (submission.request().has(Timing.ELEMENT)) {
      toReview.add(family.jobsOf(submission).get(0).id());
    } else {
      throttles.reset(family);
      toReview.add(JobId.of(family.number()));
    }
    reviewNamesake(before);
    if (!priority.equals(submission.request().get(Timing.USER_PRIORITY))) {
      orderByUserPriority(submission);
    }
  }

  /** Records a change to a job, and has all whom it may affect looked at again. */
  void update(Job job) {
    table.put(job);
    outbox.changed(job);
    if (job.isWaiting()) {
      toReview.add(job.id());
    }
    toReview.addAll(watchers.affectedBy(job, table.familyOf(job.id())));
  }

  void act(Decision decision) {
    outbox.act(decision);
  }

  /** A running job's queue or time limit has changed. */
  void revise(Job running) {
    dispatcher.release(running.id());
    occupy(running);
    update(running);
  }

  /**
   * Has a running job's processes ended.
   *
   * @param preempted now, if it is for another job's sake
   */
  void stop(Job job, boolean toRequeue, Optional<Instant> preempted) {
    JobState.Running running = (JobState.Running) job.state();
    Job ending =
        job.in(
            new JobState.Running(running.run(), JobState.Phase.CANCELLING, toRequeue, preempted));
    update(ending);
    act(new Decision.Stop(ending));
    if (running.phase() == JobState.Phase.SUSPENDED) {
      // A stopped process would not see the signal that asks it to end.
      act(new Decision.Send(ending, Signal.CONT, false));
    }
  }

  /** Lets go of whatever the job holds, and books its use. */
  private void leave(Job job, Ending ending) {
    if (job.isRunning()) {
      dispatcher.release(job.id());
      usage.book(job.id(), ending).map(Decision.Booked::new).ifPresent(outbox::act);
    }
    stopWaiting(job.id());
    throttles.leave(job).ifPresent(toReview::add);
    toReview.addAll(groupLimits.leave(job.id()));
  }

  /** Has a job that ran wait again, in its old place. */
  void requeue(Job job, Ending ending, WaitReason reason) {
    JobSet family = table.familyOf(job.id());
    if (family.isFinished()) {
      watchers.watch(family);
      retention.revive(family);
    }
    leave(job, ending);
    update(job.in(new JobState.Waiting(reason)));
  }

  void finish(Job job, Ending ending) {
    finish(job, new JobState.Finished(job.run(), ending));
  }

  void finish(Job job, JobState.Finished end) {
    leave(job, end.ending());
    update(job.in(end));
    JobSet family = table.familyOf(job.id());
    if (family.isFinished()) {
      throttles.reset(family);
      retention.noLongerNeededBy(family.number());
      retention.keep(family, site.site());
      reviewNamesake(family.submission());
    }
  }

  /** The next of its name may have been waiting for it to go. */
  private void reviewNamesake(Submission gone) {
    table
        .firstUnfinishedNamesake(gone)
        .flatMap(table::family)
        .filter(next -> next.number() > gone.number() && next.request().has(Timing.DEPENDENCY))
        .ifPresent(next -> toReview.add(JobId.of(next.number())));
  }

  private void stopWaiting(JobId id) {
    dispatcher.withdraw(id);
    obstacles.remove(id);
    alarms.clear(id);
  }

  /** Does all that follows from the changes so far, and returns what was decided. */
  List<Decision> settle(Instant now) {
    toReview.addAll(alarms.due(now));
    dispatcher.reprioritise(usage, now);
    Optional<Start> start;
    do {
      while (!toReview.isEmpty()) {
        JobId id = toReview.remove();
        table.family(id.number()).ifPresent(family -> review(family, id, now));
      }
      start = dispatcher.startNext(now);
      start.ifPresent(next -> start(next, now));
    } while (start.isPresent() || preemptees.makeRoom(now) || preemptees.resume(now));
    retention.forgetExpired(now, outbox);
    List<Decision> decisions = outbox.drain(this::withObstacle);
    outbox = new DecisionBuffer();
    return decisions;
  }

  /** Each party's percentage of all recent use. */
  Map<Scope, Double> usage(Instant now) {
    return usage.percentages(now);
  }

  private void review(JobSet family, JobId id, Instant now) {
    Readiness shared = new Readiness(family.submission(), admission, dispatcher, table);
    for (Job job : family.jobs(id)) {
      if (job.isWaiting()) {
        review(
            job,
            job.request().has(Timing.ELEMENT)
                ? new Readiness(job.submission(), admission, dispatcher, table)
                : shared,
            now);
      }
    }
  }

  private void review(Job job, Readiness readiness, Instant now) {
    Readiness.Finding finding = readiness.of(job, now);
    if (finding.end().isPresent()) {
      finish(job, Ending.withoutExit(finding.end().get(), now));
      return;
    }
    finding.recheck().ifPresentOrElse(at -> alarms.set(job.id(), at), () -> alarms.clear(job.id()));
    Optional<WaitReason> obstacle = finding.obstacle();
    if (obstacle.isPresent()) {
      throttles.leave(job).ifPresent(toReview::add);
    } else if (!throttles.pass(job)) {
      obstacle = Optional.of(new WaitReason.ArrayLimit(Throttles.limit(job).orElseThrow()));
    }
    if (obstacle.isPresent()) {
      toReview.addAll(groupLimits.leave(job.id()));
    } else {
      obstacle = groupLimits.admit(job).map(full -> new WaitReason.JobGroupLimit(full.name()));
    }
    if (obstacle.isPresent()) {
      obstacles.put(job.id(), obstacle.get());
      dispatcher.withdraw(job.id());
    } else if (!dispatcher.isReady(job.id())) {
      obstacles.remove(job.id());
      dispatcher.enqueue(job.id(), finding.queueEntries());
    }
  }

  void start(Start start, Instant now) {
    Job job = table.job(start.queueEntry().job()).orElseThrow();
    stopWaiting(job.id());
    Run run =
        new Run(
            ownNumber(job), start.queueEntry().queue(), start.allocation(), now, start.timeLimit());
    JobState running = new JobState.Running(run, JobState.Phase.ACTIVE);
    Job started =
        new Job(
            job.id(),
            job.submission(),
            running,
            job.holds(),
            job.rank(),
            job.starts() + 1,
            job.priority());
    throttles.pass(started);
    groupLimits.admit(started);
    usage.open(started);
    update(started);
    outbox.act(new Decision.Start(started));
  }

  /** Where elements get numbers of their own, the last to leave the queue keeps the array's. */
  private long ownNumber(Job job) {
    JobSet family = table.familyOf(job.id());
    boolean last = family.count(Dependency.ElementState.STARTED) == family.size() - 1;
    return job.request().is(Timing.OWN_ELEMENT_NUMBERS) && !last ? nextNumber++ : family.number();
  }

  private Job withObstacle(Job job) {
    WaitReason obstacle = obstacles.get(job.id());
    return job.isWaiting()
        ? job.in(new JobState.Waiting(obstacle != null ? obstacle : new WaitReason.Undecided()))
        : job;
  }

  /** A waiting job with its present reason, which is worked out only when someone asks. */
  Job withReason(Job job) {
    return job.isWaiting() && !obstacles.containsKey(job.id())
        ? job.in(new JobState.Waiting(dispatcher.reason(job.id())))
        : withObstacle(job);
  }
}
