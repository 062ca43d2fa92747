package org.qferry.engine.dispatch;

import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import org.qferry.engine.admission.Survey;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.Machine;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.placement.Fit;
import org.qferry.engine.placement.Offer;
import org.qferry.engine.placement.Placer;
import org.qferry.model.job.WaitReason;

/** Names what a job was short of when its turn came. */
final class Shortages {
  static WaitReason of(Ticket ticket, Occupancy occupancy, BitSet allowed) {
    Ledger ledger = occupancy.ledger();
    Placer unlimited = new Placer(ticket.demand(), ticket.user());
    SiteIndex site = ledger.site();
    BitSet nodes = ticket.demand().eligible();
    nodes.and(site.up());
    BitSet closed = (BitSet) nodes.clone();
    closed.andNot(allowed);
    nodes.and(allowed);
    if (!closed.isEmpty() && !occupancy.fitsWhenIdle(ticket.demand(), nodes)) {
      return new WaitReason.NodesUnavailable(site.machines(closed).map(Machine::name).toList());
    }
    if (ticket.policed() && unlimited.place(ledger, nodes).isPresent()) {
      Optional<WaitReason.OverQuota> quota =
          nodes.stream()
              .boxed()
              .flatMap(node -> ticket.quotas().inTheWayOn(ledger.node(node)).stream())
              .findFirst();
      if (quota.isPresent()) {
        return quota.get();
      }
    }
    Survey survey = Survey.of(ticket.request(), ticket.demand(), ticket.user(), ledger, nodes);
    Fit.Lack lack =
        survey
            .chiefObstacle()
            .flatMap(Survey.Obstacle::lack)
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
