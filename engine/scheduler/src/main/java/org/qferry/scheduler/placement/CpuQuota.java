package org.qferry.scheduler.placement;

import java.util.function.ToIntFunction;
import org.qferry.scheduler.capacity.NodeUse;

/**
 * The most CPUs that a site's quotas leave to a job.
 *
 * @param cpus in all, which cuts a range of tasks short
 */
public record CpuQuota(long cpus, ToIntFunction<NodeUse> cpusOn) {
  public static final CpuQuota UNLIMITED = new CpuQuota(Long.MAX_VALUE, node -> Integer.MAX_VALUE);
}
