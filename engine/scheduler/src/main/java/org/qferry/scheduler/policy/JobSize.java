package org.qferry.scheduler.policy;

import java.time.Duration;
import org.qferry.model.job.Allocation;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.policy.Quota;
import org.qferry.scheduler.capacity.SiteIndex;

/** How large a job is, in the measures of quotas, priorities and past use. */
public record JobSize(long cpus, long nodes, long megabytes, long seconds) {
  /** What a job with no time limit counts for. */
  private static final Duration ASSUMED = Duration.ofDays(100);

  /** The least that it can be given. */
  public static JobSize asked(JobRequest job) {
    long cpus = 0;
    long nodes = 0;
    for (Chunk chunk : job.chunks()) {
      cpus += chunk.fewestCpus();
      nodes += chunk.is(Chunk.PACKABLE) ? 1 : chunk.fewestNodes();
    }
    MemoryRequest memory = job.get(Resources.MEMORY).orElse(null);
    long times =
        memory instanceof MemoryRequest.PerCpu
            ? cpus
            : memory instanceof MemoryRequest.PerNode ? nodes : 1;
    Memory inAll =
        job.get(Resources.MEMORY).flatMap(MemoryRequest::size).orElse(Memory.ZERO).times(times);
    Memory byProcess = job.get(Resources.MEMORY_PER_PROCESS).orElse(Memory.ZERO).times(cpus);
    return new JobSize(
        cpus,
        nodes,
        Math.max(inAll.megabytes(), byProcess.megabytes()),
        job.get(Limits.WALLTIME).orElse(ASSUMED).toSeconds());
  }

  /** What it was given. A job that counts its own slots is not charged for a whole node's. */
  public static JobSize held(JobRequest job, Allocation allocation) {
    JobSize asked = asked(job);
    long cpus =
        job.is(Layout.TASKS_FOLLOW_CPUS)
            ? allocation.cpus()
            : Math.max(asked.cpus, allocation.tasks());
    long megabytes = 0;
    for (Allocation.Share share : allocation.nodes()) {
      megabytes += share.memory().megabytes();
    }
    return new JobSize(
        cpus, allocation.nodes().size(), Math.max(asked.megabytes, megabytes), asked.seconds);
  }

  boolean hasTimeLimit() {
    return seconds != ASSUMED.toSeconds();
  }

  /** 0 in the measures that do not count running jobs. */
  long in(Quota.Measure measure, SiteIndex site) {
    return switch (measure) {
      case JOBS -> 1;
      case CPUS -> cpus;
      case NODES -> nodes;
      case MEGABYTES -> megabytes;
      case CPU_SECONDS -> (long) Math.min((double) cpus * seconds, Long.MAX_VALUE >> 24);
      case WALLTIME_SECONDS -> seconds;
      case CPU_EQUIVALENTS -> (long) Math.ceil(cpuEquivalents(site));
      case ELIGIBLE_JOBS, UNFINISHED_JOBS, WAITING_JOBS -> 0;
    };
  }

  /** Its largest fraction of the site's CPUs or memory, as a number of CPUs. */
  double cpuEquivalents(SiteIndex site) {
    return site.megabytes() == 0
        ? cpus
        : Math.max((double) cpus, (double) megabytes * site.cpus() / site.megabytes());
  }
}
