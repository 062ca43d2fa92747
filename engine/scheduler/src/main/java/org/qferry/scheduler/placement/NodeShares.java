package org.qferry.scheduler.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.model.job.Allocation;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Per;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.PlacementConstraints;

/** Turns the chosen nodes into shares: so many tasks, these cores, that memory, those GPUs. */
final class NodeShares {
  private final PlacementRequest ask;
  private final ChunkSize size;
  private final List<NodeSelection.Pick> picks;
  private final int tasks;

  private NodeShares(PlacementRequest ask, NodeSelection selection) {
    this.ask = ask;
    size = ask.size();
    picks = new ArrayList<>(selection.picks());
    if (!PlacementConstraints.fillsInTurn(ask.constraints().nodeChoice())) {
      picks.sort(Comparator.comparingInt(pick -> pick.offer().index()));
    }
    tasks = Math.max(selection.tasks(), picks.size() * size.tasksPerNode().min());
  }

  /** Empty if the nodes turn out not to hold whole tasks. */
  static Optional<List<Allocation.Share>> of(PlacementRequest ask, NodeSelection selection) {
    return new NodeShares(ask, selection).make(selection.tasks());
  }

  private Optional<List<Allocation.Share>> make(int tasksAsked) {
    int[] dealt = new int[picks.size()];
    Arrays.fill(dealt, size.tasksPerNode().min());
    dealRound(
        dealt, tasks, i -> Math.min(offer(i).tasks, picks.get(i).cpus() / size.cpusPerTask()));
    dealRound(dealt, tasks, i -> offer(i).tasks);
    if (Sockets.total(dealt) < tasks) {
      return Optional.empty();
    }
    int[][] gpus = dealGpus(dealt);
    List<Allocation.Share> shares = new ArrayList<>();
    int[] room = new int[picks.size()];
    for (int i = 0; i < picks.size(); i++) {
      Offer offer = offer(i);
      Footprint footprint = new Footprint(ask, offer.machine());
      int gpuCount = Sockets.total(gpus[i]);
      int cpus = footprint.cpusFor(dealt[i], gpuCount);
      int wanted = footprint.coresFor(dealt[i], cpus);
      if (wanted > Sockets.total(offer.cores)) {
        return Optional.empty();
      }
      int[] cores = CorePicker.pick(ask, offer, dealt[i], wanted);
      int usable = footprint.usableCpus(cpus, Sockets.total(cores));
      long memory =
          ask.site().consumesMemoryOf(offer.machine())
              ? footprint.memoryFor(dealt[i], usable, gpuCount)
              : 0;

      room[i] = usable / size.cpusPerTask();
      shares.add(
          new Allocation.Share(
              offer.machine().name(),
              dealt[i],
              CorePicker.cpuIds(offer, cores),
              footprint.chargedCpus(cpus, Sockets.total(cores)),
              new Memory(memory),
              Gpus.pick(ask, offer.node, gpus[i], cores),
              counted(dealt[i], i == 0)));
    }
    int[] laidOut = layOut(dealt, room, tasksAsked);
    for (int i = 0; i < laidOut.length; i++) {
      if (laidOut[i] != dealt[i]) {
        shares.set(i, withTasks(shares.get(i), laidOut[i]));
      }
    }
    return Optional.of(shares);
  }

  private Offer offer(int i) {
    return picks.get(i).offer();
  }

  /** Gives one task to each node in turn that has room, until there are so many in all. */
  private static void dealRound(int[] dealt, int total, IntUnaryOperator room) {
    int left = total - Sockets.total(dealt);
    for (int before = -1; left > 0 && left != before; ) {
      before = left;
      for (int i = 0; i < dealt.length && left > 0; i++) {
        if (dealt[i] < room.applyAsInt(i)) {
          dealt[i]++;
          left--;
        }
      }
    }
  }

  /** GPUs counted for the whole job: one to each node, and then each node is filled in turn. */
  private int[][] dealGpus(int[] dealt) {
    List<ChunkDemand.GpuNeed> needs = ask.part().gpus();
    int[][] gpus = new int[dealt.length][];
    int[] none = {};
    Arrays.setAll(gpus, i -> needs.isEmpty() ? none : new int[needs.size()]);
    for (int kind = 0; kind < needs.size(); kind++) {
      int left = needs.get(kind).perJob();
      for (int i = 0; i < dealt.length; i++) {
        gpus[i][kind] = (int) needs.get(kind).fewestFor(dealt[i]);
        left -= gpus[i][kind];
      }
      for (int i = 0; i < dealt.length && left > 0; i++) {
        int more = Math.min(left, Math.max(0, offer(i).gpus[kind] - gpus[i][kind]));
        gpus[i][kind] += more;
        left -= more;
      }
    }
    return gpus;
  }

  private Map<String, Long> counted(int tasksHere, boolean firstNode) {
    if (ask.part().counted().isEmpty()) {
      return Map.of();
    }
    Map<String, Long> counted = new HashMap<>();
    for (CountedResource resource : ask.part().counted()) {
      if (firstNode || resource.per() != Per.JOB) {
        int times = resource.per() == Per.TASK ? tasksHere : 1;
        counted.merge(resource.name(), resource.count() * times, Math::max);
      }
    }
    return counted;
  }

  /**
   * The tasks that each node is said to have. They are laid out afresh over the CPUs that the job
   * ended up with, which on whole nodes or cores are more than it asked for.
   */
  private int[] layOut(int[] dealt, int[] room, int tasksAsked) {
    PlacementConstraints constraints = ask.constraints();
    if (size.packable()) {
      int[] own = new int[dealt.length];
      Arrays.setAll(own, i -> dealt[i] * size.parcel());
      return own;
    }
    if (constraints.overcommitted() > 0) {
      int each = constraints.overcommitted() / dealt.length;
      int extra = constraints.overcommitted() % dealt.length;
      return IntStream.range(0, dealt.length)
          .map(i -> Math.max(1, each + (i < extra ? 1 : 0)))
          .toArray();
    }
    if (!constraints.tasksFollowCpus()) {
      return dealt;
    }
    if (!size.counted() && !size.limitsTasksPerNode()) {
      return room;
    }
    int total = size.limitsTasksPerNode() ? tasks : tasksAsked;
    int[] laidOut = new int[dealt.length];
    dealRound(laidOut, total, i -> 1);
    for (int i = 0; i < laidOut.length && constraints.packTasks(); i++) {
      laidOut[i] += Math.max(0, Math.min(room[i] - laidOut[i], total - Sockets.total(laidOut)));
    }
    dealRound(laidOut, total, i -> room[i]);
    return laidOut;
  }

  private static Allocation.Share withTasks(Allocation.Share share, int tasks) {
    return new Allocation.Share(
        share.node(),
        tasks,
        share.cpuIds(),
        share.cpus(),
        share.memory(),
        share.gpus(),
        share.counted());
  }

  /** Two chunks' shares of one node, as one. */
  static Allocation.Share merged(Allocation.Share a, Allocation.Share b) {
    Map<String, Long> counted = new HashMap<>(a.counted());
    b.counted().forEach((name, count) -> counted.merge(name, count, Long::sum));
    return new Allocation.Share(
        a.node(),
        a.tasks() + b.tasks(),
        union(a.cpuIds(), b.cpuIds()),
        a.cpus() + b.cpus(),
        a.memory().plus(b.memory()),
        union(a.gpus(), b.gpus()),
        counted);
  }

  private static List<Integer> union(List<Integer> a, List<Integer> b) {
    return Stream.concat(a.stream(), b.stream()).sorted().distinct().toList();
  }
}
