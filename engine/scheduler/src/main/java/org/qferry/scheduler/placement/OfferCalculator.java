package org.qferry.scheduler.placement;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Per;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.NodeUse;
import org.qferry.scheduler.capacity.Tenant;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.PlacementConstraints;

/** Works out what a node offers: its free cores, cut down by one rule after another. */
final class OfferCalculator {
  private static final int[] NO_GPUS = {};
  private static final BitSet ANYWHERE = new BitSet();

  private final PlacementRequest ask;
  private final ChunkDemand part;
  private final ChunkSize size;
  private final PlacementConstraints constraints;
  private final NodeUse node;
  private final Machine machine;

  private final int[] cores;
  private final Footprint footprint;
  private int[] gpus = NO_GPUS;
  private BitSet home = ANYWHERE;
  private int tasks;
  private Fit.Lack limit = Fit.Lack.CPUS;

  private OfferCalculator(PlacementRequest ask, NodeUse node) {
    this.ask = ask;
    this.node = node;
    part = ask.part();
    size = part.size();
    constraints = ask.constraints();
    machine = node.machine();
    cores = node.coresWithAtMost(ask.crowding());
    footprint = new Footprint(ask, machine);
  }

  static Fit of(PlacementRequest ask, NodeUse node) {
    Fit.Shortfall barred = access(ask, node);
    return barred != null ? barred : new OfferCalculator(ask, node).fit();
  }

  private static Fit.@Nullable Shortfall access(PlacementRequest ask, NodeUse node) {
    if (node.isIdle()) {
      return null;
    }
    Tenant.Claim claim = ask.constraints().claim();
    if (claim == Tenant.Claim.OWN_CORES && node.hasOnlyPlainJobs()) {
      return null;
    }
    int jobs = node.holdings().size();
    if (claim == Tenant.Claim.WHOLE_NODES) {
      return new Fit.Shortfall(Fit.Lack.IDLENESS, 0, jobs);
    }
    return node.holdings().stream().anyMatch(holding -> clashes(ask, holding.tenant()))
        ? new Fit.Shortfall(Fit.Lack.ACCESS, 0, jobs)
        : null;
  }

  /** Jobs that share cores and jobs that do not keep apart, unless one queue is home to both. */
  private static boolean clashes(PlacementRequest ask, Tenant other) {
    Tenant.Claim claim = ask.constraints().claim();
    boolean oneUser =
        claim == Tenant.Claim.NODES_FOR_USER || other.claim() == Tenant.Claim.NODES_FOR_USER;
    if (other.claim() == Tenant.Claim.WHOLE_NODES
        || (oneUser && !other.user().equals(ask.user()))) {
      return true;
    }
    return claim == Tenant.Claim.SHARED_CORES
        ? other.claim() != Tenant.Claim.SHARED_CORES
        : other.claim() == Tenant.Claim.SHARED_CORES
            && !other.queue().equals(ask.demand().pool().name());
  }

  private Fit fit() {
    if (constraints.allCores() && Sockets.total(cores) < machine.cores()) {
      return new Fit.Shortfall(Fit.Lack.IDLENESS, 0, node.holdings().size());
    }
    dropPartlyUsedSockets();
    keepWithinLimits();
    Fit.Shortfall shortfall = countTasks(Fit.Lack.CPUS);
    shortfall = shortfall != null ? shortfall : requireSocketShape();
    shortfall = shortfall != null ? shortfall : limitByGpus();
    shortfall = shortfall != null ? shortfall : limitByMemory();
    shortfall = shortfall != null ? shortfall : limitByCounted();
    return shortfall != null ? shortfall : offer();
  }

  private void dropPartlyUsedSockets() {
    if (ask.site().unit() == Placing.Unit.SOCKET) {
      Sockets.dropThoseBelow(cores, machine.coresPerSocket());
    }
  }

  private void keepWithinLimits() {
    int allowed = ask.allowance().cpusOn().applyAsInt(node);
    if (constraints.queueCpusPerNode() != ChunkSize.UNLIMITED) {
      allowed =
          Math.min(
              allowed,
              constraints.queueCpusPerNode() - node.cpusHeldBy(ask.demand().pool().name()));
    }
    if (allowed < machine.cpus()) {
      Sockets.keepLast(cores, Math.max(0, allowed) / machine.threadsPerCore());
    }
  }

  /** The S and C of {@code -B S:C:T} size nothing: S sockets must each have C cores free. */
  private Fit.@Nullable Shortfall requireSocketShape() {
    PlacementConstraints.Cores wish = constraints.cores();
    if (wish.sockets() <= 1 && wish.coresPerSocket() <= 1) {
      return null;
    }
    Sockets.dropThoseBelow(cores, wish.coresPerSocket());
    int sockets = Sockets.inUse(cores).cardinality();
    return sockets < Math.max(1, wish.sockets())
        ? new Fit.Shortfall(Fit.Lack.SOCKETS, Math.max(1, wish.sockets()), sockets)
        : countTasks(Fit.Lack.CPUS);
  }

  private Fit.@Nullable Shortfall countTasks(Fit.Lack lack) {
    tasks = footprint.tasksIn(cores);
    if (usableCpus() < footprint.floor()) {
      return new Fit.Shortfall(lack, footprint.floor(), usableCpus());
    }
    return tasks < size.tasksPerNode().min()
        ? new Fit.Shortfall(lack, footprint.floor(), (long) tasks * size.cpusPerTask())
        : null;
  }

  private void limitTasks(long most, Fit.Lack by) {
    if (most < tasks) {
      tasks = (int) most;
      limit = by;
    }
  }

  private int usableCpus() {
    return Sockets.total(cores) * footprint.threads();
  }

  private Fit.@Nullable Shortfall limitByGpus() {
    if (part.gpus().isEmpty()) {
      return null;
    }
    gpus = new int[part.gpus().size()];
    home = new BitSet();
    for (int kind = 0; kind < gpus.length; kind++) {
      ChunkDemand.GpuNeed need = part.gpus().get(kind);
      List<Machine.Gpu> free = Gpus.reachable(ask, node, need, cores);
      long fewest = need.fewestFor(size.tasksPerNode().min());
      if (free.size() < fewest) {
        return new Fit.Shortfall(Fit.Lack.GPUS, fewest, free.size());
      }
      if (need.perTask() > 0) {
        limitTasks(free.size() / need.perTask(), Fit.Lack.GPUS);
      }
      int mostTasks =
          Math.min(
              Math.min(tasks, size.tasksPerNode().max()),
              size.counted() ? size.tasks().max() : tasks);
      int most =
          need.perNode() > 0 ? need.perNode() : Math.max(need.perJob(), need.perTask() * mostTasks);
      gpus[kind] = Math.min(Math.min(most, free.size()), affordableGpus());
      home.or(Gpus.home(free, need, gpus[kind], cores, constraints));
    }
    if (!ask.bound() || constraints.allCores()) {
      return null;
    }
    int byGpus = tasks;
    Sockets.keepOnly(cores, home);
    Fit.Shortfall shortfall = countTasks(Fit.Lack.BOUND_CPUS);
    tasks = Math.min(tasks, byGpus);
    return shortfall;
  }

  /**
   * A GPU job is offered no more cores than its tasks can use. Those away from its GPUs go first,
   * and then the sockets are levelled. Returns the CPUs that are left.
   */
  private int trimToTasks() {
    int most =
        ask.knowsTasksPerNode() && !size.limitsTasksPerNode()
            ? Math.min(tasks, size.tasks().max())
            : tasks;
    int wanted = footprint.coresFor(most, footprint.cpusFor(most, Sockets.total(gpus)));
    Sockets.favour(cores, home, wanted);
    Sockets.level(cores, wanted);
    return ask.knowsTasksPerNode() ? footprint.cpusFor(most, Sockets.total(gpus)) : usableCpus();
  }

  /** Each GPU may bring CPUs and memory with it. */
  private int affordableGpus() {
    long most = size.cpusPerGpu() > 0 ? usableCpus() / size.cpusPerGpu() : ChunkSize.UNLIMITED;
    if (part.memory().perGpu() > 0 && ask.site().consumesMemoryOf(machine)) {
      most = Math.min(most, node.freeMemory() / part.memory().perGpu());
    }
    return (int) most;
  }

  private Fit.@Nullable Shortfall limitByMemory() {
    if (!ask.site().consumesMemoryOf(machine)) {
      return null;
    }
    long free = node.freeMemory();
    int fewest = size.tasksPerNode().min();
    long least = footprint.memoryFor(fewest);
    if (least > free) {
      return new Fit.Shortfall(Fit.Lack.MEMORY, least, free);
    }
    while (tasks > fewest && footprint.memoryFor(tasks) > free) {
      limitTasks(tasks - 1L, Fit.Lack.MEMORY);
    }
    return null;
  }

  private Fit.@Nullable Shortfall limitByCounted() {
    for (CountedResource resource : part.counted()) {
      long free = node.free(resource.name());
      int times = resource.per() == Per.TASK ? size.tasksPerNode().min() : 1;
      if (free / times < resource.count()) {
        return new Fit.Shortfall(Fit.Lack.COUNTED, resource.count() * times, free);
      }
      if (resource.per() == Per.TASK) {
        limitTasks(free / resource.count(), Fit.Lack.COUNTED);
      }
    }
    return null;
  }

  /** CPUs that are too few for one more task still count, unless something else set the limit. */
  private Offer offer() {
    int cpusPerTask = size.cpusPerTask();
    boolean perCpuMemory = part.memory().perCpu() > 0 && ask.site().consumesMemoryOf(machine);
    boolean countsLeftovers =
        cpusPerTask > 1 && !size.packable() && !perCpuMemory && tasks == usableCpus() / cpusPerTask;
    int cpus = countsLeftovers ? usableCpus() : Math.max(tasks * cpusPerTask, footprint.floor());
    tasks = Math.min(tasks, size.tasksPerNode().max());
    if (constraints.gpuAware() && !home.isEmpty() && !constraints.allCores()) {
      cpus = Math.min(cpus, trimToTasks());
    }
    return new Offer(node, ask.crowding(), cores, tasks, cpus, footprint.floor(), gpus, limit);
  }
}
