package org.qferry.shims.lsf.view;

import java.util.Map;
import java.util.Set;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Launch;
import org.qferry.model.site.policy.Scope;

/** Openlava's words for why a job waits. */
final class PendingReasons {
  private static final String UNSATISFIED = "Job's resource requirements not satisfied";
  private static final String NO_SLOT = "Job slot limit reached";

  private static final Map<Class<? extends WaitReason>, String> FIXED =
      Map.ofEntries(
          Map.entry(WaitReason.Undecided.class, "New job is waiting for scheduling"),
          Map.entry(WaitReason.BeforeBeginTime.class, "The job has a specified start time"),
          Map.entry(WaitReason.OnDependency.class, "Job dependency condition not satisfied"),
          Map.entry(
              WaitReason.DependencyUnmeetable.class,
              "Dependency condition invalid or never satisfied"),
          Map.entry(
              WaitReason.ArrayLimit.class, "The job array has reached its running element limit"),
          Map.entry(WaitReason.JobGroupLimit.class, "The job group limit has been reached"),
          Map.entry(WaitReason.QueueStopped.class, "The queue is inactivated by the administrator"),
          Map.entry(WaitReason.NodesUnavailable.class, "Closed by LSF administrator"),
          Map.entry(WaitReason.OutsideQueueLimit.class, UNSATISFIED),
          Map.entry(WaitReason.BehindOthers.class, NO_SLOT));

  private PendingReasons() {}

  static String words(WaitReason reason, Job job) {
    if (job.runsOnOldSystem()) {
      return "The job still runs on the old cluster";
    } else if (!job.holds().isEmpty()) {
      return job.holds().equals(Set.of(Job.Hold.USER))
          ? "The job was suspended by the user while pending"
          : "The job was suspended by LSF admin or root while pending";
    } else if (reason instanceof WaitReason.CountedInUse counted) {
      return reserving(counted.resource());
    } else if (reason instanceof WaitReason.OverQuota over) {
      return overQuota(over);
    } else if (reason instanceof WaitReason.BeforeRetry) {
      return (job.request().has(Launch.BEFORE_COMMAND) ? "The job's" : "The queue's")
          + " pre-exec command exited with non-zero status";
    } else if (reason instanceof WaitReason.GivenBySlurm given) {
      return "Slurm keeps the job waiting: " + given.reason();
    } else if (reason instanceof WaitReason.NeverFits never) {
      return neverFits(never.why());
    } else if (reason instanceof WaitReason.InUse inUse) {
      return switch (inUse.shortage()) {
        case CPUS -> NO_SLOT;
        case MEMORY -> reserving("mem");
        case GPUS -> reserving("gpu");
        case IDLE_NODES -> "Job's requirement for exclusive execution not satisfied";
        case NODES_HELD_EXCLUSIVELY -> "Running an exclusive job";
      };
    }
    return FIXED.getOrDefault(reason.getClass(), "System is unable to schedule the job");
  }

  /** Openlava tells a limit that is reached from one that leaves too little for a parallel job. */
  private static String overQuota(WaitReason.OverQuota over) {
    Scope party = over.party();
    boolean reached = over.used() >= over.quota().limit();
    if (party.isBy(Scope.Dimension.QUEUE)) {
      return reached
          ? "The queue has reached its job slot limit"
          : "The queue has not enough job slots for the parallel job";
    } else if (party.isBy(Scope.Dimension.QUEUE, Scope.Dimension.USER)) {
      return reached
          ? "User has reached the per-user job slot limit of the queue"
          : "Not enough per-user job slots of the queue for the parallel job";
    } else if (party.isBy(Scope.Dimension.USER)) {
      return reached
          ? "The user has reached his/her job slot limit"
          : "The user has not enough job slots for the parallel job";
    } else if (party.isBy(Scope.Dimension.GROUP)) {
      return reached
          ? "One of the user's groups has reached its job slot limit"
          : "One of user's groups has not enough job slots for the parallel job";
    } else if (party.isBy(Scope.Dimension.HOST, Scope.Dimension.USER)) {
      return "Host's per-user job slot limit reached";
    }
    return "Resource limit defined on " + party + " has been reached";
  }

  private static String neverFits(Refusal why) {
    if (!(why instanceof Refusal.CannotFit unfit)) {
      return UNSATISFIED;
    }
    return switch (unfit.need()) {
      case CPUS_PER_NODE, NODES -> "Not enough hosts to meet the job's spanning requirement";
      case MEMORY, USABLE_MEMORY -> reserving("mem");
      default -> UNSATISFIED;
    };
  }

  private static String reserving(String resource) {
    return "Job's requirements for reserving resource (" + resource + ") not satisfied";
  }
}
