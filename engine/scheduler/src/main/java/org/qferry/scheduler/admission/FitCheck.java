package org.qferry.scheduler.admission;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Site;
import org.qferry.scheduler.capacity.SiteIndex;

/** Refuses a job that no nodes can hold, unless the site lets such a job wait. */
final class FitCheck {
  private final SiteIndex index;
  private final Site site;
  private final Feasibility inQueue;

  /** Apart, since answers are remembered by the queue's name. */
  private final Feasibility siteWide;

  FitCheck(SiteIndex index, Feasibility inQueue) {
    this.index = index;
    this.inQueue = inQueue;
    site = index.site();
    siteWide = new Feasibility(index);
  }

  /**
   * Returns the job with its defaults. A queue's limits come first: a job that is left waiting on
   * one is not tried on the nodes.
   */
  JobRequest check(JobRequest asked, SiteIndex.Pool pool, boolean outsideBounds)
      throws RefusedException {
    JobRequest job = Defaults.added(asked, site, pool.queue());
    Optional<Refusal> refusal = refusal(job, pool, inQueue, outsideBounds);
    if (refusal.isPresent() && site.is(Placing.FIT_IS_SITE_WIDE)) {
      refusal = refusal(job, index.widened(pool.queue()), siteWide, outsideBounds);
    }
    if (refusal.isPresent()) {
      throw new RefusedException(refusal.get());
    }
    return job;
  }

  private Optional<Refusal> refusal(
      JobRequest job, SiteIndex.Pool pool, Feasibility feasibility, boolean outsideBounds)
      throws RefusedException {
    Feasibility.Trial trial = feasibility.of(job, pool, false);
    Optional<Refusal.CannotFit> misfit =
        trial.misfit().filter(it -> !site.list(Placing.UNFIT_WAITS).contains(it.need()));
    if (!site.is(Placing.OUTSIDE_BOUNDS_WAITS)) {
      return trial.tooSmall().or(() -> hostOutside(job, pool)).or(() -> misfit);
    }
    return outsideBounds || trial.tooSmall().isPresent()
        ? Optional.empty()
        : misfit.map(Refusal.class::cast);
  }

  private Optional<Refusal> hostOutside(JobRequest job, SiteIndex.Pool pool) {
    Map<String, List<String>> groups = index.site().get(Site.HOST_GROUPS).orElse(Map.of());
    Stream<String> candidates =
        job.list(Hosts.CANDIDATES).stream()
            .map(Hosts.Choice::name)
            .filter(name -> !name.equals(Hosts.Choice.OTHERS));
    // A group will do if the queue has any of its hosts.
    return Stream.concat(job.list(Hosts.REQUIRED).stream(), candidates)
        .filter(
            name ->
                groups.getOrDefault(name, List.of(name)).stream()
                    .flatMap(host -> index.machine(host).stream())
                    .noneMatch(m -> pool.nodes().get(m.index())))
        .findFirst()
        .map(host -> new Refusal.HostOutsideQueue(pool.name(), host));
  }
}
