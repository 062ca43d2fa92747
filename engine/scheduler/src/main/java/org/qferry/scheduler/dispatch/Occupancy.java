package org.qferry.scheduler.dispatch;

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
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.placement.Placer;
import org.qferry.scheduler.policy.JobCredentials;
import org.qferry.scheduler.policy.JobSize;
import org.qferry.scheduler.policy.Quotas;
import org.qferry.scheduler.policy.ReservationCalendar;
import org.qferry.scheduler.policy.SlotShares;

/** The running jobs: what they hold now, what that leaves to others, and when they must be gone. */
final class Occupancy {
  private static final int FITS_REMEMBERED = 4096;

  private final ResourcesInUse ledger;
  private final Quotas quotas;
  private final SlotShares shares;
  private final ReservationCalendar bookings;
  private final Map<JobId, Stay> stays = new HashMap<>();
  private final NavigableSet<Stay> byEnd =
      new TreeSet<>(
          (a, b) ->
              a.end().equals(b.end()) ? a.job().compareTo(b.job()) : a.end().compareTo(b.end()));

  private final Map<List<Object>, Boolean> fitsWhenIdle = new HashMap<>();

  private final BitSet closedNodes = new BitSet();

  /** How many jobs keep other users off their nodes. */
  private int keptForAUser;

  record Stay(
      JobId job,
      JobCredentials credentials,
      Allocation allocation,
      Instant end,
      boolean limited,
      Tenant.Claim claim) {}

  Occupancy(SiteIndex site) {
    ledger = new ResourcesInUse(site);
    quotas = new Quotas(site);
    shares = new SlotShares(site.site());
    bookings = new ReservationCalendar(site);
  }

  ResourcesInUse ledger() {
    return ledger;
  }

  Quotas quotas() {
    return quotas;
  }

  SlotShares shares() {
    return shares;
  }

  ReservationCalendar bookings() {
    return bookings;
  }

  /** Those that are being cleared for a preemptor, and take no job. The planner changes the set. */
  BitSet closedNodes() {
    return closedNodes;
  }

  Stay stay(JobId job) {
    return Objects.requireNonNull(stays.get(job));
  }

  void take(
      JobId job,
      JobRequest request,
      JobCredentials credentials,
      Tenant.Claim claim,
      Allocation allocation,
      Instant start,
      Optional<Duration> timeLimit) {
    ledger.take(new Tenant(job, credentials.user(), credentials.queue(), claim), allocation);
    Quotas.Rules rules = quotas.rulesFor(credentials);
    keptForAUser += claim == Tenant.Claim.NODES_FOR_USER ? 1 : 0;
    if (!rules.isEmpty() || shares.divide(credentials.queue())) {
      JobSize extent = JobSize.held(request, allocation);
      quotas.charge(job, rules, extent);
      shares.charge(job, credentials, extent);
    }
    Stay stay =
        new Stay(
            job,
            credentials,
            allocation,
            QueueEntry.end(start, timeLimit),
            timeLimit.isPresent(),
            claim);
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
   * The licence or quota that a queue entry waits for. Such a queue entry holds up no other.
   *
   * @param soft whether soft limits hold too
   */
  Optional<WaitReason> barrier(QueueEntry queueEntry, boolean soft) {
    return Optional.ofNullable(lackingLicence(queueEntry))
        .<WaitReason>map(WaitReason.CountedInUse::new)
        .or(() -> queueEntry.quotas().inTheWay(queueEntry.extent(), soft));
  }

  /** Whether it has a {@link #barrier}. */
  boolean bars(QueueEntry queueEntry, boolean soft) {
    return queueEntry.canBeBarred()
        && (lackingLicence(queueEntry) != null
            || queueEntry.quotas().stop(queueEntry.extent(), soft));
  }

  private @Nullable String lackingLicence(QueueEntry queueEntry) {
    Map<String, Long> licences = queueEntry.demand().clusterWide();
    return licences.isEmpty()
        ? null
        : licences.entrySet().stream()
            .filter(wanted -> ledger.free(wanted.getKey()) < wanted.getValue())
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(null);
  }

  /**
   * Equal for two queue entries to which the same nodes, for the same time, would give the same
   * answer.
   */
  Object kindOf(QueueEntry queueEntry) {
    return keptForAUser > 0 || !bookings.isEmpty() || queueEntry.quotas().holdOnHosts()
        ? List.of(queueEntry.demand(), queueEntry.credentials())
        : queueEntry.demand();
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

  /** Of some nodes, those that no reservation keeps from the queue entry for any of a time. */
  BitSet unbooked(BitSet nodes, QueueEntry queueEntry, Instant from, Instant to) {
    if (bookings.isEmpty()) {
      return nodes;
    }
    BitSet left = (BitSet) nodes.clone();
    bookings.keepOut(left, queueEntry.credentials(), from, to);
    return left;
  }

  /** Where the queue entry could start now, among some nodes. */
  Optional<Allocation> place(QueueEntry queueEntry, BitSet nodes, Instant now) {
    return place(queueEntry, ledger, nodes, now);
  }

  /** The same, were only so much held. */
  Optional<Allocation> place(
      QueueEntry queueEntry, ResourcesInUse held, BitSet nodes, Instant now) {
    if (held.idleCpus() < queueEntry.fewestIdleCpus()) {
      return Optional.empty();
    }
    BitSet open = nodes;
    if (closedNodes.intersects(nodes)) {
      open = (BitSet) nodes.clone();
      open.andNot(closedNodes);
    }
    return new Placer(queueEntry.demand(), queueEntry.user(), queueEntry.quotas().allowance())
        .place(held, unbooked(open, queueEntry, now, queueEntry.end(now)));
  }

  /** From then on, a plan rests on a guess. */
  Optional<Instant> firstUnlimitedEnd() {
    return byEnd.stream().filter(stay -> !stay.limited()).map(Stay::end).findFirst();
  }

  Iterator<Stay> soonestFirst() {
    return byEnd.iterator();
  }
}
