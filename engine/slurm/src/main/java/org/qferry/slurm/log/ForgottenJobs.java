package org.qferry.slurm.log;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.status.AccountedJobs;

/**
 * The ends of jobs that the controller forgot before they were seen to end, where there is no
 * slurmdbd.
 *
 * @param lastSeen when the controller still had them
 */
record ForgottenJobs(AccountedJobs jobs, ClusterSite site, Instant lastSeen, Instant now) {
  /**
   * A job's run log tells its end, within what Slurm was seen to say. With none, a job that was
   * running is lost as of when it was last seen. Absent if nothing says that the job ever ran.
   */
  Optional<AccountedRun> end(AccountedRun run, JobId id) {
    Row row = run.row();
    Optional<RunLog.Attempt> attempt =
        jobs.lastAttempt(run, id).filter(last -> last.restarts() >= row.restarts());
    Optional<Ending> ending = attempt.flatMap(RunLog.Attempt::ending);
    String hosts = row.hosts();
    String partition = row.partition();
    Instant start = row.start().orElse(now);
    if (!run.hasStarted()) {
      if (attempt.isEmpty()
          || !attempt.get().tasks().keySet().stream().allMatch(site::hasNode)
          || !List.of(row.partition().split(",")).contains(attempt.get().partition())) {
        return Optional.empty();
      }
      hosts = String.join(",", attempt.get().tasks().keySet());
      partition = attempt.get().partition();
      start = within(attempt.get().started(), row.submitted());
    }
    Instant end =
        within(ending.map(Ending::at).orElse(lastSeen), Collections.max(List.of(start, lastSeen)));
    return Optional.of(
        run.with(
            new Row(
                row.number(),
                id.index().isPresent() ? "" + id.index().getAsInt() : "",
                row.ownNumber(),
                ending.isPresent() ? "COMPLETED" : "NODE_FAIL",
                "",
                row.owner(),
                partition,
                row.submitted(),
                row.eligible(),
                Optional.of(start),
                Optional.of(end),
                row.timeLimit(),
                row.nodes(),
                row.tasks(),
                row.cpus(),
                row.memory(),
                row.gpus(),
                hosts,
                new Ending.Exit.WithCode(1),
                row.restarts(),
                row.priority(),
                row.nice(),
                "",
                row.labels())));
  }

  private Instant within(Instant time, Instant earliest) {
    return Collections.max(List.of(earliest, Collections.min(List.of(time, now))));
  }
}
