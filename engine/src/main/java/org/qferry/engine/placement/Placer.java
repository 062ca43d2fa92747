package org.qferry.engine.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.qferry.engine.capacity.Ledger;
import org.qferry.engine.capacity.NodeUse;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.capacity.Tenant;
import org.qferry.engine.demand.Demand;
import org.qferry.engine.demand.Part;
import org.qferry.engine.demand.Size;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.JobId;
import org.qferry.model.quantity.Count;

/**
 * Places a job, in four steps for each of its chunks.
 *
 * <ol>
 *   <li>{@link Offering}: each node says how much of the chunk it could take.
 *   <li>{@link NodeChooser}: some of the offers are taken, as a rule by {@link BestFit}.
 *   <li>{@link Shares}: tasks and GPUs are dealt out to those nodes.
 *   <li>{@link CorePicker} and {@link Gpus}: each node picks the cores and GPUs for its tasks.
 * </ol>
 */
public final class Placer {
  private final Demand demand;
  private final String user;

  public Placer(Demand demand, String user) {
    this.demand = demand;
    this.user = user;
  }

  /** What a node can do for a part, counting the cores that the job may share with others. */
  public Fit fit(SiteIndex site, Part part, NodeUse node) {
    return Offering.of(new Ask(site, demand, part, user), node, demand.manner().jobsPerCore() - 1);
  }

  /** Where the job would go, among the given nodes. Changes nothing, and ignores licences. */
  public Optional<Allocation> place(Ledger ledger, BitSet among) {
    if (demand.manner().jobsPerCore() == 1) {
      return ledger.idleCpus() < demand.fewestCpus() ? Optional.empty() : place(ledger, among, 0);
    }
    // Idle cores first; then those with one job on them; and so on.
    int fullest = among.stream().map(node -> ledger.node(node).holdings().size()).max().orElse(0);
    Optional<Allocation> found = Optional.empty();
    int last = Math.min(fullest, demand.manner().jobsPerCore() - 1);
    for (int crowding = 0; crowding <= last && found.isEmpty(); crowding++) {
      found = place(ledger, among, crowding);
    }
    return found;
  }

  private Optional<Allocation> place(Ledger ledger, BitSet among, int crowding) {
    List<Part> parts = demand.parts();
    Optional<List<Allocation.Share>> shares =
        parts.size() == 1
            ? placePart(ledger, parts.get(0), among, crowding)
            : placeParts(ledger, among, crowding);
    return shares.map(found -> new Allocation(found, demand.clusterWide()));
  }

  /** The chunk with the fewest nodes to choose from goes first, so that no other takes them. */
  private Optional<List<Allocation.Share>> placeParts(Ledger ledger, BitSet among, int crowding) {
    List<Part> parts = demand.parts();
    int[] choice =
        parts.stream()
            .mapToInt(part -> offers(ledger, ask(ledger, part), among, crowding).size())
            .toArray();
    List<Integer> order =
        IntStream.range(0, parts.size())
            .boxed()
            .sorted(
                Comparator.<Integer>comparingInt(i -> choice[i] - parts.get(i).size().nodes().min())
                    .thenComparing(i -> parts.get(i).size().packable())
                    .thenComparingInt(i -> -parts.get(i).size().cpusPerNode()))
            .toList();
    Ledger trial = ledger.copy();
    Tenant self = new Tenant(JobId.of(-1), user, demand.pool().name(), demand.manner().claim());
    BitSet open = (BitSet) among.clone();
    BitSet unclaimed = (BitSet) among.clone();
    Map<Integer, List<Allocation.Share>> placed = new TreeMap<>();
    for (int i : order) {
      boolean packable = parts.get(i).size().packable();
      Optional<List<Allocation.Share>> shares =
          placePart(trial, parts.get(i), packable ? open : unclaimed, crowding);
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
            shares -> shares.forEach(share -> byNode.merge(share.node(), share, Shares::merged)));
    return Optional.of(List.copyOf(byNode.values()));
  }

  private Ask ask(Ledger ledger, Part part) {
    return new Ask(ledger.site(), demand, part, user);
  }

  private Optional<List<Allocation.Share>> placePart(
      Ledger ledger, Part part, BitSet among, int crowding) {
    Ask ask = ask(ledger, part);
    List<Offer> offers = offers(ledger, ask, among, crowding);
    if (part.hosts().alternatives().isEmpty()) {
      return placeAmong(ask, offers);
    }
    return part.hosts().alternatives().stream()
        .flatMap(nodes -> placeAmong(ask, within(nodes, offers)).stream())
        .findFirst();
  }

  private static List<Offer> offers(Ledger ledger, Ask ask, BitSet among, int crowding) {
    BitSet nodes = (BitSet) among.clone();
    nodes.and(ask.part().hosts().eligible());
    if (crowding == 0) {
      ledger.keepThoseWithIdleCores(nodes);
    }
    List<Offer> offers = new ArrayList<>();
    for (int i = nodes.nextSetBit(0); i >= 0; i = nodes.nextSetBit(i + 1)) {
      if (Offering.of(ask, ledger.node(i), crowding) instanceof Offer offer) {
        offers.add(offer);
      }
    }
    return offers;
  }

  private static List<Offer> within(BitSet nodes, List<Offer> offers) {
    return offers.stream().filter(offer -> nodes.get(offer.index())).toList();
  }

  private static Optional<List<Allocation.Share>> placeAmong(Ask ask, List<Offer> offers) {
    if (offers.size() < ask.size().nodes().min()) {
      return Optional.empty();
    }
    Optional<BitSet> required = required(ask, offers);
    if (required.isEmpty()) {
      return Optional.empty();
    }
    Count tasks = ask.size().tasks();
    for (int count = mostTasks(ask.size(), offers); count >= tasks.min(); count--) {
      NodeChooser chooser = new NodeChooser(ask, required.get(), count);
      Optional<Basket> basket = chooser.choose(offers);
      if (basket.isPresent()) {
        // Where Slurm counts on CPUs that hold no whole task, and hands out too few, choose again.
        Optional<List<Allocation.Share>> shares =
            Shares.of(ask, basket.get())
                .or(
                    () ->
                        chooser.choose(inWholeTasks(ask, offers)).flatMap(b -> Shares.of(ask, b)));
        if (shares.isPresent()) {
          return shares;
        }
      }
    }
    return Optional.empty();
  }

  private static List<Offer> inWholeTasks(Ask ask, List<Offer> offers) {
    return offers.stream().map(offer -> offer.inWholeTasks(ask.size().cpusPerTask())).toList();
  }

  /** A range of tasks takes all that there is room for. */
  private static int mostTasks(Size size, List<Offer> offers) {
    if (size.tasks().isExact()) {
      return size.tasks().min();
    }
    long room =
        offers.stream()
            .map(Offer::tasks)
            .sorted(Comparator.reverseOrder())
            .limit(size.nodes().max())
            .mapToLong(n -> n)
            .sum();
    return (int) Math.min(room, size.tasks().max());
  }

  /** The nodes that it names, and enough of each kind that it counts; empty if one is missing. */
  private static Optional<BitSet> required(Ask ask, List<Offer> offers) {
    BitSet required = (BitSet) ask.part().hosts().required().clone();
    if (!required.isEmpty() && within(required, offers).size() < required.cardinality()) {
      return Optional.empty();
    }
    for (Part.Quota quota : ask.part().hosts().quotas()) {
      List<Offer> ofKind = within(quota.nodes(), offers);
      if (ofKind.size() < quota.count()) {
        return Optional.empty();
      }
      int lacking = quota.count() - within(required, ofKind).size();
      ofKind.stream()
          .filter(offer -> !required.get(offer.index()))
          .limit(Math.max(0, lacking))
          .forEach(offer -> required.set(offer.index()));
    }
    return Optional.of(required).filter(nodes -> nodes.cardinality() <= ask.size().nodes().max());
  }
}
