package org.qferry.slurm.report;

import java.util.List;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.site.Site;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.policy.CredentialsCache;
import org.qferry.scheduler.policy.JobSize;
import org.qferry.scheduler.policy.Quotas;
import org.qferry.slurm.status.TrackedJob;

/**
 * Finds the site's quota behind Slurm's word for a limit, which names neither the number nor whose
 * it is.
 */
final class QuotaReasons {
  private QuotaReasons() {}

  static List<Job> of(List<Job> jobs, List<TrackedJob> unfinished, Site site) {
    Quotas quotas = new Quotas(new SiteIndex(site));
    CredentialsCache credentials = new CredentialsCache(site);
    unfinished.stream()
        .flatMap(TrackedJob::jobs)
        .filter(Job::isRunning)
        .forEach(
            job ->
                quotas.charge(
                    job.id(),
                    quotas.rulesFor(credentials.of(job)),
                    JobSize.held(job.request(), job.run().orElseThrow().allocation())));
    return jobs.stream()
        .map(
            job ->
                !job.mayWaitForAQuota() && !job.waitsWithoutReason()
                    ? job
                    : quotas
                        .rulesFor(credentials.of(job))
                        .inTheWay(JobSize.asked(job.request()), false)
                        .map(over -> job.in(new JobState.Waiting(over)))
                        .orElse(job))
        .toList();
  }
}
