package org.qferry.scheduler.dispatch;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.qferry.model.job.Allocation;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.capacity.Tenant;

/**
 * Finds the fewest running jobs, of those first in line to give way, that make room for one job.
 */
final class PreempteeSearch {
  private final Occupancy occupancy;
  private final QueueEntry preemptor;
  private final boolean suspends;
  private final Instant now;

  /** Where the job would run, and who must go for that. */
  record Room(Allocation allocation, List<Occupancy.Stay> preemptees) {}

  PreempteeSearch(Occupancy occupancy, QueueEntry preemptor, boolean suspends, Instant now) {
    this.occupancy = occupancy;
    this.preemptor = preemptor;
    this.suspends = suspends;
    this.now = now;
  }

  /**
   * @param candidates in the order in which they are to give way
   */
  Optional<Room> among(List<Occupancy.Stay> candidates) {
    SiteIndex site = occupancy.ledger().site();
    Allocation found = place(candidates, site.up()).orElse(null);
    if (found == null) {
      return Optional.empty();
    }
    int enough = candidates.size();
    for (int tooFew = -1; enough - tooFew > 1; ) {
      int middle = (enough + tooFew) / 2;
      Optional<Allocation> place = place(candidates.subList(0, middle), site.up());
      if (place.isPresent()) {
        enough = middle;
        found = place.get();
      } else {
        tooFew = middle;
      }
    }
    BitSet nodes = site.indexesOf(found);
    List<Occupancy.Stay> needed =
        new ArrayList<>(
            candidates.subList(0, enough).stream()
                .filter(stay -> site.indexesOf(stay.allocation()).intersects(nodes))
                .toList());
    for (int last = needed.size() - 1; last >= 0; last--) {
      Occupancy.Stay spared = needed.remove(last);
      Optional<Allocation> place = place(needed, nodes);
      if (place.isPresent()) {
        found = place.get();
      } else {
        needed.add(last, spared);
      }
    }
    return Optional.of(new Room(found, needed));
  }

  private Optional<Allocation> place(List<Occupancy.Stay> without, BitSet nodes) {
    ResourcesInUse trial = occupancy.ledger().copy();
    for (Occupancy.Stay stay : without) {
      trial.release(stay.allocation());
      if (suspends) {
        trial.take(
            new Tenant(
                stay.job(),
                stay.credentials().user(),
                stay.credentials().queue(),
                Tenant.Claim.OWN_CORES),
            keptWhileSuspended(stay.allocation()));
      }
    }
    return occupancy.place(preemptor, trial, nodes, now);
  }

  /** A stopped process lets go of its CPUs, and of nothing else. */
  private static Allocation keptWhileSuspended(Allocation held) {
    return new Allocation(
        held.nodes().stream()
            .filter(
                share ->
                    share.memory().bytes() > 0
                        || !share.gpus().isEmpty()
                        || !share.counted().isEmpty())
            .map(
                share ->
                    new Allocation.Share(
                        share.node(),
                        0,
                        List.of(),
                        0,
                        share.memory(),
                        share.gpus(),
                        share.counted()))
            .toList(),
        held.clusterWide());
  }
}
