package org.qferry.scheduler.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Placing;
import org.qferry.model.site.policy.Scope;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.demand.PlacementConstraints;
import org.qferry.scheduler.placement.Placer;
import org.qferry.scheduler.policy.CredentialsCache;
import org.qferry.scheduler.policy.FairshareUsage;
import org.qferry.scheduler.policy.PreemptionRules;
import org.qferry.scheduler.policy.Priorities;

/** Holds the jobs that are ready and those that run, and moves jobs from the one to the other. */
public final class Dispatcher {
  private static final Duration PRIORITIES_STAND = Duration.ofMinutes(1);

  // Of working priorities out, in the steps of a Limits.
  private static final int COST_OF_A_USE = 6;
  private static final int COST_OF_A_PRIORITY = 10;
  private static final int COST_OF_A_MOVE = 30;

  private final SiteIndex site;
  private final Placing.Passing passing;
  private final CredentialsCache credentialsCache;
  private final BackfillTimer planner;
  private final BackfillBudget ranking;
  private final PendingLists lines;
  private final Occupancy occupancy;
  private final PreemptionRules preemptionRules;
  private final PreemptionPlanner preemption;
  private final Map<QueueEntry, WaitReason> reasons = new HashMap<>();
  private Priorities priorities;
  private SchedulingPass pass;
  private boolean passIsStale = true;

  /** When a reservation next ends, which the present pass does not see beyond. */
  private Optional<Instant> reopening = Optional.empty();

  public Dispatcher(SiteIndex site, BackfillLimits backfillLimits) {
    this.site = site;
    passing = site.site().get(Placing.PASSING).orElse(Placing.Passing.BACKFILL);
    credentialsCache = new CredentialsCache(site.site());
    lines = new PendingLists(passing);
    occupancy = new Occupancy(site);
    preemptionRules = new PreemptionRules(site.site());
    preemption = new PreemptionPlanner(occupancy, preemptionRules);
    planner = new BackfillTimer(backfillLimits, occupancy);
    ranking = new BackfillBudget(backfillLimits);
    priorities = new Priorities(site);
    pass = new SchedulingPass(lines, occupancy, passing, planner);
  }

  /** What is held now. Callers only read it. */
  public ResourcesInUse ledger() {
    return occupancy.ledger();
  }

  /** The fraction of backfill's passes that have reused an earlier plan. */
  public double thrift() {
    return planner.thrift();
  }

  public QueueEntry queueEntry(Candidate who, int choice, Demand demand, JobRequest request) {
    QueueEntry queueEntry =
        new QueueEntry(
            who,
            choice,
            credentialsCache.of(request, who.owner(), demand.pool().name()),
            occupancy,
            demand,
            request);
    queueEntry.prioritise(priorities);
    return queueEntry;
  }

  /** What rules a queue entry out for as long as the site's quotas and reservations stand. */
  public Optional<WaitReason> barred(QueueEntry queueEntry, Instant now) {
    if (!queueEntry.policed()) {
      return Optional.empty();
    }
    Optional<Refusal.LargerThanQuota> quota = queueEntry.quotas().tooLarge(queueEntry.extent());
    if (quota.isPresent()) {
      return Optional.of(
          new WaitReason.OverQuota(
              quota.get().quota(), quota.get().party(), 0, quota.get().asked()));
    }
    if (occupancy.bookings().isEmpty()) {
      return Optional.empty();
    }
    BitSet kept = queueEntry.demand().eligible();
    BitSet nodes = site.up();
    occupancy
        .bookings()
        .keepOutForGood(
            nodes, queueEntry.credentials(), now, Duration.between(now, queueEntry.end(now)));
    kept.andNot(nodes);
    return kept.isEmpty() || occupancy.fitsWhenIdle(queueEntry.demand(), nodes)
        ? Optional.empty()
        : Optional.of(
            new WaitReason.NodesUnavailable(site.machines(kept).map(Machine::name).toList()));
  }

  /**
   * Priorities drift, and working them all out again costs time in proportion to the queue. So they
   * stand for a minute, and after that until the limits allows.
   */
  public void reprioritise(FairshareUsage usage, Instant now) {
    if (priorities.reorders()
        && ranking.isInCredit()
        && !now.isBefore(priorities.at().plus(PRIORITIES_STAND))) {
      priorities = priorities.later(usage.percentages(now), now);
      boolean reordered = lines.prioritise(priorities);
      ranking.spend(
          (long) usage.size() * COST_OF_A_USE
              + priorities.steps()
              + (long) lines.all().size()
                  * (COST_OF_A_PRIORITY + (reordered ? COST_OF_A_MOVE : 0)));
      // The pass marks its place by queue entries that may have left the lines, and so kept their
      // old
      // priorities.
      passIsStale = true;
    }
  }

  /** The formula as it stands now, for showing. */
  public Priorities priorities(Map<Scope, Double> usage, Instant now) {
    return priorities.later(usage, now);
  }

  public void enqueue(JobId job, List<QueueEntry> queueEntries) {
    lines.add(job, queueEntries);
    queueEntries.forEach(preemption::waiting);
    passIsStale = passIsStale || isPast(queueEntries);
    earn();
  }

  private boolean isPast(List<QueueEntry> queueEntries) {
    for (QueueEntry queueEntry : queueEntries) {
      if (pass.isPast(queueEntry)) {
        return true;
      }
    }
    return false;
  }

  private void earn() {
    planner.earn();
    ranking.earn();
  }

  /** Does nothing if the job is not ready. */
  public void withdraw(JobId job) {
    passIsStale = passIsStale || isPast(lines.of(job));
    remove(job);
  }

  private void remove(JobId job) {
    for (QueueEntry queueEntry : lines.of(job)) {
      planner.forget(queueEntry);
      passIsStale |= preemption.noLongerWaiting(queueEntry);
    }
    lines.remove(job);
  }

  public boolean isReady(JobId job) {
    return !lines.of(job).isEmpty();
  }

  /** Takes in a job that is already running. */
  public void occupy(Job job) {
    Run run = job.run().orElseThrow();
    Tenant.Claim claim =
        PlacementConstraints.claim(
            job.request(), site.pool(run.queue()).map(SiteIndex.Pool::queue));
    occupancy.take(
        job.id(),
        job.request(),
        credentialsCache.of(job),
        claim,
        run.allocation(),
        run.started(),
        run.timeLimit());
    preemption.started(job.id(), credentialsCache.of(job));
    passIsStale = true;
  }

  public void release(JobId job) {
    occupancy.release(job);
    preemption.ended(job);
    earn();
    passIsStale = true;
  }

  /** When a job could start with no event to tell of it. */
  public Optional<Instant> nextWakeUp() {
    if (lines.all().isEmpty()) {
      return Optional.empty();
    }
    return Stream.of(planner.nextPass(), reopening, preemption.nextLook())
        .flatMap(Optional::stream)
        .min(Comparator.naturalOrder());
  }

  /** Starts one job, if any can start. Call it until none does. */
  public Optional<Start> startNext(Instant now) {
    while (preemption.hasHandoverDue()) {
      Optional<Start> start = preemption.handOver(now);
      start.ifPresent(found -> take(found, false, now));
      passIsStale = true;
      if (start.isPresent()) {
        return start;
      }
    }
    if (passIsStale || reopening.filter(at -> !at.isAfter(now)).isPresent()) {
      pass = new SchedulingPass(lines, occupancy, passing, planner);
      passIsStale = false;
      reopening = occupancy.bookings().nextEnd(now);
      reasons.clear();
    }
    Optional<Start> inTurn = pass.nextInTurn(now);
    Optional<Start> start = inTurn.or(() -> pass.nextOutOfTurn(now));
    start.ifPresent(found -> take(found, inTurn.isPresent(), now));
    return start;
  }

  /**
   * Makes room for one job, once none can start.
   *
   * @param running gives a running job as it now stands
   */
  public Optional<Preempting> preemptNext(Function<JobId, Job> running, Instant now) {
    PreemptionPlanner.Plan plan =
        preemption.plan(lines.all(), running, priorities, now).orElse(null);
    if (plan == null) {
      return Optional.empty();
    }
    Optional<Start> start =
        Optional.of(new Start(plan.preemptor(), plan.allocation(), plan.preemptor().timeLimit(now)))
            .filter(any -> preemptionRules.suspend());
    start.ifPresentOrElse(found -> take(found, false, now), () -> preemption.awaitHandover(plan));
    passIsStale = true;
    return Optional.of(new Preempting(plan.preemptees(), start));
  }

  public PreemptionRules preemptionRules() {
    return preemptionRules;
  }

  /** Starts a job wherever there is room, whatever its turn, the quotas and the reservations. */
  public Optional<Start> force(QueueEntry queueEntry, Instant now) {
    Optional<Start> start =
        new Placer(queueEntry.demand(), queueEntry.user())
            .place(ledger(), site.up())
            .filter(
                found ->
                    found.clusterWide().entrySet().stream()
                        .allMatch(wanted -> ledger().free(wanted.getKey()) >= wanted.getValue()))
            .map(found -> new Start(queueEntry, found, queueEntry.timeLimit(now)));
    start.ifPresent(found -> take(found, false, now));
    passIsStale = true;
    return start;
  }

  private void take(Start start, boolean inTurn, Instant now) {
    QueueEntry queueEntry = start.queueEntry();
    // If the job has been holding others up, here or in another of its queues, they get a new turn.
    passIsStale = occupancy.shares().divide(queueEntry.queue());
    List<QueueEntry> queueEntries = lines.of(queueEntry.job());
    for (QueueEntry own : queueEntries) {
      passIsStale |=
          own.choice() == queueEntry.choice()
              ? !inTurn && lines.isHead(own) && pass.tookAccountOf(own)
              : pass.isPast(own);
    }
    remove(queueEntry.job());
    occupancy.take(
        queueEntry.job(),
        queueEntry.request(),
        queueEntry.credentials(),
        queueEntry.demand().constraints().claim(),
        start.allocation(),
        now,
        start.timeLimit());
    preemption.started(queueEntry.job(), queueEntry.credentials());
    // It may also have used up the licence or quota of a job that holds others up.
    passIsStale |= queueEntry.canBeBarred() && pass.isHeldUpInVain();
    pass.started(queueEntries);
    reasons.clear();
  }

  /** Why a ready job has not started. Of its queues, one where it has had its turn says most. */
  public WaitReason reason(JobId job) {
    return lines.of(job).stream()
        .map(this::reason)
        .max(
            Comparator.<WaitReason, Boolean>comparing(reason -> reason instanceof WaitReason.InUse)
                .thenComparing(reason -> reason instanceof WaitReason.BehindOthers))
        .orElseGet(WaitReason.Undecided::new);
  }

  private WaitReason reason(QueueEntry queueEntry) {
    QueueEntry like = passing == Placing.Passing.ALWAYS ? lines.headOf(queueEntry) : queueEntry;
    return barrier(queueEntry)
        .or(
            () ->
                pass.turnOf(like)
                    .map(
                        allowed ->
                            reasons.computeIfAbsent(
                                like, t -> Shortages.of(t, occupancy, allowed))))
        .orElseGet(WaitReason.BehindOthers::new);
  }

  /** The licence or quota that a queue entry waits for. */
  public Optional<WaitReason> barrier(QueueEntry queueEntry) {
    return occupancy
        .barrier(queueEntry, false)
        .or(() -> occupancy.barrier(queueEntry, passing == Placing.Passing.BACKFILL));
  }

  /** Looks ahead from a queue entry's place in the order. The queue entry need not be in line. */
  public Preview preview(QueueEntry queueEntry, Instant now) {
    return new Preview(
        queueEntry, lines, occupancy, passing, pass.blockersAheadOf(queueEntry), now);
  }

  /** The ready jobs that only lack room, in order, each with the start that backfill protects. */
  public List<Schedule.Entry> lineUp(
      Function<QueueEntry, Schedule.Priority> priority, Instant now) {
    List<QueueEntry> queueEntries =
        lines.all().stream().filter(queueEntry -> !occupancy.bars(queueEntry, false)).toList();
    Backfill plan = new Backfill(occupancy);
    queueEntries.stream()
        .limit(passing == Placing.Passing.BACKFILL ? SchedulingPass.candidates(site) : 0)
        .forEach(plan::passOver);
    Map<QueueEntry, Forecast> promised = new HashMap<>();
    plan.reserved(now)
        .all()
        .forEach(
            r ->
                promised.put(
                    r.queueEntry(),
                    new Forecast(r.queueEntry().queue(), r.allocation(), Optional.of(r.from()))));
    return queueEntries.stream()
        .map(
            t ->
                new Schedule.Entry(
                    t.job(), t.queue(), priority.apply(t), Optional.ofNullable(promised.get(t))))
        .toList();
  }

  public List<Schedule.Window> reservations(Instant now) {
    return occupancy.bookings().windows(now);
  }
}
