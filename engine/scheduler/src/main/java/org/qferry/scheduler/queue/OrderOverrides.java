package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.Demands;
import org.qferry.scheduler.dispatch.Candidate;
import org.qferry.scheduler.dispatch.QueueEntry;
import org.qferry.scheduler.dispatch.Start;

/** Changes that overrule the order of the queue. All is checked before anything is changed. */
final class OrderOverrides {

  private final Lifecycle jobs;

  OrderOverrides(Lifecycle jobs) {
    this.jobs = jobs;
  }

  /** The ranks stay with the places, so nobody outside the jobs in question gains or loses. */
  void reorder(List<Job> moved, Change.Reorder change) {
    Job first = moved.get(0);
    List<Job> line =
        jobs.table.families().stream()
            .filter(family -> !change.amongOwn() || family.user().equals(first.owner().user()))
            .flatMap(family -> family.jobs().stream())
            .filter(job -> job.isWaiting() && job.queue().equals(first.queue()))
            .sorted(WaitingOrder.BY_RANK)
            .toList();
    Set<JobId> ids = moved.stream().map(Job::id).collect(Collectors.toSet());
    rerank(line, WaitingOrder.moved(line, ids, change));
  }

  /**
   * A user's waiting jobs in a queue share their places out by the priorities that the user gave.
   */
  void orderByUserPriority(String user, String queue) {
    List<Job> line =
        jobs.table.named(user, "*").stream()
            .map(number -> jobs.table.familyOf(JobId.of(number)))
            .filter(family -> !family.isFinished())
            .flatMap(family -> family.jobs().stream())
            .filter(job -> job.isWaiting() && job.queue().equals(queue))
            .sorted(WaitingOrder.BY_RANK)
            .toList();
    rerank(line, WaitingOrder.byUserPriority(line));
  }

  void swap(JobId id, List<Job> named, JobId otherId) throws RefusedException {
    List<Job> others =
        jobs.table.family(otherId.number()).map(family -> family.jobs(otherId)).orElse(List.of());
    if (others.isEmpty()) {
      throw new RefusedException(new Refusal.UnknownJob(otherId));
    }
    Job other =
        others.stream()
            .filter(Job::isWaiting)
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        others.stream().allMatch(Job::isFinished)
                            ? new Refusal.AlreadyFinished(otherId)
                            : new Refusal.AlreadyStarted(otherId)));
    if (id.number() != otherId.number() && id.index().isEmpty() && otherId.index().isEmpty()) {
      // Whole arrays keep the order of their elements.
      long shift = other.rank() - named.get(0).rank();
      named.forEach(job -> rerank(job, job.rank() + shift));
      others.stream().filter(Job::isWaiting).forEach(job -> rerank(job, job.rank() - shift));
    } else {
      rerank(named.get(0), other.rank());
      rerank(other, named.get(0).rank());
    }
  }

  private void rerank(List<Job> line, List<Job> order) {
    for (int i = 0; i < order.size(); i++) {
      rerank(order.get(i), line.get(i).rank());
    }
  }

  private void rerank(Job job, long rank) {
    if (job.rank() != rank) {
      replace(
          new Job(
              job.id(),
              job.submission(),
              job.state(),
              job.holds(),
              rank,
              job.starts(),
              job.priority()));
    }
  }

  void setPriority(Job job, OptionalLong priority) {
    replace(
        new Job(
            job.id(),
            job.submission(),
            job.state(),
            job.holds(),
            job.rank(),
            job.starts(),
            priority));
  }

  private void replace(Job job) {
    jobs.dispatcher().withdraw(job.id());
    jobs.update(job);
  }

  /** Only a lack of room stops it. Of an array, it starts the first waiting element. */
  void runNow(Job job, Optional<String> host, Instant now) throws RefusedException {
    SiteIndex site = jobs.site();
    SiteIndex.Pool pool =
        site.pool(job.queue())
            .orElseThrow(() -> new RefusedException(new Refusal.UnknownQueue(job.queue())));
    JobRequest anyArch = job.request().without(Hosts.ARCH);
    JobRequest request =
        host.map(
                name ->
                    anyArch.with(Hosts.REQUIRED, List.of(name), new Origin.Default("a manager")))
            .orElse(anyArch);
    QueueEntry queueEntry =
        jobs.dispatcher()
            .queueEntry(
                Candidate.of(job), 0, Demands.of(request, site, pool, false), job.request());
    Start start =
        jobs.dispatcher()
            .force(queueEntry, now)
            .orElseThrow(
                () ->
                    new RefusedException(
                        new Refusal.CannotFit(
                            Refusal.CannotFit.Need.CPUS,
                            "there is no room for job "
                                + job.id()
                                + host.map(name -> " on " + name).orElse("")
                                + " now")));
    jobs.start(start, now);
  }
}
