package org.qferry.shims.torque.view;

import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.dialects.script.Mistake;
import org.qferry.model.job.Refusal;

/** What pbs_server would answer. A command exits with the error's number, modulo 256. */
public record ServerError(int status, String text) {
  public static final int UNKNOWN_JOB = 153;
  public static final int UNAUTHORIZED = 159;
  public static final int BAD_STATE = 170;
  public static final int UNKNOWN_QUEUE = 172;
  public static final int BAD_ARRAY = 235;

  public static final ServerError NO_ROUTE =
      new ServerError(
          193, "Job rejected by all possible destinations (check syntax, queue resources, ...)");

  private static final int SYSTEM_ERROR = 164;
  private static final int OVER_A_LIMIT = 190;
  public static final ServerError NO_FEASIBLE_NODES =
      new ServerError(
          OVER_A_LIMIT,
          "Job exceeds queue resource limits MSG=cannot locate feasible nodes (nodes file is empty, all systems are busy, or no nodes have the requested feature)");

  /**
   * @param user as {@code name@host}
   * @param isByGroup whether it is a queue's list of groups that keeps the user out
   */
  public static ServerError of(Refusal refusal, String user, Predicate<String> isByGroup) {
    String whose = ": user " + user + ", queue ";
    if (refusal instanceof Refusal.UnknownQueue) {
      return new ServerError(UNKNOWN_QUEUE, "Unknown queue MSG=requested queue not found");
    } else if (refusal instanceof Refusal.NoDefaultQueue) {
      return new ServerError(191, "No default queue specified MSG=requested queue not found");
    } else if (refusal instanceof Refusal.QueueClosed closed) {
      return new ServerError(
          175, "Queue is not enabled MSG=queue is disabled" + whose + closed.queue());
    } else if (refusal instanceof Refusal.QueueForbidden forbidden) {
      return new ServerError(
          UNAUTHORIZED,
          "Unauthorized Request  MSG="
              + (isByGroup.test(forbidden.queue())
                  ? "group ACL is not satisfied"
                  : "user ACL rejected the submitting user")
              + whose
              + forbidden.queue());
    } else if (refusal instanceof Refusal.OutsideBounds bound) {
      return new ServerError(
          OVER_A_LIMIT,
          "Job exceeds queue resource limits MSG=%s %s requirement"
              .formatted(
                  bound.tooLarge() ? "cannot satisfy queue max" : "Cannot satisfy queue min",
                  resource(bound.measure())));
    } else if (refusal instanceof Refusal.NoRoute) {
      return NO_ROUTE;
    } else if (refusal instanceof Refusal.TooManyJobs full) {
      return full.perUser()
          ? new ServerError(
              228,
              "Maximum number of jobs already in queue for user MSG=total number of current user's jobs exceeds the queue limit"
                  + whose
                  + full.queue())
          : new ServerError(
              200,
              "Maximum number of jobs already in queue MSG=total number of jobs in queue exceeds the queue limit"
                  + whose
                  + full.queue());
    } else if (refusal instanceof Refusal.UnknownName name
        && name.kind() == Refusal.UnknownName.Kind.GROUP) {
      return new ServerError(179, "Bad GID for job execution MSG=" + refusal.describe());
    } else if (refusal instanceof Refusal.SiteFull || refusal instanceof Refusal.UserFull) {
      return new ServerError(
          200, "Maximum number of jobs already in queue MSG=" + refusal.describe());
    } else if (refusal instanceof Refusal.WrongKindOfJob) {
      return new ServerError(UNAUTHORIZED, "Unauthorized Request  MSG=" + refusal.describe());
    } else if (refusal instanceof Refusal.CannotFit
        || refusal instanceof Refusal.QueueTooSmall
        || refusal instanceof Refusal.UnknownName
        || refusal instanceof Refusal.HostOutsideQueue) {
      return NO_FEASIBLE_NODES;
    } else if (refusal instanceof Refusal.ArrayTooLarge) {
      return new ServerError(BAD_ARRAY, "Bad Job Array Request MSG=" + refusal.describe());
    } else if (refusal instanceof Refusal.UnknownDependency) {
      return new ServerError(208, "Invalid Job Dependency");
    }
    return ofJob(refusal);
  }

  /** What Torque calls the resource that a bound is set on. */
  private static String resource(String measure) {
    return switch (measure) {
      case "nodes" -> "nodect";
      case "cpus" -> "procct";
      case "memory" -> "mem";
      case "memory_per_process" -> "pmem";
      case "virtual_memory" -> "vmem";
      case "virtual_memory_per_process" -> "pvmem";
      case "cpu_time" -> "cput";
      case "cpu_time_per_process" -> "pcput";
      case "file_size" -> "file";
      default -> measure;
    };
  }

  /** The mistakes that qsub and qalter leave to the server to find. */
  public static Optional<ServerError> of(Mistake mistake) {
    return Optional.ofNullable(
        switch (mistake.kind()) {
          case BAD_ARRAY -> new ServerError(BAD_ARRAY, "Bad Job Array Request");
          case UNKNOWN_RESOURCE ->
              new ServerError(189, "Unknown resource type  Resource_List." + mistake.resource());
          case BAD_RESOURCE_VALUE ->
              new ServerError(
                  168,
                  "Illegal attribute or resource value for Resource_List." + mistake.resource());
          case BAD_NODE_SPEC -> NO_FEASIBLE_NODES;
          default -> null;
        });
  }

  /** When a change fails a check that a submission also has, Torque gives no details. */
  public static ServerError ofChange(Refusal refusal) {
    ServerError error = of(refusal, "", queue -> false);
    return error.equals(ofJob(refusal))
        ? error
        : new ServerError(error.status, error.text.split(" MSG=", 2)[0]);
  }

  private static ServerError ofJob(Refusal refusal) {
    if (refusal instanceof Refusal.UnknownJob) {
      return new ServerError(UNKNOWN_JOB, "Unknown Job Id Error");
    } else if (refusal instanceof Refusal.NotPermitted) {
      return new ServerError(UNAUTHORIZED, "Unauthorized Request  MSG=operation not permitted");
    } else if (refusal instanceof Refusal.NotAManager) {
      return new ServerError(
          UNAUTHORIZED, "Unauthorized Request  MSG=error in permissions (PERM_OPorMGR)");
    } else if (refusal instanceof Refusal.AlreadyFinished) {
      return new ServerError(
          BAD_STATE, "Request invalid for state of job MSG=invalid state for job - COMPLETE");
    } else if (refusal instanceof Refusal.AlreadyStarted || refusal instanceof Refusal.NotStarted) {
      return new ServerError(BAD_STATE, "Request invalid for state of job");
    }
    return new ServerError(SYSTEM_ERROR, "System error MSG=" + refusal.describe());
  }
}
