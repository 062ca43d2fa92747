package org.qferry.model.job;

import java.time.Instant;
import java.util.List;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;

/** Why a job has not started. The code that decided makes it; each dialect words it. */
public sealed interface WaitReason {
  /** Not looked at yet. */
  record Undecided() implements WaitReason {}

  record Held() implements WaitReason {}

  record BeforeBeginTime(Instant begin) implements WaitReason {}

  /**
   * @param unmet the part of its dependency that does not hold yet
   */
  record OnDependency(Dependency unmet) implements WaitReason {}

  /**
   * @param failed the part of its dependency that can no longer hold
   */
  record DependencyUnmeetable(Dependency failed) implements WaitReason {}

  record ArrayLimit(int atOnce) implements WaitReason {}

  record JobGroupLimit(String group) implements WaitReason {}

  record QueueStopped(String queue) implements WaitReason {}

  /** The queue took it, but will not run it unless a limit changes. */
  record OutsideQueueLimit(String queue, Refusal limit) implements WaitReason {}

  /** It would fit, if other jobs were not holding something. */
  record InUse(Shortage shortage) implements WaitReason {}

  /** A licence or other counted resource is used up. */
  record CountedInUse(String resource) implements WaitReason {}

  /**
   * Starting it would pass a quota.
   *
   * @param party the quota's scope, with names in place of "each"
   * @param adds if this alone is more than the limit, it waits until the quota changes
   */
  record OverQuota(Quota quota, Scope party, long used, long adds) implements WaitReason {}

  /** What it runs before its script has failed, and it is to be tried again. */
  record BeforeRetry(Instant retry) implements WaitReason {}

  /** A job ahead of it is waiting for the same nodes. */
  record BehindOthers() implements WaitReason {}

  /** It needs nodes that are down, drained or reserved. */
  record NodesUnavailable(List<String> nodes) implements WaitReason {}

  /** It was accepted, but no set of the site's nodes can hold it. */
  record NeverFits(Refusal why) implements WaitReason {}

  /** One of Slurm's that has no equal here, such as {@code QOSMaxJobsPerUserLimit}. */
  record GivenBySlurm(String reason) implements WaitReason {}

  /** What is in short supply. */
  enum Shortage {
    CPUS,
    MEMORY,
    GPUS,
    IDLE_NODES,
    NODES_HELD_EXCLUSIVELY
  }
}
