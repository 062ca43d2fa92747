package org.qferry.slurm.submit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.user.Account;
import org.qferry.model.user.Submitter;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.JobCountLimits;
import org.qferry.scheduler.admission.QueueEligibility;
import org.qferry.scheduler.dependency.Resolver;
import org.qferry.scheduler.jobs.JobTable;
import org.qferry.scheduler.policy.Quotas;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.SiteCache;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.TrackedJob;

/**
 * Admits a job by Slurm's rules, as the old system would have applied them. With no files of an old
 * site it only finds the queue, and Slurm judges the rest.
 */
public record SlurmAdmission(Slurm slurm, ClusterSite site, Listing listing) {

  /**
   * @param moving the job's number, if it is only changing its queue
   */
  public Admission.Admitted admit(JobRequest request, Submitter submitter, OptionalLong moving)
      throws RefusedException {
    Optional<Admission> routing = site.routing();
    if (routing.isPresent()) {
      try {
        Admission.Admitted routed = admit(routing.get(), request, submitter, moving);
        if (!routed.queues().contains(routed.firstQueue())) {
          return routed;
        }
      } catch (RefusedException byTheOldLimits) {
        // Slurm's own may be higher.
      }
    }
    if (site.hasFiles()) {
      return admit(site.admission(), request, submitter, moving);
    }
    List<String> queues = request.get(Labels.QUEUES).orElse(site.site().list(Site.DEFAULT_QUEUES));
    if (queues.isEmpty() && !site.showsPartitions()) {
      queues = List.of(ClusterSite.UNSEEN_DEFAULT);
    } else if (queues.isEmpty()) {
      throw new RefusedException(new Refusal.NoDefaultQueue());
    }
    for (String queue : queues) {
      if (!site.hasPartition(queue)) {
        throw new RefusedException(new Refusal.UnknownQueue(queue));
      }
    }
    JobCountLimits.checkArray(request, site.site());
    return new Admission.Admitted(request, queues.get(0), queues);
  }

  private Admission.Admitted admit(
      Admission admission, JobRequest request, Submitter submitter, OptionalLong moving)
      throws RefusedException {
    synchronized (admission) {
      return admission.admit(request, Optional.of(submitter), new Count(moving));
    }
  }

  /** See {@link Admission#takeOver}. */
  public List<Job> takeOver(List<Job> elements) throws RefusedException {
    if (site.hasFiles()) {
      Admission admission = site.admission();
      synchronized (admission) {
        return admission.takeOver(elements);
      }
    }
    for (Job job : elements) {
      if (job.isWaiting() && !site.hasPartition(job.queue())) {
        throw new RefusedException(new Refusal.UnknownQueue(job.queue()));
      }
    }
    return elements;
  }

  /** Absent if the job would be refused, or held until it is changed. */
  public Optional<Admission.Admitted> tryAdmitting(JobRequest request, Submitter submitter) {
    try {
      return Optional.of(admit(request, submitter, OptionalLong.empty()))
          .filter(job -> bar(job.request(), job.queues()).isEmpty());
    } catch (RefusedException e) {
      return Optional.empty();
    }
  }

  /** See {@link Admission#recheck}. */
  public JobRequest recheck(JobRequest job, JobRequest changes, List<String> queues)
      throws RefusedException {
    if (!site.hasFiles()) {
      return job;
    }
    Admission admission = site.admission();
    synchronized (admission) {
      return admission.recheck(job, changes, queues);
    }
  }

  /**
   * Why the old site would have kept the job waiting, where Slurm would refuse it or pass it on.
   */
  Optional<WaitReason> bar(JobRequest request, List<String> queues) {
    if (!site.hasFiles()) {
      return Optional.empty();
    }
    Admission admission = site.admission();
    List<QueueEligibility> prospects;
    synchronized (admission) {
      prospects = admission.prospects(request, queues);
    }
    List<WaitReason> bars =
        prospects.stream()
            .flatMap(
                each ->
                    each instanceof QueueEligibility.Barred barred
                        ? Stream.of(barred.reason())
                        : Stream.empty())
            .filter(
                reason ->
                    Admission.finalCause(reason).isPresent()
                        || (reason instanceof WaitReason.QueueStopped stopped
                            && site.site()
                                .queue(stopped.queue())
                                .filter(Queue::routes)
                                .isPresent()))
            .toList();
    return bars.size() == prospects.size() ? bars.stream().findFirst() : Optional.empty();
  }

  /** The jobs that a request names. Slurm is asked only if there are any. */
  public JobTable tableFor(JobRequest request) throws IOException {
    List<Dependency.Target> targets =
        Stream.concat(request.get(Timing.DEPENDENCY).stream(), request.list(Timing.BEFORE).stream())
            .flatMap(Dependency::targets)
            .toList();
    JobTable table = new JobTable();
    if (targets.stream().anyMatch(Dependency.Target.ByName.class::isInstance)) {
      listing
          .all()
          .forEach(
              job ->
                  job.elements().stream()
                      .filter(TrackedJob.Element::listed)
                      .forEach(each -> table.put(each.job())));
    }
    for (Dependency.Target target : targets) {
      if (target instanceof Dependency.Target.ById byId
          && table.family(byId.id().number()).isEmpty()) {
        Optional<TrackedJob> job = listing.find(byId.id().number());
        (job.isPresent() || targets.size() == 1 ? job : listing.lookUp(byId.id().number()))
            .ifPresent(found -> found.jobs().forEach(table::put));
      }
    }
    return table;
  }

  /** The record of a job that is the same owner's, and so can be told of those that wait for it. */
  public Optional<TrackedJob.Kept> recordOf(long number, Account owner) {
    try {
      return listing
          .find(number)
          .flatMap(TrackedJob::kept)
          .filter(kept -> kept.folder().owner().uid() == owner.uid());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Resolver resolver(JobTable table, Account owner) {
    return new Resolver(
        table,
        owner.user(),
        number -> {
          try {
            return number < SiteCache.nextNumber(slurm);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Slurm is asked only where the site has a limit on jobs. */
  private final class Count implements Admission.Census {
    private final OptionalLong moving;

    Count(OptionalLong moving) {
      this.moving = moving;
    }

    @Override
    public int unfinished() {
      return moving.isEmpty() && site.site().has(Site.MAX_QUEUED) ? (int) matching(job -> true) : 0;
    }

    @Override
    public int unfinished(String queue, Optional<String> user) {
      return (int)
          matching(
              job ->
                  job.queue().equals(queue) && user.map(job.owner().user()::equals).orElse(true));
    }

    @Override
    public long unfinished(Quotas.Rule rule) {
      return matching(job -> site.admission().quotasOn(job).contains(rule));
    }

    private long matching(Predicate<Job> test) {
      try {
        return listing.unfinished().stream()
            .flatMap(TrackedJob::jobs)
            .filter(
                job -> !job.isFinished() && job.id().number() != moving.orElse(0) && test.test(job))
            .count();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
