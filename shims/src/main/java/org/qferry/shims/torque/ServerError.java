package org.qferry.shims.torque;

import java.util.Map;
import org.qferry.model.job.Refusal;

/** What pbs_server would answer. A command exits with the error's number, modulo 256. */
record ServerError(int status, String text) {
  static final int UNKNOWN_JOB = 153;
  static final int UNAUTHORIZED = 159;
  static final int UNKNOWN_QUEUE = 172;

  static final String NO_ROUTE =
      "Job rejected by all possible destinations (check syntax, queue resources, ...)";

  private static final int SYSTEM_ERROR = 164;
  private static final int OVER_A_LIMIT = 190;

  /** How Torque's resources are called, by the id of the bound that they set. */
  private static final Map<String, String> RESOURCES =
      Map.of(
          "nodes",
          "nodect",
          "cpus",
          "procct",
          "memory",
          "mem",
          "memory_per_process",
          "pmem",
          "virtual_memory",
          "vmem",
          "virtual_memory_per_process",
          "pvmem",
          "cpu_time",
          "cput",
          "cpu_time_per_process",
          "pcput",
          "file_size",
          "file");

  /**
   * @param user as {@code name@host}
   */
  static ServerError of(Refusal refusal, String user) {
    if (refusal instanceof Refusal.UnknownQueue) {
      return new ServerError(UNKNOWN_QUEUE, "Unknown queue MSG=requested queue not found");
    } else if (refusal instanceof Refusal.NoDefaultQueue) {
      return new ServerError(191, "No default queue specified MSG=requested queue not found");
    } else if (refusal instanceof Refusal.QueueClosed closed) {
      return new ServerError(
          175,
          "Queue is not enabled MSG=queue is disabled: user %s, queue %s"
              .formatted(user, closed.queue()));
    } else if (refusal instanceof Refusal.QueueForbidden forbidden) {
      return new ServerError(
          UNAUTHORIZED,
          "Unauthorized Request  MSG=user ACL rejected the submitting user: user %s, queue %s"
              .formatted(user, forbidden.queue()));
    } else if (refusal instanceof Refusal.OutsideBounds bound) {
      return new ServerError(
          OVER_A_LIMIT,
          "Job exceeds queue resource limits MSG=%s %s requirement"
              .formatted(
                  bound.tooLarge() ? "cannot satisfy queue max" : "Cannot satisfy queue min",
                  RESOURCES.getOrDefault(bound.measure(), bound.measure())));
    } else if (refusal instanceof Refusal.NoRoute) {
      return new ServerError(193, NO_ROUTE);
    } else if (refusal instanceof Refusal.TooManyJobs full) {
      return full.perUser()
          ? new ServerError(
              228,
              "Maximum number of jobs already in queue for user MSG=total number of current user's jobs exceeds the queue limit: user %s, queue %s"
                  .formatted(user, full.queue()))
          : new ServerError(
              200,
              "Maximum number of jobs already in queue MSG=total number of jobs in queue exceeds the queue limit: user %s, queue %s"
                  .formatted(user, full.queue()));
    } else if (refusal instanceof Refusal.CannotFit
        || refusal instanceof Refusal.QueueTooSmall
        || refusal instanceof Refusal.UnknownName
        || refusal instanceof Refusal.HostOutsideQueue) {
      return new ServerError(
          OVER_A_LIMIT,
          "Job exceeds queue resource limits MSG=cannot locate feasible nodes (nodes file is empty, all systems are busy, or no nodes have the requested feature)");
    } else if (refusal instanceof Refusal.ArrayTooLarge) {
      return new ServerError(235, "Bad Job Array Request MSG=" + refusal.describe());
    } else if (refusal instanceof Refusal.UnknownDependency) {
      return new ServerError(208, "Invalid Job Dependency");
    }
    return ofChange(refusal);
  }

  static ServerError ofChange(Refusal refusal) {
    if (refusal instanceof Refusal.UnknownJob) {
      return new ServerError(UNKNOWN_JOB, "Unknown Job Id Error");
    } else if (refusal instanceof Refusal.NotPermitted) {
      return new ServerError(UNAUTHORIZED, "Unauthorized Request  MSG=operation not permitted");
    } else if (refusal instanceof Refusal.AlreadyFinished) {
      return new ServerError(
          170, "Request invalid for state of job MSG=invalid state for job - COMPLETE");
    } else if (refusal instanceof Refusal.AlreadyStarted || refusal instanceof Refusal.NotStarted) {
      return new ServerError(170, "Request invalid for state of job");
    }
    return new ServerError(SYSTEM_ERROR, "System error MSG=" + refusal.describe());
  }
}
