package org.qferry.slurm.log;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.qferry.cluster.Redaction;
import org.qferry.model.JobId;
import org.qferry.model.cluster.JobLog;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.site.Site;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.status.AccountedJobs;

/**
 * Something that has happened to a job, and that a log lacks.
 *
 * @param submitted for the first time
 * @param starts so far
 */
record LogStep(Kind kind, Instant at, JobId id, AccountedRun run, Instant submitted, int starts) {
  enum Kind {
    QUEUED,
    STARTED,
    REQUEUED,
    ENDED
  }

  LogStep with(AccountedRun other) {
    return new LogStep(kind, at, id, other, submitted, starts);
  }

  String lines(JobLog log, AccountedJobs jobs, Site site) {
    if (jobs.isStandIn(run, id)) {
      return "";
    }
    String owner = run.row().owner().user();
    Job waiting = jobs.asListed(jobs.waiting(run, id, submitted));
    return switch (kind) {
      case QUEUED ->
          lines(log, waiting, Optional.of(new Moment.Action(owner, Moment.Kind.SUBMIT)), site);
      case STARTED ->
          lines(
              log, jobs.asListed(jobs.running(run, id, submitted, starts)), Optional.empty(), site);
      case REQUEUED ->
          lines(log, waiting, Optional.of(new Moment.Action(owner, Moment.Kind.REQUEUE)), site);
      case ENDED -> {
        Job ended = jobs.asListed(jobs.finished(run, id, submitted, starts));
        boolean isDeleted =
            ended.ending().orElseThrow().cause() == Ending.Cause.CANCELLED && !run.mayBeRequeued();
        Moment.Action deletion =
            new Moment.Action(jobs.canceller(run, id).orElse("unknown"), Moment.Kind.CANCEL);
        yield (isDeleted ? lines(log, waiting, Optional.of(deletion), site) : "")
            + lines(log, ended, Optional.empty(), site);
      }
    };
  }

  private String lines(JobLog log, Job job, Optional<Moment.Action> action, Site site) {
    return log.lines(
        Redaction.withoutScript(job),
        new Moment(at, action, job.queue(), job.state(), Set.of()),
        site);
  }
}
