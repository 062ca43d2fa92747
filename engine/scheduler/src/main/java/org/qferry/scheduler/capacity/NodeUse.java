package org.qferry.scheduler.capacity;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.job.Allocation;

/** What is held of one node. It is immutable, so a plan for the future can share it. */
public final class NodeUse {
  private static final Holding[] NOBODY = {};
  private static final BitSet NO_GPUS = new BitSet();

  private final Machine machine;
  private final Holding[] holdings;
  private final int[] jobsOnCore;
  private final int[] idleInSocket;
  private final BitSet gpusInUse;
  private final int idleCpus;
  private final long memoryInUse;

  /** How many of its jobs hold their own cores and ask nothing more. */
  private final int plainJobs;

  /** One job's part of the node. */
  public record Holding(Tenant tenant, Allocation.Share share) {}

  /** With nothing running. */
  NodeUse(Machine machine) {
    this.machine = machine;
    holdings = NOBODY;
    jobsOnCore = new int[machine.cores()];
    idleInSocket = new int[machine.sockets()];
    Arrays.fill(idleInSocket, machine.coresPerSocket());
    gpusInUse = NO_GPUS;
    idleCpus = machine.cpus();
    memoryInUse = 0;
    plainJobs = 0;
  }

  /**
   * @param change 1 if the holding comes, and -1 if it goes
   */
  private NodeUse(NodeUse before, Holding[] holdings, Holding changed, int change) {
    machine = before.machine;
    this.holdings = holdings;
    jobsOnCore = before.jobsOnCore.clone();
    idleInSocket = before.idleInSocket.clone();
    idleCpus =
        before.idleCpus
            - change * holdCores(changed.share().cpuIds(), change) * machine.threadsPerCore();
    gpusInUse = changed.share().gpus().isEmpty() ? before.gpusInUse : gpusOf(holdings);
    memoryInUse = before.memoryInUse + change * changed.share().memory().bytes();
    plainJobs =
        before.plainJobs + (changed.tenant().claim() == Tenant.Claim.OWN_CORES ? change : 0);
  }

  /** Returns how many cores ceased or came to be idle. */
  private int holdCores(List<Integer> cpuIds, int change) {
    int idsPerCore = machine.idsPerCore();
    int coresPerSocket = machine.coresPerSocket();
    int turned = 0;
    int previous = -1;
    for (int i = 0; i < cpuIds.size(); i++) {
      int core = idsPerCore == 1 ? cpuIds.get(i) : cpuIds.get(i) / idsPerCore;
      // The node may have shrunk since the job started.
      if (core != previous && core < jobsOnCore.length) {
        jobsOnCore[core] += change;
        if (jobsOnCore[core] == Math.max(change, 0)) {
          idleInSocket[core < coresPerSocket ? 0 : core / coresPerSocket] -= change;
          turned++;
        }
      }
      previous = core;
    }
    return turned;
  }

  private static BitSet gpusOf(Holding[] holdings) {
    BitSet gpus = new BitSet();
    for (Holding holding : holdings) {
      holding.share().gpus().forEach(gpus::set);
    }
    return gpus;
  }

  public NodeUse with(Tenant tenant, Allocation.Share share) {
    Holding[] more = Arrays.copyOf(holdings, holdings.length + 1);
    more[holdings.length] = new Holding(tenant, share);
    return new NodeUse(this, more, more[holdings.length], 1);
  }

  /** The share is the very one that was taken. */
  @SuppressWarnings("ReferenceEquality") // two jobs that share cores can have equal shares
  NodeUse without(Allocation.Share share) {
    int at = 0;
    while (holdings[at].share() != share) {
      at++;
    }
    Holding[] fewer = Arrays.copyOf(holdings, holdings.length - 1);
    System.arraycopy(holdings, at + 1, fewer, at, fewer.length - at);
    return new NodeUse(this, fewer, holdings[at], -1);
  }

  public Machine machine() {
    return machine;
  }

  public List<Holding> holdings() {
    return Collections.unmodifiableList(Arrays.asList(holdings));
  }

  public boolean isIdle() {
    return holdings.length == 0;
  }

  /** Whether every job on it holds its own cores and asks nothing more. */
  public boolean hasOnlyPlainJobs() {
    return plainJobs == holdings.length;
  }

  public int jobsOn(int core) {
    return jobsOnCore[core];
  }

  public int idleCpus() {
    return idleCpus;
  }

  /** For each socket, how many cores have at most so many jobs on them. */
  public int[] coresWithAtMost(int jobs) {
    return jobs == 0 ? idleInSocket.clone() : countCores(jobs);
  }

  private int[] countCores(int mostJobs) {
    int[] cores = new int[machine.sockets()];
    for (int core = 0; core < jobsOnCore.length; core++) {
      if (jobsOnCore[core] <= mostJobs) {
        cores[core / machine.coresPerSocket()]++;
      }
    }
    return cores;
  }

  public long freeMemory() {
    return Math.max(0, machine.memory() - memoryInUse);
  }

  public boolean isFree(Machine.Gpu gpu) {
    return !gpusInUse.get(gpu.index());
  }

  public long free(String resource) {
    long held =
        Stream.of(holdings).mapToLong(h -> h.share().counted().getOrDefault(resource, 0L)).sum();
    return Math.max(0, machine.counted(resource) - held);
  }

  public int cpusHeldBy(String queue) {
    return Stream.of(holdings)
        .filter(holding -> holding.tenant().queue().equals(queue))
        .mapToInt(holding -> holding.share().cpus())
        .sum();
  }
}
