package org.qferry.scheduler.placement;

import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.demand.PlacementConstraints;

/**
 * Places a job, in four steps for each of its chunks. {@link NodeSearch} repeats them on ever
 * easier terms.
 *
 * <ol>
 *   <li>{@link OfferCalculator}: each node says how much of the chunk it could take.
 *   <li>{@link NodeChooser}: some of the offers are taken, as a rule by {@link BestFit}.
 *   <li>{@link NodeShares}: tasks and GPUs are dealt out to those nodes.
 *   <li>{@link CorePicker} and {@link Gpus}: each node picks the cores and GPUs for its tasks.
 * </ol>
 */
public final class Placer {
  private final Demand demand;
  private final String user;

  private final CpuQuota allowance;

  public Placer(Demand demand, String user) {
    this(demand, user, CpuQuota.UNLIMITED);
  }

  public Placer(Demand demand, String user, CpuQuota allowance) {
    this.allowance = allowance;
    this.demand = demand;
    this.user = user;
  }

  /** What a node can do for a part, on the easiest terms that the job accepts. */
  public Fit fit(SiteIndex site, ChunkDemand part, NodeUse node) {
    PlacementConstraints constraints = demand.constraints();
    boolean bound = constraints.binding() == PlacementConstraints.Binding.REQUIRED;
    return OfferCalculator.of(
        new PlacementRequest(
            site, demand, part, user, allowance, constraints.jobsPerCore() - 1, bound),
        node);
  }

  /** Where the job would go, among the given nodes. Changes nothing, and ignores licences. */
  public Optional<Allocation> place(ResourcesInUse ledger, BitSet among) {
    return place(ledger, among, true);
  }

  /**
   * Whether the nodes' offers add up to the job. Under {@link Placing.Unit#SOCKET} that is not
   * quite the same as a place: tasks are dealt round the sockets, and memory counted by the CPU
   * must then pay for all the sockets touched.
   */
  public boolean fitsOnPaper(ResourcesInUse ledger, BitSet among) {
    return place(ledger, among, false).isPresent();
  }

  private Optional<Allocation> place(ResourcesInUse ledger, BitSet among, boolean mustPay) {
    if (demand.constraints().jobsPerCore() == 1 && ledger.idleCpus() < demand.fewestCpus()) {
      return Optional.empty();
    }
    List<ChunkDemand> parts = demand.parts();
    Optional<List<Allocation.Share>> shares =
        parts.size() == 1
            ? placeAlone(ledger, parts.get(0), among, mustPay)
            : placeParts(ledger, among);
    return shares.map(found -> new Allocation(found, demand.clusterWide()));
  }

  private Optional<List<Allocation.Share>> placeAlone(
      ResourcesInUse ledger, ChunkDemand part, BitSet among, boolean mustPay) {
    for (ChunkDemand sized : part.alternatives()) {
      Optional<List<Allocation.Share>> shares =
          new NodeSearch(ledger, demand, sized, user, allowance, among).run(mustPay);
      if (shares.isPresent()) {
        return shares;
      }
    }
    return Optional.empty();
  }

  /** The chunk with the fewest nodes to choose from goes first, so that no other takes them. */
  private Optional<List<Allocation.Share>> placeParts(ResourcesInUse ledger, BitSet among) {
    List<ChunkDemand> parts = demand.parts();
    int[] choice =
        parts.stream()
            .mapToInt(part -> new NodeSearch(ledger, demand, part, user, allowance, among).choice())
            .toArray();
    List<Integer> order =
        IntStream.range(0, parts.size())
            .boxed()
            .sorted(
                Comparator.<Integer>comparingInt(i -> choice[i] - parts.get(i).size().nodes().min())
                    .thenComparing(i -> parts.get(i).size().packable())
                    .thenComparingInt(i -> -parts.get(i).size().cpusPerNode()))
            .toList();
    ResourcesInUse trial = ledger.copy();
    Tenant self =
        new Tenant(JobId.of(-1), user, demand.pool().name(), demand.constraints().claim());

    BitSet unclaimed = (BitSet) among.clone();
    Map<Integer, List<Allocation.Share>> placed = new TreeMap<>();
    for (int i : order) {
      boolean packable = parts.get(i).size().packable();
      Optional<List<Allocation.Share>> shares =
          new NodeSearch(trial, demand, parts.get(i), user, allowance, packable ? among : unclaimed)
              .run(true);
      if (shares.isEmpty()) {
        return Optional.empty();
      }
      placed.put(i, shares.get());
      trial.take(self, new Allocation(shares.get(), Map.of()));
      if (!packable) {
        shares
            .get()
            .forEach(
                share ->
                    ledger.site().machine(share.node()).ifPresent(m -> unclaimed.clear(m.index())));
      }
    }
    Map<String, Allocation.Share> byNode = new LinkedHashMap<>();
    placed
        .values()
        .forEach(
            shares ->
                shares.forEach(share -> byNode.merge(share.node(), share, NodeShares::merged)));
    return Optional.of(List.copyOf(byNode.values()));
  }
}
