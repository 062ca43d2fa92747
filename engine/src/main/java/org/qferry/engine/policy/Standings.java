package org.qferry.engine.policy;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.job.Job;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;

/** Remembers whom jobs count towards: a site has many jobs, and few standings. */
public final class Standings {
  private static final int REMEMBERED = 100_000;

  private final Site site;
  private final Map<Labelled, Standing> known = new HashMap<>();

  private record Labelled(
      Optional<Account> owner,
      String queue,
      Optional<String> group,
      Optional<String> userGroup,
      Optional<String> account,
      Optional<String> qos) {}

  public Standings(Site site) {
    this.site = site;
  }

  public Standing of(Job job) {
    return of(job.request(), Optional.of(job.owner()), job.queue());
  }

  /**
   * @param owner absent for a job of nobody in particular
   */
  public Standing of(JobRequest job, Optional<Account> owner, String queue) {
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
        labels -> Standing.of(job, owner, queue, site));
  }
}
