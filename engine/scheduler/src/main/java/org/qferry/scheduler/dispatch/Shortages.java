package org.qferry.scheduler.dispatch;

import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import org.qferry.model.job.WaitReason;
import org.qferry.scheduler.admission.NodeEligibility;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.placement.Fit;
import org.qferry.scheduler.placement.Offer;
import org.qferry.scheduler.placement.Placer;

/** Names what a job was short of when its turn came. */
final class Shortages {
  static WaitReason of(QueueEntry queueEntry, Occupancy occupancy, BitSet allowed) {
    ResourcesInUse ledger = occupancy.ledger();
    Placer unlimited = new Placer(queueEntry.demand(), queueEntry.user());
    SiteIndex site = ledger.site();
    BitSet nodes = queueEntry.demand().eligible();
    nodes.and(site.up());
    BitSet closed = (BitSet) nodes.clone();
    closed.andNot(allowed);
    nodes.and(allowed);
    if (!closed.isEmpty() && !occupancy.fitsWhenIdle(queueEntry.demand(), nodes)) {
      return new WaitReason.NodesUnavailable(site.machines(closed).map(Machine::name).toList());
    }
    if (queueEntry.policed() && unlimited.place(ledger, nodes).isPresent()) {
      Optional<WaitReason.OverQuota> quota =
          nodes.stream()
              .boxed()
              .flatMap(node -> queueEntry.quotas().inTheWayOn(ledger.node(node)).stream())
              .findFirst();
      if (quota.isPresent()) {
        return quota.get();
      }
    }
    NodeEligibility survey =
        NodeEligibility.of(
            queueEntry.request(), queueEntry.demand(), queueEntry.user(), ledger, nodes);
    Fit.Lack lack =
        survey
            .chiefObstacle()
            .flatMap(NodeEligibility.Obstacle::lack)
            .map(Fit.Shortfall::lack)
            .or(() -> survey.offers().stream().map(Offer::limit).max(Comparator.naturalOrder()))
            .orElse(Fit.Lack.CPUS);
    return switch (lack) {
      case ACCESS -> new WaitReason.InUse(WaitReason.Shortage.NODES_HELD_EXCLUSIVELY);
      case IDLENESS -> new WaitReason.InUse(WaitReason.Shortage.IDLE_NODES);
      case SOCKETS, CPUS, BOUND_CPUS -> new WaitReason.InUse(WaitReason.Shortage.CPUS);
      case MEMORY -> new WaitReason.InUse(WaitReason.Shortage.MEMORY);
      case GPUS -> new WaitReason.InUse(WaitReason.Shortage.GPUS);
      case COUNTED -> new WaitReason.CountedInUse(survey.part().counted().get(0).name());
    };
  }

  private Shortages() {}
}
