package org.qferry.shims.lsf.control;

import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.condition.Conditions;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Job;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.view.JobSelection;
import org.qferry.shims.lsf.view.Lsf;
import org.qferry.shims.lsf.view.LsfErrors;
import org.qferry.shims.lsf.view.LsfJob;

/** {@code bwait} and {@code bjdep}. */
public record JobConditions(ShimCall call) {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  public int await() throws Complaint, InterruptedException {
    String text = call.value("-w").orElseThrow(() -> call.misuse(""));
    if (!call.value("-t").orElse("1").matches("0*[1-9][0-9]{0,5}")) {
      throw Lsf.failure(call.value("-t").orElseThrow() + ": Bad timeout value");
    }
    Optional<ZonedDateTime> end =
        call.value("-t").map(minutes -> call.now().plusMinutes(Long.parseLong(minutes)));
    Cluster.Verdict verdict;
    try {
      verdict = judge(Conditions.parse(text));
    } catch (SyntaxException e) {
      throw Lsf.failure(text + ": Wait condition syntax error");
    }
    List<JobId> ids =
        verdict
            .resolved()
            .targets()
            .map(target -> ((Dependency.Target.ById) target).id())
            .distinct()
            .toList();
    for (JobId id : ids) {
      if (call.cluster().jobs(id).isEmpty()) {
        throw Lsf.failure(id + ": " + LsfErrors.NO_JOB);
      }
    }
    while (!verdict.holds() && call.invocation().isListening()) {
      if (verdict.settled()) {
        throw Lsf.failure(text + ": Wait condition is never satisfied");
      } else if (end.filter(call.now()::isAfter).isPresent()) {
        throw new Complaint(2, "Wait condition is not satisfied before timeout");
      }
      // Each is asked for, so that the back end looks at them all afresh.
      for (JobId id : ids) {
        call.cluster()
            .await(id, jobs -> false, id.equals(ids.get(0)) ? POLL_INTERVAL : Duration.ZERO);
      }
      verdict = judge(verdict.resolved());
    }
    return verdict.holds() ? 0 : Lsf.FAILED;
  }

  public int list() throws Complaint {
    String id = call.operands().get(0).strip();
    Job job =
        JobSelection.named(id, call).stream()
            .findFirst()
            .orElseThrow(() -> Lsf.failure("bjdep: " + LsfErrors.NO_JOB + "."));
    Dependency dependency =
        job.request()
            .get(Timing.DEPENDENCY)
            .orElseThrow(() -> Lsf.failure("bjdep: No job dependencies for job " + id + "."));
    call.println("Dependencies of job " + id);
    call.printLine(
        "%-10s  %-5s  %-10s   %-17s", "DEPENDENCY", "JOBID", "JOB_STATUS", "DEPENDENCY_STATUS");
    for (Dependency leaf : dependency.leaves().toList()) {
      for (Dependency.Target target : leaf.targets().toList()) {
        JobId other = ((Dependency.Target.ById) target).id();
        String status =
            call.cluster().jobs(other).stream()
                .filter(call::maySee)
                .min(Comparator.comparing(Job::isFinished))
                .map(
                    each ->
                        each.isWaiting()
                            ? "PEND"
                            : each.isRunning() ? "RUN" : new LsfJob(each).status())
                .orElse("-");
        call.printLine(
            "%-10s  %-5s   %-10s   %s",
            Conditions.print(leaf).replaceFirst("\\(.*", ""),
            other.toString(),
            status,
            Boolean.toString(judge(leaf).holds()));
      }
    }
    return 0;
  }

  private Cluster.Verdict judge(Dependency condition) throws Complaint {
    try {
      return call.cluster().judge(call.caller(), condition);
    } catch (RefusedException e) {
      throw Lsf.failure(LsfErrors.words(e.refusal()));
    }
  }
}
