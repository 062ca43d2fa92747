package org.qferry.scheduler.admission;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Refusal.CannotFit.Need;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.ResourcesInUse;
import org.qferry.scheduler.demand.Amounts;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.demand.NodeRequirement;
import org.qferry.scheduler.demand.NodeRequirements;
import org.qferry.scheduler.placement.Fit;
import org.qferry.scheduler.placement.Offer;
import org.qferry.scheduler.placement.Placer;

/**
 * Why a job does not fit: what rules each of its queue's nodes out, and what the rest add up to. It
 * asks the same requirements and offers as placement does.
 *
 * @param chunk the chunk that cannot be placed
 * @param obstacles the nodes that can take no part of it, grouped by cause
 * @param offers the nodes that could take some of it
 */
public record NodeEligibility(
    Demand demand, Chunk chunk, ChunkDemand part, List<Obstacle> obstacles, List<Offer> offers) {
  /**
   * Nodes that are ruled out in the same way.
   *
   * @param lack absent if they are the wrong nodes, whatever runs on them
   * @param from where the job's wish came from, if a requirement says
   * @param stage how many of the requirements they met
   */
  public record Obstacle(
      Need need,
      Optional<Fit.Shortfall> lack,
      String wanted,
      String found,
      List<Origin> from,
      int stage,
      List<Machine> nodes) {}

  public static NodeEligibility of(
      JobRequest job, Demand demand, String user, ResourcesInUse ledger) {
    return of(job, demand, user, ledger, demand.pool().nodes());
  }

  public static NodeEligibility of(
      JobRequest job, Demand demand, String user, ResourcesInUse ledger, BitSet among) {
    // The chunk with the least to spare is the one to blame.
    return IntStream.range(0, demand.parts().size())
        .mapToObj(i -> ofChunk(job, i, demand, user, ledger, among))
        .min(
            Comparator.comparingLong(
                s ->
                    Math.min(
                        s.offers.size() - s.part.size().nodes().min(),
                        s.taskRoom() - s.part.size().tasks().min())))
        .orElseThrow();
  }

  private static NodeEligibility ofChunk(
      JobRequest job, int index, Demand demand, String user, ResourcesInUse ledger, BitSet among) {
    Chunk chunk = job.chunks().get(index);
    ChunkDemand part = demand.parts().get(index);
    List<NodeRequirement> requirements =
        NodeRequirements.of(job, chunk, part.size(), part.memory(), ledger.site());
    Placer placer = new Placer(demand, user);
    Map<List<String>, Obstacle> obstacles = new LinkedHashMap<>();
    List<Offer> offers = new ArrayList<>();
    for (Machine machine : ledger.site().machines(among).toList()) {
      Obstacle obstacle = unmet(requirements, machine);
      if (obstacle == null) {
        Fit fit = placer.fit(ledger.site(), part, ledger.node(machine.index()));
        if (fit instanceof Offer offer) {
          offers.add(offer);
          continue;
        }
        obstacle =
            lacking((Fit.Shortfall) fit, part, ledger.node(machine.index()), requirements.size());
      }
      Obstacle first = obstacle;
      obstacles
          .computeIfAbsent(List.of(first.wanted(), first.found()), same -> first)
          .nodes()
          .add(machine);
    }
    return new NodeEligibility(demand, chunk, part, List.copyOf(obstacles.values()), offers);
  }

  private static @Nullable Obstacle unmet(List<NodeRequirement> requirements, Machine machine) {
    for (int stage = 0; stage < requirements.size(); stage++) {
      NodeRequirement r = requirements.get(stage);
      if (!r.metBy().test(machine)) {
        return new Obstacle(
            r.need(),
            Optional.empty(),
            r.wanted(),
            r.found().apply(machine),
            r.from(),
            stage,
            new ArrayList<>());
      }
    }
    return null;
  }

  private static Obstacle lacking(Fit.Shortfall lack, ChunkDemand part, NodeUse node, int stage) {
    String state = node.isIdle() ? " usable" : " free";
    Need need =
        switch (lack.lack()) {
          case ACCESS, IDLENESS, SOCKETS, CPUS, BOUND_CPUS -> Need.CPUS;
          case MEMORY -> Need.USABLE_MEMORY;
          case GPUS -> Need.GPUS;
          case COUNTED -> Need.NODE_RESOURCE;
        };
    String wanted =
        switch (lack.lack()) {
          case ACCESS -> "a node that other jobs leave open to it";
          case IDLENESS -> "an idle node";
          case SOCKETS -> Amounts.of(lack.wanted(), "socket") + " with enough free cores";
          case CPUS -> Amounts.of(lack.wanted(), "CPU") + " on one node";
          case BOUND_CPUS -> Amounts.of(lack.wanted(), "CPU") + " next to its GPUs";
          case MEMORY -> Amounts.of(new Memory(lack.wanted())) + " of memory on one node";
          case GPUS -> Amounts.of(lack.wanted(), gpuNoun(part)) + " on one node";
          case COUNTED ->
              lack.wanted()
                  + " of "
                  + part.counted().stream()
                      .map(CountedResource::name)
                      .collect(Collectors.joining(" and "));
        };
    String found =
        switch (lack.lack()) {
          case ACCESS, IDLENESS -> Amounts.of(lack.has(), "running job");
          case MEMORY -> Amounts.of(new Memory(lack.has())) + state;
          case CPUS, BOUND_CPUS -> Amounts.of(lack.has(), state.strip() + " CPU");
          case SOCKETS, GPUS, COUNTED -> lack.has() + (node.isIdle() ? "" : state);
        };
    return new Obstacle(
        need, Optional.of(lack), wanted, found, List.of(), stage, new ArrayList<>());
  }

  private static String gpuNoun(ChunkDemand part) {
    return part.gpus().size() == 1
        ? part.gpus().get(0).type().map(type -> type + " GPU").orElse("GPU")
        : "GPU";
  }

  /** How many of the chunk's tasks fit on as many nodes as it may have. */
  public long taskRoom() {
    return room(Offer::tasks);
  }

  private long room(ToIntFunction<Offer> measure) {
    return offers.stream()
        .map(measure::applyAsInt)
        .sorted(Comparator.reverseOrder())
        .limit(part.size().nodes().max())
        .mapToLong(n -> n)
        .sum();
  }

  /** What rules out the nodes that came closest, or a node that the job names. */
  public Optional<Obstacle> chiefObstacle() {
    BitSet required = part.hosts().required();
    return obstacles.stream()
        .max(
            Comparator.<Obstacle, Boolean>comparing(
                    o -> o.nodes().stream().anyMatch(m -> required.get(m.index())))
                .thenComparingInt(Obstacle::stage)
                .thenComparing(o -> o.lack().map(Fit.Shortfall::lack).orElse(Fit.Lack.ACCESS))
                .thenComparingLong(o -> o.lack().map(Fit.Shortfall::has).orElse(0L))
                .thenComparingLong(
                    o ->
                        o.need() == Need.MEMORY
                            ? o.nodes().get(0).memory()
                            : o.nodes().get(0).cpus()));
  }

  /** Whether the nodes that are left are too few, or leave out one that the job names. */
  public boolean lacksNodes() {
    BitSet missing = (BitSet) part.hosts().required().clone();
    offers.forEach(offer -> missing.clear(offer.machine().index()));
    return offers.size() < part.size().nodes().min() || !missing.isEmpty();
  }

  /** The cause in one sentence. */
  public Refusal.CannotFit misfit() {
    String queue = "queue " + demand.pool().name();
    BitSet outside = (BitSet) part.hosts().required().clone();
    outside.andNot(demand.pool().nodes());
    if (!outside.isEmpty()) {
      return new Refusal.CannotFit(Need.HOSTS, "the job requires a host that is not in " + queue);
    }
    ChunkSize size = part.size();
    Optional<Obstacle> chief = chiefObstacle();
    if (chief.isPresent() && offers.isEmpty()) {
      Obstacle o = chief.get();
      return new Refusal.CannotFit(
          o.need(),
          "the job needs "
              + o.wanted()
              + ", and the closest node of "
              + queue
              + ", "
              + o.nodes().get(0).name()
              + ", has "
              + o.found());
    }
    if (chief.isPresent() && lacksNodes()) {
      Obstacle o = chief.get();
      return new Refusal.CannotFit(
          o.need() == Need.MEMORY
              ? Need.USABLE_MEMORY
              : o.need() == Need.ARCH ? Need.ARCH : Need.NODES,
          "the job needs "
              + Amounts.of(size.nodes().min(), "node")
              + ", each with "
              + o.wanted().replace(" on one node", "")
              + ", and "
              + o.nodes().get(0).name()
              + " has "
              + o.found()
              + ", which leaves "
              + offers.size()
              + " in "
              + queue);
    }
    String within =
        size.nodes().max() < offers.size() ? " on " + Amounts.of(size.nodes().max(), "node") : "";
    long gpus = part.gpus().stream().mapToLong(ChunkDemand.GpuNeed::perJob).sum();
    if (room(Offer::gpus) < gpus) {
      return new Refusal.CannotFit(
          Need.GPUS,
          "the job needs "
              + Amounts.of(gpus, "GPU")
              + within
              + ", and "
              + queue
              + " can give only "
              + room(Offer::gpus));
    }
    if (taskRoom() < size.tasks().min()) {
      int each = Math.max(1, size.parcel());
      return new Refusal.CannotFit(
          shortOf(),
          "the job needs room for "
              + Amounts.of((long) size.tasks().min() * each, "task")
              + within
              + ", and the "
              + noun(shortOf())
              + " of "
              + queue
              + " hold only "
              + taskRoom() * each);
    }
    return new Refusal.CannotFit(
        Need.LAYOUT,
        "the nodes of "
            + queue
            + " are enough in all, but no set of them has the shape that the job asks for");
  }

  /** What keeps the nodes that would do from taking more tasks. */
  public Need shortOf() {
    Set<Fit.Lack> limits = offers.stream().map(Offer::limit).collect(Collectors.toSet());
    if (limits.contains(Fit.Lack.MEMORY)) {
      return Need.USABLE_MEMORY;
    }
    if (limits.contains(Fit.Lack.GPUS)) {
      return Need.GPUS;
    }
    if (limits.contains(Fit.Lack.COUNTED)) {
      return Need.NODE_RESOURCE;
    }
    // A site may refuse a job for its size, yet keep one that only its other wishes rule out.
    return chiefObstacle()
        .map(Obstacle::need)
        .filter(need -> need == Need.FEATURES || need == Need.ARCH)
        .orElse(part.size().nodes().max() < offers.size() ? Need.NODES : Need.CPUS);
  }

  private static String noun(Need need) {
    return switch (need) {
      case USABLE_MEMORY -> "memory and CPUs";
      case GPUS -> "GPUs and CPUs";
      case NODE_RESOURCE -> "counted resources and CPUs";
      default -> "usable CPUs";
    };
  }
}
