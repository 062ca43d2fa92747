package org.qferry.engine.dispatch;

import java.time.Instant;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.capacity.Tenant;
import org.qferry.model.job.JobId;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.site.Placing;

/** Holds the jobs that are ready and those that run, and moves jobs from the one to the other. */
public final class Dispatcher {

  private final Placing.Passing passing;
  private final Lines lines;
  private final Occupancy occupancy;
  private final IdentityHashMap<Ticket, WaitReason> reasons = new IdentityHashMap<>();
  private Pass pass;
  private boolean passIsStale;

  public Dispatcher(SiteIndex site) {

    passing = site.site().get(Placing.PASSING).orElse(Placing.Passing.BACKFILL);
    lines = new Lines(passing);
    occupancy = new Occupancy(site);
    pass = new Pass(lines, occupancy, passing);
  }

  /** What is held now. Callers only read it. */
  public Ledger ledger() {
    return occupancy.ledger();
  }

  public void enqueue(JobId job, List<Ticket> tickets) {
    lines.add(job, tickets);
    passIsStale |= tickets.stream().anyMatch(pass::isPast);
  }

  /** Does nothing if the job is not ready. */
  public void withdraw(JobId job) {
    passIsStale |= lines.of(job).stream().anyMatch(pass::isPast);
    lines.remove(job);
  }

  /** None unless the job is ready. */
  public List<Ticket> tickets(JobId job) {
    return lines.of(job);
  }

  /** Takes in a job that was started earlier. */
  public void occupy(Tenant tenant, Run run) {
    occupancy.take(tenant, run.allocation(), run.started(), run.timeLimit());
    passIsStale = true;
  }

  public void retime(JobId job, Run run) {
    occupancy.retime(job, run.started(), run.timeLimit());
    passIsStale = true;
  }

  public void release(JobId job) {
    occupancy.release(job);
    passIsStale = true;
  }

  /** Starts one job, if any can start. Call it until none does. */
  public Optional<Start> startNext(Instant now) {
    if (passIsStale) {
      pass = new Pass(lines, occupancy, passing);
      passIsStale = false;
      reasons.clear();
    }
    Optional<Start> inTurn = pass.nextInTurn(now);
    Optional<Start> start = inTurn.or(() -> pass.nextOutOfTurn(now));
    start.ifPresent(found -> take(found, inTurn.isPresent(), now));
    return start;
  }

  private void take(Start start, boolean inTurn, Instant now) {
    Ticket ticket = start.ticket();
    // If the job has been holding others up, here or in another of its queues, they get a new turn.
    passIsStale =
        lines.of(ticket.job()).stream()
            .anyMatch(
                own ->
                    own.choice() == ticket.choice()
                        ? !inTurn && lines.isHead(own)
                        : pass.isPast(own));
    lines.remove(ticket.job());
    Tenant tenant =
        new Tenant(ticket.job(), ticket.user(), ticket.queue(), ticket.demand().manner().claim());
    occupancy.take(tenant, start.allocation(), now, start.timeLimit());
    pass.started(ticket.job());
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
    Optional<String> licence = ticket.lackingLicence(ledger());
    if (licence.isPresent()) {
      return new WaitReason.CountedInUse(licence.get());
    }
    Ticket like = passing == Placing.Passing.ALWAYS ? lines.headOf(ticket) : ticket;
    return pass.turnOf(like)
        .map(allowed -> reasons.computeIfAbsent(like, t -> Shortages.of(t, ledger(), allowed)))
        .orElseGet(WaitReason.BehindOthers::new);
  }

  /** Looks ahead from a ticket's place in the order. The ticket need not be in line. */
  public Preview preview(Ticket ticket, Instant now) {
    return new Preview(ticket, lines, occupancy, passing, pass.blockersAheadOf(ticket), now);
  }
}
