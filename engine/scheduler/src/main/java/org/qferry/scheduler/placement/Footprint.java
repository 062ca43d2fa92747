package org.qferry.scheduler.placement;

import java.util.Arrays;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.PlacementConstraints;

/** Converts between tasks, CPUs, cores and memory, for one part of a job on one node. */
final class Footprint {
  private final PlacementRequest ask;
  private final Machine machine;
  private final PlacementConstraints.Cores wish;
  private final int cpusPerTask;
  private final int threads;
  private final int floor;

  Footprint(PlacementRequest ask, Machine machine) {
    this.ask = ask;
    this.machine = machine;
    wish = ask.constraints().cores();
    cpusPerTask = ask.size().cpusPerTask();
    threads = wish.threadsOn(machine);
    ChunkDemand.MemoryNeed memory = ask.part().memory();
    long carriers =
        memory.mostPerCpu() > 0 ? ceilDiv(memory.fixedOn(machine), memory.mostPerCpu()) : 0;
    floor = (int) Math.max(ask.size().cpusPerNode(), Math.min(carriers, Integer.MAX_VALUE));
  }

  /** How many threads of each core the job can use. */
  int threads() {
    return threads;
  }

  /** The fewest CPUs that the job can take on this node. */
  int floor() {
    return floor;
  }

  /** How many tasks fit in so many cores of each socket. */
  int tasksIn(int[] cores) {
    int all = tasksIn(Sockets.total(cores));
    if (wish.tasksPerSocket() == ChunkSize.UNLIMITED) {
      return all;
    }
    return Math.min(
        all, Arrays.stream(cores).map(n -> Math.min(tasksIn(n), wish.tasksPerSocket())).sum());
  }

  int tasksIn(int cores) {
    if (wish.tasksPerCore() == 1) {
      return cores / (int) ceilDiv(cpusPerTask, threads);
    }
    return (int) Math.min(cores * threads / cpusPerTask, (long) cores * wish.tasksPerCore());
  }

  int cpusFor(int tasks, int gpus) {
    return Math.max(Math.max(tasks * cpusPerTask, floor), gpus * ask.size().cpusPerGpu());
  }

  /** The unit is always a whole core. */
  int coresFor(int tasks, int cpus) {
    long forTasks =
        wish.tasksPerCore() == 1
            ? tasks * ceilDiv(cpusPerTask, threads)
            : ceilDiv(tasks, wish.tasksPerCore());
    long forCpus =
        Math.max(ceilDiv((long) tasks * cpusPerTask, threads), ceilDiv(cpus, spareCpusPerCore()));
    return (int) Math.max(forTasks, forCpus);
  }

  /** How many of the CPUs that a job holds beyond its tasks' go on one core. */
  private int spareCpusPerCore() {
    if (ask.size().cpusPerGpu() == 0) {
      return threads;
    }
    if (ask.knowsTasksPerNode()) {
      return machine.threadsPerCore();
    }
    return ask.site().site().is(Placing.ONE_TASK_PER_CORE)
        ? threads
        : Math.min(threads, wish.tasksPerCore());
  }

  /** What so many tasks cost, with the fewest GPUs that they can have. */
  long memoryFor(int tasks) {
    int gpus = 0;
    for (ChunkDemand.GpuNeed need : ask.part().gpus()) {
      gpus += (int) need.fewestFor(tasks);
    }
    int cpus = cpusFor(tasks, gpus);
    int cores = coresFor(tasks, cpus);
    if (ask.constraints().allCores()) {
      cores = machine.cores();
    } else if (ask.site().unit() == Placing.Unit.SOCKET) {
      cores = (int) ceilDiv(cores, machine.coresPerSocket()) * machine.coresPerSocket();
    }
    return memoryFor(tasks, usableCpus(cpus, cores), gpus);
  }

  long memoryFor(int tasks, int usableCpus, int gpus) {
    ChunkDemand.MemoryNeed need = ask.part().memory();
    return Math.max(
        Math.max(need.fixedOn(machine), times(need.perTask(), tasks)),
        Math.max(times(need.perCpu(), usableCpus), times(need.perGpu(), gpus)));
  }

  /**
   * The CPUs that pay for memory and take tasks: both threads of a core, unless one is left out.
   */
  int usableCpus(int askedCpus, int cores) {
    return chargesWhatWasAsked() ? askedCpus : cores * threads;
  }

  /** The CPUs that the job is shown to hold. */
  int chargedCpus(int askedCpus, int cores) {
    return chargesWhatWasAsked() ? askedCpus : cores * machine.threadsPerCore();
  }

  private boolean chargesWhatWasAsked() {
    Placing.Unit unit = ask.site().unit();
    return !ask.constraints().allCores()
        && unit != Placing.Unit.CORE
        && unit != Placing.Unit.SOCKET;
  }

  private static long times(long bytes, int count) {
    return bytes == 0 ? 0 : new Memory(bytes).times(count).bytes();
  }

  static long ceilDiv(long a, long b) {
    return -Math.floorDiv(-a, b);
  }
}
