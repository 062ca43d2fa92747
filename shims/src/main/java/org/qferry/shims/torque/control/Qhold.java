package org.qferry.shims.torque.control;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.torque.view.TorqueJob;

/** {@code qhold} and {@code qrls}. */
public final class Qhold {
  private static final Map<Character, Job.Hold> LETTERS =
      Map.of('u', Job.Hold.USER, 'o', Job.Hold.OPERATOR, 's', Job.Hold.SYSTEM);

  private static final int NOT_HELD = 70;

  private Qhold() {}

  public static int hold(ShimCall call) throws IOException, Complaint {
    JobChanges jobs = new JobChanges(call, id -> "");
    Set<Job.Hold> holds = asked(call);
    jobs.begin(call.operands(), new Change.Hold(holds));
    return jobs.forEach(
        call.operands(),
        id -> {
          checkRights(jobs, id, holds);
          call.change(id, new Change.Hold(holds));
        });
  }

  public static int release(ShimCall call) throws IOException, Complaint {
    JobChanges jobs = new JobChanges(call, id -> "");
    Set<Job.Hold> holds = asked(call);
    jobs.begin(call.operands(), new Change.Release(holds));
    return jobs.forEach(
        call.operands(),
        id -> {
          checkRights(jobs, id, holds);
          boolean isHeld =
              jobs.changeable(id).stream()
                  .anyMatch(
                      job ->
                          !Collections.disjoint(
                              holds, holds(new TorqueJob(job, call.cluster()).holds())));
          // Of a range, some may be free already.
          if (!isHeld && !call.has("-t")) {
            throw jobs.error(
                id,
                NOT_HELD,
                "The requested state or substate can't be set from the job's current state (slot limit in effect).");
          }
          release(jobs, id, holds);
        });
  }

  /** In Torque a dependency is a system hold, and goes with it. */
  static void release(JobChanges jobs, JobId id, Set<Job.Hold> holds) throws RefusedException {
    if (holds.contains(Job.Hold.SYSTEM)) {
      Job job = jobs.changeable(id).get(0);
      if (job.isWaiting() && job.request().has(Timing.DEPENDENCY)) {
        jobs.call()
            .change(
                id,
                new Change.Alter(
                    JobRequest.empty(job.request().dialect()),
                    Set.of(Timing.DEPENDENCY),
                    Set.of("depend")));
      }
    }
    jobs.call().change(id, new Change.Release(holds));
  }

  private static Set<Job.Hold> asked(ShimCall call) throws Complaint {
    String letters = call.value("-h").orElse("u");
    if (!letters.matches("[uos]+")) {
      throw call.misuse(call.command() + ": illegal -h value");
    }
    return holds(letters);
  }

  /** Torque asks this even if the job has no such hold. */
  private static void checkRights(JobChanges jobs, JobId id, Set<Job.Hold> holds)
      throws RefusedException {
    if (!holds.equals(Set.of(Job.Hold.USER))
        && !jobs.call().isOperator()
        && !jobs.changeable(id).isEmpty()) {
      throw new RefusedException(new Refusal.NotPermitted(id));
    }
  }

  /** {@code n} stands for none. */
  static Set<Job.Hold> holds(String letters) {
    return letters
        .chars()
        .mapToObj(letter -> LETTERS.get((char) letter))
        .filter(Objects::nonNull)
        .collect(Collectors.toCollection(HashSet::new));
  }
}
