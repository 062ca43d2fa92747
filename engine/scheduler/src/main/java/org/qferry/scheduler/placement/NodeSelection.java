package org.qferry.scheduler.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.PlacementConstraints;

/** The nodes chosen so far for one part of a job, and what the part still lacks. */
final class NodeSelection {
  private final PlacementRequest ask;
  private final ChunkSize size;
  private final int tasks;
  private final List<Pick> picks = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final long[] gpusLacking;
  private long cpusLacking;

  /**
   * @param cpus the most of the offer that the job means to use
   */
  record Pick(Offer offer, int cpus) {}

  NodeSelection(PlacementRequest ask, int tasks) {
    this.ask = ask;
    this.tasks = tasks;
    size = ask.size();
    cpusLacking = (long) tasks * size.cpusPerTask();
    gpusLacking = new long[ask.part().gpus().size()];
    Arrays.setAll(gpusLacking, kind -> ask.part().gpus().get(kind).perJob());
  }

  int tasks() {
    return tasks;
  }

  List<Pick> picks() {
    return picks;
  }

  boolean has(Offer offer) {
    return taken.get(offer.index());
  }

  /** The node gives all that it has, but for one core kept back for each node still to come. */
  void add(Offer offer) {
    long toCome = Math.max(0, size.nodes().min() - picks.size() - 1);
    int cpus =
        (int) Math.min(offer.cpus, Math.max(offer.floor, cpusLacking - toCome * keptBack(offer)));
    add(offer, ask.constraints().allCores() ? offer.cpus : cpus);
  }

  /** The node is to get its even part of the tasks, so nothing is kept back. */
  void addEvenly(Offer offer) {
    add(offer, offer.cpus);
  }

  private void add(Offer offer, int offered) {
    int cpus =
        size.limitsTasksPerNode() ? Math.min(offered, offer.tasks * size.cpusPerTask()) : offered;
    picks.add(new Pick(offer, cpus));
    taken.set(offer.index());
    cpusLacking -= cpus;
    Arrays.setAll(gpusLacking, kind -> gpusLacking[kind] - offer.gpus[kind]);
  }

  private long keptBack(Offer offer) {
    Machine machine = offer.machine();
    PlacementConstraints.Cores wish = ask.constraints().cores();
    long core = Math.min(wish.threadsOn(machine), (long) wish.tasksPerCore() * size.cpusPerTask());
    long unit =
        switch (ask.site().unit()) {
          case CPU, CORE -> core;
          case SOCKET -> core * machine.coresPerSocket();
          default -> 1;
        };
    return Math.max(offer.floor, unit);
  }

  /** How many more nodes it aims for. */
  int nodesWanted() {
    return size.aim() - picks.size();
  }

  /** How many more nodes it must have. */
  int nodesLacking() {
    return size.nodes().min() - picks.size();
  }

  /** Whether these offers hold all the CPUs and GPUs that it lacks. */
  boolean isCoveredBy(List<Offer> offers) {
    for (int kind = 0; kind < gpusLacking.length; kind++) {
      long gpus = 0;
      for (Offer offer : offers) {
        gpus += offer.gpus[kind];
      }
      if (gpus < gpusLacking[kind]) {
        return false;
      }
    }
    return cpusOf(offers) >= cpusLacking;
  }

  static long cpusOf(List<Offer> offers) {
    long cpus = 0;
    for (Offer offer : offers) {
      cpus += offer.cpus;
    }
    return cpus;
  }

  /** The last node that it may have is of no use unless it completes the job. */
  boolean canUse(Offer offer) {
    return !has(offer) && (picks.size() + 1 < size.nodes().max() || isCoveredBy(List.of(offer)));
  }

  /** It has all that it aims for, or as many nodes as it may. */
  boolean isFull() {
    return picks.size() >= size.nodes().max() || (nodesWanted() <= 0 && isCoveredBy(List.of()));
  }

  boolean isEnough() {
    return nodesLacking() <= 0 && isCoveredBy(List.of());
  }

  /** Takes each offer that it can use, until it is full. */
  void addInOrder(List<Offer> offers) {
    for (int i = 0; i < offers.size() && !isFull(); i++) {
      if (canUse(offers.get(i))) {
        add(offers.get(i));
      }
    }
  }
}
