package org.qferry.scheduler.policy;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;

/** Remembers whom jobs count towards: a site has many jobs, and few sets of credentials. */
public final class CredentialsCache {
  private static final int REMEMBERED = 100_000;

  private final Site site;
  private final Map<Labelled, JobCredentials> known = new HashMap<>();

  private record Labelled(
      Optional<Account> owner,
      String queue,
      Optional<String> group,
      Optional<String> userGroup,
      Optional<String> account,
      Optional<String> qos) {}

  public CredentialsCache(Site site) {
    this.site = site;
  }

  public JobCredentials of(Job job) {
    return of(job.request(), Optional.of(job.owner()), job.queue());
  }

  /**
   * @param owner absent for a job of nobody in particular
   */
  public JobCredentials of(JobRequest job, Optional<Account> owner, String queue) {
    if (known.size() > REMEMBERED) {
      known.clear();
    }
    return known.computeIfAbsent(
        new Labelled(
            owner,
            queue,
            job.get(Labels.GROUP),
            job.get(Labels.USER_GROUP),
            job.get(Labels.ACCOUNT),
            job.get(Labels.QOS)),
        labels -> JobCredentials.of(job, owner, queue, site));
  }
}
