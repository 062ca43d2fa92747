package org.qferry.engine.capacity;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.JobId;

/** What is held of one node. It is immutable, so a plan for the future can share it. */
public final class NodeUse {
  private final Machine machine;
  private final List<Holding> holdings;
  private final int[] jobsOnCore;
  private final int[] idleInSocket;
  private final BitSet gpusInUse = new BitSet();
  private final Set<Tenant.Claim> claims = EnumSet.noneOf(Tenant.Claim.class);
  private final int idleCores;
  private final long memoryInUse;

  /** One job's part of the node. */
  public record Holding(Tenant tenant, Allocation.Share share) {}

  NodeUse(Machine machine, List<Holding> holdings) {
    this.machine = machine;
    this.holdings = holdings;
    jobsOnCore = new int[machine.cores()];
    long memory = 0;
    for (Holding holding : holdings) {
      holdCores(holding.share().cpuIds());
      holding.share().gpus().forEach(gpusInUse::set);
      claims.add(holding.tenant().claim());
      memory += holding.share().memory().bytes();
    }
    memoryInUse = memory;
    idleInSocket = countCores(0);
    int idle = 0;
    for (int cores : idleInSocket) {
      idle += cores;
    }
    idleCores = idle;
  }

  private void holdCores(List<Integer> cpuIds) {
    int previous = -1;
    for (int id : cpuIds) {
      int core = id / machine.idsPerCore();
      // The node may have shrunk since the job started.
      if (core != previous && core < jobsOnCore.length) {
        jobsOnCore[core]++;
      }
      previous = core;
    }
  }

  public NodeUse with(Tenant tenant, Allocation.Share share) {
    List<Holding> more = new ArrayList<>(holdings);
    more.add(new Holding(tenant, share));
    return new NodeUse(machine, more);
  }

  NodeUse without(JobId job) {
    List<Holding> fewer = new ArrayList<>(holdings);
    fewer.removeIf(holding -> holding.tenant().job().equals(job));
    return new NodeUse(machine, fewer);
  }

  public Machine machine() {
    return machine;
  }

  public List<Holding> holdings() {
    return Collections.unmodifiableList(holdings);
  }

  public boolean isIdle() {
    return holdings.isEmpty();
  }

  /** Whether every job on it is there on these terms. */
  public boolean hasOnly(Tenant.Claim claim) {
    return claims.size() == 1 && claims.contains(claim);
  }

  public int jobsOn(int core) {
    return jobsOnCore[core];
  }

  public int idleCpus() {
    return idleCores * machine.threadsPerCore();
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
        holdings.stream().mapToLong(h -> h.share().counted().getOrDefault(resource, 0L)).sum();
    return Math.max(0, machine.counted(resource) - held);
  }

  public int cpusHeldBy(String queue) {
    return holdings.stream()
        .filter(holding -> holding.tenant().queue().equals(queue))
        .mapToInt(holding -> holding.share().cpus())
        .sum();
  }
}
