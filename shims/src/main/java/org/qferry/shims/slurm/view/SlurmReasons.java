package org.qferry.shims.slurm.view;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.qferry.dialects.slurm.script.SlurmDependencies;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.text.JobFacts;

/** Slurm's words for why a job waits or failed. */
final class SlurmReasons {

  private static final Map<Class<? extends WaitReason>, String> PLAIN =
      Map.of(
          WaitReason.BeforeBeginTime.class,
          "BeginTime",
          WaitReason.BeforeRetry.class,
          "BeginTime",
          WaitReason.OnDependency.class,
          "Dependency",
          WaitReason.DependencyUnmeetable.class,
          "DependencyNeverSatisfied",
          WaitReason.ArrayLimit.class,
          "JobArrayTaskLimit",
          WaitReason.QueueStopped.class,
          "PartitionDown",
          WaitReason.InUse.class,
          "Resources",
          WaitReason.CountedInUse.class,
          "Licenses",
          WaitReason.BehindOthers.class,
          "Priority",
          WaitReason.NeverFits.class,
          "BadConstraints");

  private SlurmReasons() {}

  static String of(Job job) {
    if (job.state() instanceof JobState.Waiting waiting) {
      if (job.holds().isEmpty()) {
        return of(waiting.reason(), job);
      }
      return job.holds().equals(Set.of(Job.Hold.USER)) ? "JobHeldUser" : "JobHeldAdmin";
    }
    Ending ending = job.ending().orElse(null);
    if (ending == null || ending.succeeded()) {
      return "None";
    }
    return switch (ending.cause()) {
      case BY_ITSELF -> "NonZeroExitCode";
      case CANCELLED -> "None";
      case UNMEETABLE_DEPENDENCY -> "Dependency";
      case TIME_LIMIT -> "TimeLimit";
      case MEMORY_LIMIT -> "OutOfMemory";
      case LAUNCH_FAILED, NOT_READY, SETUP_FAILED -> "JobLaunchFailure";
      case LOST -> "NodeDown";
    };
  }

  private static String of(WaitReason reason, Job job) {
    if (reason instanceof WaitReason.OutsideQueueLimit outside) {
      return ofLimit(outside.limit());
    } else if (reason instanceof WaitReason.OverQuota over) {
      return ofQuota(over.quota().measure(), over.party());
    } else if (reason instanceof WaitReason.NodesUnavailable unavailable) {
      List<String> required =
          unavailable.nodes().stream()
              .filter(job.request().list(Hosts.REQUIRED)::contains)
              .toList();
      return required.isEmpty()
          ? "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions"
          : "ReqNodeNotAvail, UnavailableNodes:" + HostLists.compress(required);
    }
    return PLAIN.getOrDefault(reason.getClass(), "None");
  }

  private static String ofLimit(Refusal limit) {
    if (limit instanceof Refusal.QueueTooSmall small
        && small.need() == Refusal.CannotFit.Need.NODES) {
      return "PartitionNodeLimit";
    }
    return switch (limit instanceof Refusal.OutsideBounds bound ? bound.measure() : "") {
      case "nodes" -> "PartitionNodeLimit";
      case "walltime" -> "PartitionTimeLimit";
      case "memory_per_node", "memory_per_cpu" -> "MaxMemPerLimit";
      default -> "PartitionConfig";
    };
  }

  /**
   * By where a converted site keeps the limit: a queue's in its QOS, and the rest in associations.
   */
  private static String ofQuota(Quota.Measure measure, Scope party) {
    boolean ofQos =
        party.name(Scope.Dimension.QUEUE).or(() -> party.name(Scope.Dimension.QOS)).isPresent();
    boolean ofUser = party.name(Scope.Dimension.USER).isPresent();
    String counted =
        switch (measure) {
          case JOBS, ELIGIBLE_JOBS, UNFINISHED_JOBS, WAITING_JOBS -> "Jobs";
          case CPUS, CPU_EQUIVALENTS -> "Cpu";
          case NODES -> "Node";
          case MEGABYTES -> "Mem";
          case CPU_SECONDS -> "CPURunMinutes";
          case WALLTIME_SECONDS -> "Wall";
        };
    if (ofQos && ofUser && Set.of("Jobs", "Cpu", "Node").contains(counted)) {
      return "QOSMax" + counted + "PerUserLimit";
    } else if (!ofQos && ofUser && counted.equals("Jobs")) {
      return "AssocMaxJobsLimit";
    }
    return (ofQos ? "QOSGrp" : "AssocGrp") + counted + "Limit";
  }

  /** What is left of a job's dependency. */
  static String dependency(Job job) {
    WaitReason reason = JobFacts.waitReason(job).orElse(null);
    if (reason instanceof WaitReason.DependencyUnmeetable unmeetable) {
      return marked(unmeetable.failed(), "(failed)");
    } else if (reason instanceof WaitReason.OnDependency waiting) {
      return marked(waiting.unmet(), "(unfulfilled)");
    }
    return job.request()
        .get(Timing.DEPENDENCY)
        .filter(whole -> reason instanceof WaitReason.Held)
        .map(whole -> marked(whole, "(unfulfilled)"))
        .orElse("(null)");
  }

  private static String marked(Dependency dependency, String mark) {
    if (dependency instanceof Dependency.All all) {
      return all.operands().stream().map(part -> marked(part, mark)).collect(joining(","));
    } else if (dependency instanceof Dependency.Any any) {
      return any.operands().stream().map(part -> marked(part, mark)).collect(joining("?"));
    }
    // Another dialect's condition may have no spelling here.
    return SlurmDependencies.print(dependency).orElse("other") + mark;
  }
}
