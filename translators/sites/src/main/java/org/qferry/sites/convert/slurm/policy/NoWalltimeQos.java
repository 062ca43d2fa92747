package org.qferry.sites.convert.slurm.policy;

import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.sites.convert.slurm.terms.QueueTerms;

/**
 * Torque holds only a walltime that is given against a queue's greatest, while Slurm gives a job
 * with none its partition's MaxTime. This QOS lifts that, and job_submit.lua says who may have it.
 */
public final class NoWalltimeQos {
  /** The key of a partition's entry in job_submit.lua's table. */
  public static final String TABLE_KEY = "walltime_optional";

  /** With DenyOnLimit, a job that another limit would keep waiting is sent again without it. */
  public static final String FLAGS = "Flags=DenyOnLimit,PartitionTimeLimit";

  private final Site site;
  private final boolean canReplacePlainQos;

  NoWalltimeQos(Site site, AccountLimits limits, AccountTree tree) {
    this.site = site;
    this.canReplacePlainQos =
        limits.all().keySet().stream()
                .noneMatch(
                    holder ->
                        holder.kind() == Holder.Kind.QOS
                            && (holder.isEvery() || holder.name().equals(tree.plainQos())))
            && site.list(Policy.PREEMPTIONS).stream()
                .noneMatch(preemption -> preemption.preemptor().isBy(Scope.Dimension.QOS))
            && Stream.concat(
                    site.list(Policy.JOB_LIMITS).stream(), site.list(Policy.QUOTAS).stream())
                .map(Quota::measure)
                .noneMatch(
                    Set.of(Quota.Measure.WALLTIME_SECONDS, Quota.Measure.CPU_SECONDS)::contains);
  }

  public boolean isOfferedIn(Queue queue) {
    return canReplacePlainQos
        && !queue.routes()
        && QueueTerms.maximum(site, queue).has(Bounds.WALLTIME)
        && !QueueTerms.defaults(site, queue).has(Limits.WALLTIME);
  }

  boolean isOffered() {
    return site.queues().stream().anyMatch(this::isOfferedIn);
  }
}
