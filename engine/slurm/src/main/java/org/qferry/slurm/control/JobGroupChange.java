package org.qferry.slurm.control;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.JobGroup;
import org.qferry.slurm.status.TrackedJob;
import org.qferry.slurm.submit.JobGroupMembers;
import org.qferry.slurm.submit.JobGroupTerms;
import org.qferry.slurm.submit.SlurmAdmission;

/** Gives the jobs that wait in a job group the terms of its new limit. */
public record JobGroupChange(SlurmAdmission slurmAdmission, Instant now) {
  /**
   * @param group as it now is
   */
  public void apply(JobGroup group) throws IOException {
    List<TrackedJob> jobs = JobGroupMembers.unfinishedOf(group.owner(), slurmAdmission);
    if (jobs.stream().noneMatch(job -> group.contains(job.submission().request()))) {
      return;
    }
    JobGroupMembers members =
        new JobGroupMembers(slurmAdmission, jobs.get(0).submission().submitter().account());
    for (TrackedJob job : jobs) {
      Optional<JobTarget> waiting =
          new JobTarget(
                  slurmAdmission.slurm(), JobId.of(job.submission().number()), job, job.elements())
              .only(each -> each.job().isWaiting() && !each.job().request().has(Timing.ELEMENT));
      if (waiting.isEmpty() || !group.contains(job.submission().request())) {
        members.add(job);
        continue;
      }
      JobGroupTerms terms = members.termsOfNext(job.submission().request());
      try {
        requireKnownParents(job.submission());
        new Amendment(slurmAdmission, waiting.get(), now).regroup(terms);
        members.add(job.submission(), terms.name());
      } catch (RefusedException e) {
        members.add(job);
        if (!(e.refusal() instanceof Refusal.AlreadyStarted)) {
          slurmAdmission
              .slurm()
              .caller()
              .warn(
                  "qferry: job %d keeps the old limit: %s\n"
                      .formatted(
                          slurmAdmission.listing().oldNumbers().shown(waiting.get().id()).number(),
                          e.refusal().describe()));
        }
      }
    }
  }

  /** Its dependency is written anew, which takes the state of each job that it names. */
  private void requireKnownParents(Submission job) throws IOException, RefusedException {
    for (Dependency.Target target :
        job.request().get(Timing.DEPENDENCY).stream().flatMap(Dependency::targets).toList()) {
      if (target instanceof Dependency.Target.ById parent
          && slurmAdmission.listing().named(parent.id()).isEmpty()) {
        throw new RefusedException(
            new Refusal.Unavailable("it depends on a job that Slurm has forgotten"));
      }
    }
  }
}
