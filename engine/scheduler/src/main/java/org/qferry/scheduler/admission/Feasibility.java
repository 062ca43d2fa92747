package org.qferry.scheduler.admission;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.demand.Demands;
import org.qferry.scheduler.placement.Placer;

/** Tries jobs on the idle site, and remembers the answers: most jobs are like an earlier one. */
final class Feasibility {
  private static final int REMEMBERED = 4096;

  private final SiteIndex site;
  private final ResourcesInUse idle;
  private final Map<Demands.Signature, Trial> trials = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * @param tooSmall the queue's nodes do not even add up to the job
   * @param misfit why no set of the queue's nodes holds it
   * @param unavailable if it fits only with nodes that are down or drained, those nodes
   */
  record Trial(
      Demand demand,
      Optional<Refusal> tooSmall,
      Optional<Refusal.CannotFit> misfit,
      List<String> unavailable) {}

  Feasibility(SiteIndex site) {
    this.site = site;
    idle = site.idle();
  }

  Trial of(JobRequest job, SiteIndex.Pool pool, boolean wholeNodes) throws RefusedException {
    Demands.Signature signature = Demands.signature(job, pool.name(), wholeNodes);
    Trial trial = trials.get(signature);
    if (trial == null) {
      trial = attempt(job, Demands.of(job, site, pool, wholeNodes));
      trials.put(signature, trial);
      if (trials.size() > REMEMBERED) {
        trials.remove(trials.keySet().iterator().next());
      }
    }
    return trial;
  }

  private Trial attempt(JobRequest job, Demand demand) {
    Optional<Refusal> tooSmall = tooSmall(job, demand);
    Placer placer = new Placer(demand, "");
    Optional<Refusal.CannotFit> licences = lackOfLicences(demand);
    if (licences.isPresent() || placer.fitsOnPaper(idle, site.up())) {
      return new Trial(demand, tooSmall, licences, List.of());
    }
    BitSet nodes = demand.eligible();
    if (!placer.fitsOnPaper(idle, nodes)) {
      return new Trial(
          demand,
          tooSmall,
          Optional.of(NodeEligibility.of(job, demand, "", idle).misfit()),
          List.of());
    }
    nodes.andNot(site.up());
    BitSet required = demand.parts().get(0).hosts().required();
    if (nodes.intersects(required)) {
      nodes.and(required);
    }
    return new Trial(
        demand, tooSmall, Optional.empty(), site.machines(nodes).map(Machine::name).toList());
  }

  private Optional<Refusal> tooSmall(JobRequest job, Demand demand) {
    SiteIndex.Pool pool = demand.pool();
    boolean countsParcels = site.site().is(Placing.NODE_COUNT_WITHIN_HOSTS);
    long cpus = 0;
    long nodes = 0;
    for (int i = 0; i < demand.parts().size(); i++) {
      ChunkSize size = demand.parts().get(i).size();
      cpus += (long) size.tasks().min() * size.cpusPerTask();
      if (job.chunks().get(i).has(Chunk.NODES) && (countsParcels || !size.packable())) {
        nodes += size.packable() ? size.tasks().min() : size.nodes().min();
      }
    }
    if (cpus > pool.cpus()) {
      return Optional.of(new Refusal.QueueTooSmall(pool.name(), Need.CPUS, cpus, pool.cpus()));
    }
    int hosts = pool.nodes().cardinality();
    return nodes > hosts
        ? Optional.of(new Refusal.QueueTooSmall(pool.name(), Need.NODES, nodes, hosts))
        : Optional.empty();
  }

  private Optional<Refusal.CannotFit> lackOfLicences(Demand demand) {
    return demand.clusterWide().entrySet().stream()
        .filter(wanted -> wanted.getValue() > idle.free(wanted.getKey()))
        .findFirst()
        .map(
            wanted ->
                new Refusal.CannotFit(
                    Need.LICENCES,
                    "the job needs "
                        + wanted.getValue()
                        + " of "
                        + wanted.getKey()
                        + ", and the site has "
                        + idle.free(wanted.getKey())));
  }
}
