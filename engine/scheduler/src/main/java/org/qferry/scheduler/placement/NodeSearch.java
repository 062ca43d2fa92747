package org.qferry.scheduler.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.model.job.Allocation;
import org.qferry.model.quantity.Count;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.demand.PlacementConstraints;

/**
 * Places one part of a job, on the best terms that work: on the lightest nodes that will do; among
 * those, on cores next to its GPUs; and on idle cores before any that it would have to share.
 */
final class NodeSearch {
  private final ResourcesInUse ledger;
  private final ChunkDemand part;
  private final PlacementConstraints constraints;
  private final BitSet nodes;
  private final long idleCpus;
  private final List<PlacementRequest> attempts = new ArrayList<>(2);
  private final IdentityHashMap<PlacementRequest, List<Offer>> offers = new IdentityHashMap<>(2);

  NodeSearch(
      ResourcesInUse ledger,
      Demand demand,
      ChunkDemand part,
      String user,
      CpuQuota allowance,
      BitSet among) {
    this.ledger = ledger;
    this.part = part;
    constraints = demand.constraints();
    nodes = (BitSet) among.clone();
    nodes.and(part.hosts().eligible());
    int mostCrowding = 0;
    if (constraints.jobsPerCore() == 1) {
      ledger.keepThoseWithIdleCores(nodes);
      idleCpus = dropThoseTooFull();
    } else {
      idleCpus = Long.MAX_VALUE;
      int fullest = nodes.stream().map(node -> ledger.node(node).holdings().size()).max().orElse(0);
      mostCrowding = Math.min(fullest, constraints.jobsPerCore() - 1);
    }
    for (boolean bound : bindings()) {
      for (int crowding = 0; crowding <= mostCrowding; crowding++) {
        attempts.add(
            new PlacementRequest(ledger.site(), demand, part, user, allowance, crowding, bound));
      }
    }
  }

  /** Saves asking for offers that cannot come. Returns the idle CPUs of the nodes that are left. */
  private long dropThoseTooFull() {
    ChunkDemand.MemoryNeed need = part.memory();
    long memory = Math.max(need.perNode(), Math.max(need.perTask(), need.perCpu()));
    long cpus = 0;
    for (int index = nodes.nextSetBit(0); index >= 0; index = nodes.nextSetBit(index + 1)) {
      NodeUse node = ledger.node(index);
      if (node.idleCpus() < part.size().cpusPerNode()
          || (node.freeMemory() < memory && ledger.site().consumesMemoryOf(node.machine()))) {
        nodes.clear(index);
      } else {
        cpus += node.idleCpus();
      }
    }
    return cpus;
  }

  private List<Boolean> bindings() {
    return switch (part.gpus().isEmpty()
        ? PlacementConstraints.Binding.IGNORED
        : constraints.binding()) {
      case IGNORED -> List.of(false);
      case PREFERRED -> List.of(true, false);
      case REQUIRED -> List.of(true);
    };
  }

  /** How many nodes could take some of the part. */
  int choice() {
    return easiestOffers().size();
  }

  /**
   * @param mustPay the nodes must have the memory for the cores that were finally picked
   */
  Optional<List<Allocation.Share>> run(boolean mustPay) {
    if (idleCpus < part.size().cpus() || choice() < part.size().nodes().min()) {
      return Optional.empty();
    }
    List<BitSet> alternatives = part.hosts().alternatives();
    for (BitSet allowed : alternatives.isEmpty() ? List.of(nodes) : alternatives) {
      Optional<List<Allocation.Share>> shares = widening(allowed, mustPay);
      if (shares.isPresent()) {
        return shares;
      }
    }
    return Optional.empty();
  }

  /** Tries the lightest nodes, then adds the next weight and starts over. */
  private Optional<List<Allocation.Share>> widening(BitSet allowed, boolean mustPay) {
    List<BitSet> tiers =
        PlacementConstraints.fillsInTurn(constraints.nodeChoice()) ? List.of(nodes) : tiers();
    BitSet pool = (BitSet) part.hosts().required().clone();
    for (int tier = 0; tier < tiers.size(); tier++) {
      pool.or(tiers.get(tier));
      pool.and(allowed);
      int enough = tier < tiers.size() - 1 ? part.size().aim() : 0;
      Optional<List<Allocation.Share>> shares =
          attempt(pool, mustPay).filter(found -> found.size() >= enough);
      if (shares.isPresent()) {
        return shares;
      }
    }
    return Optional.empty();
  }

  /**
   * By weight. For whole nodes, a site that does not weigh GPUs goes one line of nodes at a time.
   */
  private List<BitSet> tiers() {
    if (ledger.site().hasOneWeight()
        && part.hosts().preference().isEmpty()
        && (constraints.claim() != Tenant.Claim.WHOLE_NODES || constraints.gpuAware())) {
      return List.of(nodes);
    }
    boolean byLine = constraints.claim() == Tenant.Claim.WHOLE_NODES && !constraints.gpuAware();
    Map<Long, Map<Object, BitSet>> tiers = new TreeMap<>();
    for (Offer offer : easiestOffers()) {
      Machine machine = offer.machine();
      tiers
          .computeIfAbsent(part.hosts().rank(machine), rank -> new LinkedHashMap<>())
          .computeIfAbsent(byLine ? machine.node().origin() : "", line -> new BitSet())
          .set(machine.index());
    }
    return tiers.values().stream().flatMap(lines -> lines.values().stream()).toList();
  }

  private Optional<List<Allocation.Share>> attempt(BitSet pool, boolean mustPay) {
    for (PlacementRequest ask : attempts) {
      Optional<List<Allocation.Share>> shares =
          placeAmong(ask, within(pool, offers(ask))).filter(found -> !mustPay || isPaidFor(found));
      if (shares.isPresent()) {
        return shares;
      }
    }
    return Optional.empty();
  }

  private boolean isPaidFor(List<Allocation.Share> shares) {
    for (Allocation.Share share : shares) {
      if (share.memory().bytes() > 0
          && share.memory().bytes()
              > ledger.node(ledger.site().indexOf(share.node())).freeMemory()) {
        return false;
      }
    }
    return true;
  }

  private List<Offer> easiestOffers() {
    return offers(attempts.get(attempts.size() - 1));
  }

  private List<Offer> offers(PlacementRequest ask) {
    return offers.computeIfAbsent(ask, this::collectOffers);
  }

  private List<Offer> collectOffers(PlacementRequest ask) {
    List<Offer> made = new ArrayList<>();
    for (int node = nodes.nextSetBit(0); node >= 0; node = nodes.nextSetBit(node + 1)) {
      if (OfferCalculator.of(ask, ledger.node(node)) instanceof Offer offer) {
        made.add(offer);
      }
    }
    return made;
  }

  private static List<Offer> within(BitSet nodes, List<Offer> offers) {
    List<Offer> within = new ArrayList<>(offers);
    within.removeIf(offer -> !nodes.get(offer.index()));
    return within;
  }

  private Optional<List<Allocation.Share>> placeAmong(PlacementRequest ask, List<Offer> offered) {
    Optional<BitSet> required = required(offered);
    Count tasks = part.size().tasks();
    for (int count = mostTasks(offered); required.isPresent() && count >= tasks.min(); count--) {
      NodeChooser chooser = new NodeChooser(ask, required.get(), count);
      // Where Slurm counts on CPUs that hold no whole task, and hands out too few, choose again.
      Optional<List<Allocation.Share>> shares =
          chooser
              .choose(offered)
              .flatMap(
                  selection ->
                      NodeShares.of(ask, selection)
                          .or(
                              () ->
                                  chooser
                                      .choose(inWholeTasks(offered))
                                      .flatMap(again -> NodeShares.of(ask, again))));
      if (shares.isPresent()) {
        return shares;
      }
    }
    return Optional.empty();
  }

  private List<Offer> inWholeTasks(List<Offer> offered) {
    return offered.stream().map(offer -> offer.inWholeTasks(part.size().cpusPerTask())).toList();
  }

  /** A range of tasks takes all that there is room for. */
  private int mostTasks(List<Offer> offered) {
    ChunkSize size = part.size();
    if (size.tasks().isExact()) {
      return size.tasks().min();
    }
    long room =
        offered.stream()
            .map(Offer::tasks)
            .sorted(Comparator.reverseOrder())
            .limit(size.nodes().max())
            .mapToLong(n -> n)
            .sum();
    long allowed = attempts.get(0).allowance().cpus() / size.cpusPerTask();
    return (int)
        Math.min(Math.min(room, size.tasks().max()), Math.max(allowed, size.tasks().min()));
  }

  /** The nodes that it names, and enough of each kind that it counts; empty if one is missing. */
  private Optional<BitSet> required(List<Offer> offered) {
    BitSet required = (BitSet) part.hosts().required().clone();
    if (!required.isEmpty() && within(required, offered).size() < required.cardinality()) {
      return Optional.empty();
    }
    for (ChunkDemand.Quota quota : part.hosts().quotas()) {
      List<Offer> ofKind = within(quota.nodes(), offered);
      if (ofKind.size() < quota.count()) {
        return Optional.empty();
      }
      int lacking = quota.count() - within(required, ofKind).size();
      ofKind.stream()
          .filter(offer -> !required.get(offer.index()))
          .limit(Math.max(0, lacking))
          .forEach(offer -> required.set(offer.index()));
    }
    return Optional.of(required).filter(named -> named.cardinality() <= part.size().nodes().max());
  }
}
