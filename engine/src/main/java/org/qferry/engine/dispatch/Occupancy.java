package org.qferry.engine.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.capacity.Tenant;
import org.qferry.engine.placement.Allowance;
import org.qferry.engine.placement.Placer;
import org.qferry.engine.policy.Bookings;
import org.qferry.engine.policy.Extent;
import org.qferry.engine.policy.Quotas;
import org.qferry.engine.policy.SlotShares;
import org.qferry.engine.policy.Standing;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.JobId;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;

/** The running jobs: what they hold now, what that leaves to others, and when they must be gone. */
final class Occupancy {
  private final Ledger ledger;
  private final Quotas quotas;
  private final SlotShares shares;
  private final Bookings bookings;
  private final Map<JobId, Stay> stays = new HashMap<>();
  private final NavigableSet<Stay> byEnd =
      new TreeSet<>(Comparator.comparing(Stay::end).thenComparing(Stay::job));

  record Stay(JobId job, Allocation allocation, Instant end, boolean limited) {}

  Occupancy(SiteIndex site) {
    ledger = new Ledger(site);
    quotas = new Quotas(site);
    shares = new SlotShares(site.site());
    bookings = new Bookings(site);
  }

  Ledger ledger() {
    return ledger;
  }

  Quotas quotas() {
    return quotas;
  }

  SlotShares shares() {
    return shares;
  }

  Bookings bookings() {
    return bookings;
  }

  void take(
      JobId job,
      JobRequest request,
      Standing standing,
      Tenant.Claim claim,
      Allocation allocation,
      Instant start,
      Optional<Duration> timeLimit) {
    ledger.take(new Tenant(job, standing.user(), standing.queue(), claim), allocation);
    if (quotas.holdFor(standing) || shares.divide(standing.queue())) {
      Extent extent = Extent.held(request, allocation);
      quotas.charge(job, standing, extent);
      shares.charge(job, standing, extent);
    }
    Stay stay = new Stay(job, allocation, Ticket.end(start, timeLimit), timeLimit.isPresent());
    stays.put(job, stay);
    byEnd.add(stay);
  }

  void release(JobId job) {
    Stay stay = Objects.requireNonNull(stays.remove(job));
    byEnd.remove(stay);
    ledger.release(job, stay.allocation());
    quotas.refund(job);
    shares.refund(job);
  }

  /**
   * The licence or quota that a ticket waits for. Such a ticket holds up no other.
   *
   * @param soft whether soft limits hold too
   */
  Optional<WaitReason> barrier(Ticket ticket, boolean soft) {
    for (Map.Entry<String, Long> wanted : ticket.demand().clusterWide().entrySet()) {
      if (ledger.free(wanted.getKey()) < wanted.getValue()) {
        return Optional.of(new WaitReason.CountedInUse(wanted.getKey()));
      }
    }
    return ticket.policed()
        ? quotas
            .inTheWay(ticket.standing(), Extent.asked(ticket.request()), soft)
            .map(WaitReason.class::cast)
        : Optional.empty();
  }

  Placer placer(Ticket ticket) {
    return new Placer(
        ticket.demand(),
        ticket.user(),
        ticket.policed() ? quotas.allowance(ticket.standing()) : Allowance.UNLIMITED);
  }

  /** Of some nodes, those that no reservation keeps from the ticket for any of a time. */
  BitSet unbooked(BitSet nodes, Ticket ticket, Instant from, Instant to) {
    if (bookings.isEmpty()) {
      return nodes;
    }
    BitSet left = (BitSet) nodes.clone();
    bookings.keepOut(left, ticket.standing(), from, to);
    return left;
  }

  /** Where the ticket could start now, among some nodes. */
  Optional<Allocation> place(Ticket ticket, BitSet nodes, Instant now) {
    if (ticket.demand().manner().jobsPerCore() == 1
        && ledger.idleCpus() < ticket.demand().fewestCpus()) {
      return Optional.empty();
    }
    return placer(ticket).place(ledger, unbooked(nodes, ticket, now, ticket.end(now)));
  }

  /** From then on, a plan rests on a guess. */
  Optional<Instant> firstUnlimitedEnd() {
    return byEnd.stream().filter(stay -> !stay.limited()).map(Stay::end).findFirst();
  }

  Iterator<Stay> soonestFirst() {
    return byEnd.iterator();
  }

  Stream<JobId> jobs() {
    return byEnd.stream().map(Stay::job);
  }
}
