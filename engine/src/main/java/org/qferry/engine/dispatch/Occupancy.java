package org.qferry.engine.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.capacity.Tenant;
import org.qferry.engine.demand.Demand;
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
  private static final int FITS_REMEMBERED = 4096;

  private final Ledger ledger;
  private final Quotas quotas;
  private final SlotShares shares;
  private final Bookings bookings;
  private final Map<JobId, Stay> stays = new HashMap<>();
  private final NavigableSet<Stay> byEnd =
      new TreeSet<>(
          (a, b) ->
              a.end().equals(b.end()) ? a.job().compareTo(b.job()) : a.end().compareTo(b.end()));

  private final Map<List<Object>, Boolean> fitsWhenIdle = new HashMap<>();

  /** How many jobs keep other users off their nodes. */
  private int keptForAUser;

  record Stay(JobId job, Allocation allocation, Instant end, boolean limited, Tenant.Claim claim) {}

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
    Quotas.Rules rules = quotas.rulesFor(standing);
    keptForAUser += claim == Tenant.Claim.NODES_FOR_USER ? 1 : 0;
    if (!rules.isEmpty() || shares.divide(standing.queue())) {
      Extent extent = Extent.held(request, allocation);
      quotas.charge(job, rules, extent);
      shares.charge(job, standing, extent);
    }
    Stay stay =
        new Stay(job, allocation, Ticket.end(start, timeLimit), timeLimit.isPresent(), claim);
    stays.put(job, stay);
    byEnd.add(stay);
  }

  void release(JobId job) {
    Stay stay = Objects.requireNonNull(stays.remove(job));
    byEnd.remove(stay);
    keptForAUser -= stay.claim() == Tenant.Claim.NODES_FOR_USER ? 1 : 0;
    ledger.release(stay.allocation());
    quotas.refund(job);
    shares.refund(job);
  }

  /**
   * The licence or quota that a ticket waits for. Such a ticket holds up no other.
   *
   * @param soft whether soft limits hold too
   */
  Optional<WaitReason> barrier(Ticket ticket, boolean soft) {
    return Optional.ofNullable(lackingLicence(ticket))
        .<WaitReason>map(WaitReason.CountedInUse::new)
        .or(() -> ticket.quotas().inTheWay(ticket.extent(), soft));
  }

  /** Whether it has a {@link #barrier}. */
  boolean bars(Ticket ticket, boolean soft) {
    return ticket.canBeBarred()
        && (lackingLicence(ticket) != null || ticket.quotas().stop(ticket.extent(), soft));
  }

  private @Nullable String lackingLicence(Ticket ticket) {
    Map<String, Long> licences = ticket.demand().clusterWide();
    return licences.isEmpty()
        ? null
        : licences.entrySet().stream()
            .filter(wanted -> ledger.free(wanted.getKey()) < wanted.getValue())
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(null);
  }

  /**
   * Equal for two tickets to which the same nodes, for the same time, would give the same answer.
   */
  Object kindOf(Ticket ticket) {
    return keptForAUser > 0 || !bookings.isEmpty() || ticket.quotas().holdOnHosts()
        ? List.of(ticket.demand(), ticket.standing())
        : ticket.demand();
  }

  /**
   * Whether some nodes would hold the job if nothing ran on them. The caller must leave the set as
   * it is.
   */
  boolean fitsWhenIdle(Demand demand, BitSet nodes) {
    if (fitsWhenIdle.size() > FITS_REMEMBERED) {
      fitsWhenIdle.clear();
    }
    return fitsWhenIdle.computeIfAbsent(
        List.of(demand, nodes),
        key -> new Placer(demand, "").fitsOnPaper(ledger.site().idle(), nodes));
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
    if (ledger.idleCpus() < ticket.fewestIdleCpus()) {
      return Optional.empty();
    }
    return new Placer(ticket.demand(), ticket.user(), ticket.quotas().allowance())
        .place(ledger, unbooked(nodes, ticket, now, ticket.end(now)));
  }

  /** From then on, a plan rests on a guess. */
  Optional<Instant> firstUnlimitedEnd() {
    return byEnd.stream().filter(stay -> !stay.limited()).map(Stay::end).findFirst();
  }

  Iterator<Stay> soonestFirst() {
    return byEnd.iterator();
  }
}
