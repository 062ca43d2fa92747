package org.qferry.engine.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.capacity.Tenant;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.JobId;

/** The running jobs: what they hold now, and by when they must have let it go. */
final class Occupancy {
  private final Ledger ledger;
  private final Map<JobId, Stay> stays = new HashMap<>();
  private final NavigableSet<Stay> byEnd =
      new TreeSet<>(Comparator.comparing(Stay::end).thenComparing(Stay::job));

  record Stay(JobId job, Allocation allocation, Instant end, boolean limited) {}

  Occupancy(SiteIndex site) {
    ledger = new Ledger(site);
  }

  Ledger ledger() {
    return ledger;
  }

  void take(Tenant tenant, Allocation allocation, Instant start, Optional<Duration> timeLimit) {
    ledger.take(tenant, allocation);
    put(new Stay(tenant.job(), allocation, Ticket.end(start, timeLimit), timeLimit.isPresent()));
  }

  void retime(JobId job, Instant start, Optional<Duration> timeLimit) {
    put(
        new Stay(
            job, remove(job).allocation(), Ticket.end(start, timeLimit), timeLimit.isPresent()));
  }

  void release(JobId job) {
    ledger.release(job, remove(job).allocation());
  }

  private void put(Stay stay) {
    stays.put(stay.job(), stay);
    byEnd.add(stay);
  }

  private Stay remove(JobId job) {
    Stay stay = Objects.requireNonNull(stays.remove(job));
    byEnd.remove(stay);
    return stay;
  }

  /** From then on, a plan rests on a guess. */
  Optional<Instant> firstUnlimitedEnd() {
    return byEnd.stream().filter(stay -> !stay.limited()).map(Stay::end).findFirst();
  }

  Iterator<Stay> soonestFirst() {
    return byEnd.iterator();
  }
}
