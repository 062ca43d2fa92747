package org.qferry.engine.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.Machine;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.capacity.Tenant;
import org.qferry.engine.demand.Demand;
import org.qferry.engine.demand.Manner;
import org.qferry.engine.placement.Placer;
import org.qferry.engine.policy.Priorities;
import org.qferry.engine.policy.Standings;
import org.qferry.engine.policy.UsageBook;
import org.qferry.model.cluster.Forecast;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Placing;
import org.qferry.model.site.policy.Scope;

/** Holds the jobs that are ready and those that run, and moves jobs from the one to the other. */
public final class Dispatcher {
  private static final Duration PRIORITIES_STAND = Duration.ofMinutes(1);

  // Of working priorities out, in the steps of a Pace.
  private static final int COST_OF_A_USE = 6;
  private static final int COST_OF_A_PRIORITY = 10;
  private static final int COST_OF_A_MOVE = 30;

  private final SiteIndex site;
  private final Placing.Passing passing;
  private final Standings standings;
  private final Planner planner;
  private final Budget ranking;
  private final Lines lines;
  private final Occupancy occupancy;
  private final Map<Ticket, WaitReason> reasons = new HashMap<>();
  private Priorities priorities;
  private Pass pass;
  private boolean passIsStale = true;

  /** When a reservation next ends, which the present pass does not see beyond. */
  private Optional<Instant> reopening = Optional.empty();

  public Dispatcher(SiteIndex site, Pace pace) {
    this.site = site;
    passing = site.site().get(Placing.PASSING).orElse(Placing.Passing.BACKFILL);
    standings = new Standings(site.site());
    lines = new Lines(passing);
    occupancy = new Occupancy(site);
    planner = new Planner(pace, occupancy);
    ranking = new Budget(pace);
    priorities = new Priorities(site);
    pass = new Pass(lines, occupancy, passing, planner);
  }

  /** What is held now. Callers only read it. */
  public Ledger ledger() {
    return occupancy.ledger();
  }

  /** The fraction of backfill's passes that have reused an earlier plan. */
  public double thrift() {
    return planner.thrift();
  }

  public Ticket ticket(Claimant who, int choice, Demand demand, JobRequest request) {
    Ticket ticket =
        new Ticket(
            who,
            choice,
            standings.of(request, who.owner(), demand.pool().name()),
            occupancy,
            demand,
            request);
    ticket.prioritise(priorities);
    return ticket;
  }

  /** What rules a ticket out for as long as the site's quotas and reservations stand. */
  public Optional<WaitReason> barred(Ticket ticket, Instant now) {
    if (!ticket.policed()) {
      return Optional.empty();
    }
    Optional<Refusal.LargerThanQuota> quota = ticket.quotas().tooLarge(ticket.extent());
    if (quota.isPresent()) {
      return Optional.of(
          new WaitReason.OverQuota(
              quota.get().quota(), quota.get().party(), 0, quota.get().asked()));
    }
    if (occupancy.bookings().isEmpty()) {
      return Optional.empty();
    }
    BitSet kept = ticket.demand().eligible();
    BitSet nodes = site.up();
    occupancy
        .bookings()
        .keepOutForGood(nodes, ticket.standing(), now, Duration.between(now, ticket.end(now)));
    kept.andNot(nodes);
    return kept.isEmpty() || occupancy.fitsWhenIdle(ticket.demand(), nodes)
        ? Optional.empty()
        : Optional.of(
            new WaitReason.NodesUnavailable(site.machines(kept).map(Machine::name).toList()));
  }

  /**
   * Priorities drift, and working them all out again costs time in proportion to the queue. So they
   * stand for a minute, and after that until the pace allows.
   */
  public void reprioritise(UsageBook usage, Instant now) {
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
      // The pass marks its place by tickets that may have left the lines, and so kept their old
      // priorities.
      passIsStale = true;
    }
  }

  /** The formula as it stands now, for showing. */
  public Priorities priorities(Map<Scope, Double> usage, Instant now) {
    return priorities.later(usage, now);
  }

  public void enqueue(JobId job, List<Ticket> tickets) {
    lines.add(job, tickets);
    passIsStale = passIsStale || isPast(tickets);
    earn();
  }

  private boolean isPast(List<Ticket> tickets) {
    for (Ticket ticket : tickets) {
      if (pass.isPast(ticket)) {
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
    lines.of(job).forEach(planner::forget);
    lines.remove(job);
  }

  public boolean isReady(JobId job) {
    return !lines.of(job).isEmpty();
  }

  /** Takes in a job that is already running. */
  public void occupy(Job job) {
    Run run = job.run().orElseThrow();
    Tenant.Claim claim =
        Manner.claim(job.request(), site.pool(run.queue()).map(SiteIndex.Pool::queue));
    occupancy.take(
        job.id(),
        job.request(),
        standings.of(job),
        claim,
        run.allocation(),
        run.started(),
        run.timeLimit());
    passIsStale = true;
  }

  public void release(JobId job) {
    occupancy.release(job);
    earn();
    passIsStale = true;
  }

  /** When a job could start with no event to tell of it. */
  public Optional<Instant> nextWakeUp() {
    if (lines.all().isEmpty()) {
      return Optional.empty();
    }
    Optional<Instant> postponed = planner.nextPass();
    return reopening.filter(at -> postponed.filter(at::isAfter).isEmpty()).or(() -> postponed);
  }

  /** Starts one job, if any can start. Call it until none does. */
  public Optional<Start> startNext(Instant now) {
    if (passIsStale || reopening.filter(at -> !at.isAfter(now)).isPresent()) {
      pass = new Pass(lines, occupancy, passing, planner);
      passIsStale = false;
      reopening = occupancy.bookings().nextEnd(now);
      reasons.clear();
    }
    Optional<Start> inTurn = pass.nextInTurn(now);
    Optional<Start> start = inTurn.or(() -> pass.nextOutOfTurn(now));
    start.ifPresent(found -> take(found, inTurn.isPresent(), now));
    return start;
  }

  /** Starts a job wherever there is room, whatever its turn, the quotas and the reservations. */
  public Optional<Start> force(Ticket ticket, Instant now) {
    Optional<Start> start =
        new Placer(ticket.demand(), ticket.user())
            .place(ledger(), site.up())
            .filter(
                found ->
                    found.clusterWide().entrySet().stream()
                        .allMatch(wanted -> ledger().free(wanted.getKey()) >= wanted.getValue()))
            .map(found -> new Start(ticket, found, ticket.timeLimit(now)));
    start.ifPresent(found -> take(found, false, now));
    passIsStale = true;
    return start;
  }

  private void take(Start start, boolean inTurn, Instant now) {
    Ticket ticket = start.ticket();
    // If the job has been holding others up, here or in another of its queues, they get a new turn.
    passIsStale = occupancy.shares().divide(ticket.queue());
    List<Ticket> tickets = lines.of(ticket.job());
    for (Ticket own : tickets) {
      passIsStale |=
          own.choice() == ticket.choice()
              ? !inTurn && lines.isHead(own) && pass.tookAccountOf(own)
              : pass.isPast(own);
    }
    remove(ticket.job());
    occupancy.take(
        ticket.job(),
        ticket.request(),
        ticket.standing(),
        ticket.demand().manner().claim(),
        start.allocation(),
        now,
        start.timeLimit());
    // It may also have used up the licence or quota of a job that holds others up.
    passIsStale |= ticket.canBeBarred() && pass.isHeldUpInVain();
    pass.started(tickets);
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

  private WaitReason reason(Ticket ticket) {
    Ticket like = passing == Placing.Passing.ALWAYS ? lines.headOf(ticket) : ticket;
    return barrier(ticket)
        .or(
            () ->
                pass.turnOf(like)
                    .map(
                        allowed ->
                            reasons.computeIfAbsent(
                                like, t -> Shortages.of(t, occupancy, allowed))))
        .orElseGet(WaitReason.BehindOthers::new);
  }

  /** The licence or quota that a ticket waits for. */
  public Optional<WaitReason> barrier(Ticket ticket) {
    return occupancy
        .barrier(ticket, false)
        .or(() -> occupancy.barrier(ticket, passing == Placing.Passing.BACKFILL));
  }

  /** Looks ahead from a ticket's place in the order. The ticket need not be in line. */
  public Preview preview(Ticket ticket, Instant now) {
    return new Preview(ticket, lines, occupancy, passing, pass.blockersAheadOf(ticket), now);
  }

  /** The ready jobs that only lack room, in order, each with the start that backfill protects. */
  public List<Schedule.Entry> lineUp(Function<Ticket, Schedule.Priority> priority, Instant now) {
    List<Ticket> tickets =
        lines.all().stream().filter(ticket -> !occupancy.bars(ticket, false)).toList();
    Backfill plan = new Backfill(occupancy);
    tickets.stream()
        .limit(passing == Placing.Passing.BACKFILL ? Pass.candidates(site) : 0)
        .forEach(plan::passOver);
    Map<Ticket, Forecast> promised = new HashMap<>();
    plan.reserved(now)
        .all()
        .forEach(
            r ->
                promised.put(
                    r.ticket(),
                    new Forecast(r.ticket().queue(), r.allocation(), Optional.of(r.from()))));
    return tickets.stream()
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
