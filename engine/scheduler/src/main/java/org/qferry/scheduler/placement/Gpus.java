package org.qferry.scheduler.placement;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.PlacementConstraints;

/** Chooses GPUs, and the sockets that go with them. */
final class Gpus {
  /** The free GPUs of a kind, less any that the job may not use for want of a core next to it. */
  static List<Machine.Gpu> reachable(
      PlacementRequest ask, NodeUse node, ChunkDemand.GpuNeed need, int[] cores) {
    boolean needsCore = ask.bound() && ask.constraints().gpuAware();
    BitSet sockets = Sockets.inUse(cores);
    return node.machine().gpus().stream()
        .filter(gpu -> node.isFree(gpu) && need.accepts(gpu))
        .filter(gpu -> !needsCore || gpu.sockets().intersects(sockets))
        .toList();
  }

  /** The sockets that a job with so many of these GPUs would run on. */
  static BitSet home(
      List<Machine.Gpu> free,
      ChunkDemand.GpuNeed need,
      int count,
      int[] cores,
      PlacementConstraints constraints) {
    if (constraints.binding() == PlacementConstraints.Binding.IGNORED) {
      return new BitSet();
    }
    return constraints.gpuAware() && !need.bySocket()
        ? fewestSockets(free, count, cores)
        : mostCores(free, count, cores);
  }

  /** Takes sockets, the roomiest first, until their GPUs are enough. */
  private static BitSet fewestSockets(List<Machine.Gpu> free, int count, int[] cores) {
    BitSet home = new BitSet();
    List<Machine.Gpu> others = new ArrayList<>(free);
    while (free.size() - others.size() < count) {
      BitSet next =
          Collections.max(others, Comparator.comparingInt(gpu -> coresIn(gpu.sockets(), cores)))
              .sockets();
      home.or(next);
      others.removeIf(gpu -> gpu.sockets().intersects(next));
    }
    return home;
  }

  /** Takes GPUs one at a time, each the one that brings the most new cores within reach. */
  private static BitSet mostCores(List<Machine.Gpu> free, int count, int[] cores) {
    BitSet home = new BitSet();
    int[] unreached = cores.clone();
    for (int taken = 0; taken < count; taken++) {
      BitSet next =
          Collections.max(free, Comparator.comparingInt(gpu -> coresIn(gpu.sockets(), unreached)))
              .sockets();
      home.or(next);
      next.stream().forEach(socket -> unreached[socket] = 0);
    }
    return home;
  }

  private static int coresIn(BitSet sockets, int[] cores) {
    return sockets.stream().map(socket -> cores[socket]).sum();
  }

  /** Lowest index first, and those next to the job's cores before any other. */
  static List<Integer> pick(PlacementRequest ask, NodeUse node, int[] counts, int[] cores) {
    if (node.machine().gpus().isEmpty()) {
      return List.of();
    }
    if (ask.constraints().claim() == Tenant.Claim.WHOLE_NODES) {
      return node.machine().gpus().stream().map(Machine.Gpu::index).toList();
    }
    BitSet picked = new BitSet();
    for (int kind = 0; kind < counts.length; kind++) {
      ChunkDemand.GpuNeed need = ask.part().gpus().get(kind);
      List<Machine.Gpu> free = new ArrayList<>(node.machine().gpus());
      free.removeIf(gpu -> !node.isFree(gpu) || !need.accepts(gpu) || picked.get(gpu.index()));
      BitSet held = Sockets.inUse(cores);
      BitSet unserved = ask.constraints().gpuAware() ? Sockets.inUse(cores) : new BitSet();
      for (int taken = 0; taken < counts[kind] && !free.isEmpty(); taken++) {
        Machine.Gpu gpu = nextTo(unserved, free).or(() -> nextTo(held, free)).orElse(free.get(0));
        free.remove(gpu);
        picked.set(gpu.index());
        unserved.andNot(gpu.sockets());
      }
    }
    return picked.stream().boxed().toList();
  }

  private static Optional<Machine.Gpu> nextTo(BitSet sockets, List<Machine.Gpu> gpus) {
    return gpus.stream().filter(gpu -> gpu.sockets().intersects(sockets)).findFirst();
  }

  private Gpus() {}
}
