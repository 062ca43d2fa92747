package org.qferry.engine.placement;

import java.util.function.ToIntFunction;
import org.qferry.engine.capacity.NodeUse;

/**
 * The most CPUs that a site's quotas leave to a job.
 *
 * @param cpus in all, which cuts a range of tasks short
 */
public record Allowance(long cpus, ToIntFunction<NodeUse> cpusOn) {
  public static final Allowance UNLIMITED =
      new Allowance(Long.MAX_VALUE, node -> Integer.MAX_VALUE);
}
