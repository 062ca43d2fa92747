package org.qferry.scheduler.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.dependency.Resolver;
import org.qferry.scheduler.dispatch.QueueEntry;
import org.qferry.scheduler.jobs.JobSet;

/** Changes a job's request, which must then be admitted again. */
final class Alteration {
  private final Lifecycle jobs;

  Alteration(Lifecycle jobs) {
    this.jobs = jobs;
  }

  /**
   * @param unfinished the jobs that {@code id} names, at least one
   */
  void apply(JobId id, List<Job> unfinished, Change.Alter alter) throws RefusedException {
    JobSet family = jobs.table.familyOf(id);
    new RequestEdits(new InQueue(unfinished), unfinished).checkInTime(id, alter);
    if (alter.keys().contains(Timing.ARRAY) && unfinished.size() < unfinished(family)) {
      throw new RefusedException(new Refusal.PartOfArray(id));
    }
    List<Submission> altered = new ArrayList<>();
    for (List<Job> some : RequestEdits.apart(unfinished, unfinished(family))) {
      altered.add(new RequestEdits(new InQueue(some), some).altered(alter));
    }
    altered.forEach(jobs::amend);
    if (alter.keys().contains(Limits.WALLTIME)) {
      unfinished.stream().filter(Job::isRunning).forEach(job -> retime(job.id()));
    }
  }

  private static int unfinished(JobSet family) {
    return family.size() - family.count(Dependency.ElementState.ENDED);
  }

  /** Admits a submission again, beside the others in this scheduler. */
  private final class InQueue implements RequestEdits.Readmission {
    private final List<Job> own;

    InQueue(List<Job> own) {
      this.own = own;
    }

    @Override
    public Site site() {
      return jobs.site().site();
    }

    @Override
    public boolean hasRules() {
      return true;
    }

    @Override
    public JobRequest resolve(JobRequest request) throws RefusedException {
      return new Resolver(
              jobs.table, own.get(0).owner().user(), number -> number < jobs.nextNumber())
          .resolve(request);
    }

    @Override
    public JobRequest recheck(JobRequest request, JobRequest changes, List<String> queues)
        throws RefusedException {
      return jobs.admission().recheck(request, changes, queues);
    }

    @Override
    public Admission.Admitted admit(JobRequest request) throws RefusedException {
      Submission old = own.get(0).submission();
      Admission.Census others =
          (queue, user) ->
              jobs.table.unfinished(queue, user)
                  - (old.queues().get(0).equals(queue) ? own.size() : 0);
      return jobs.admission().admit(request, Optional.of(old.submitter()), others);
    }
  }

  /**
   * A running job goes on where it is, with the time limit that it has, and counts in the new
   * queue.
   */
  void move(JobId id, List<Job> unfinished, Change.Move move) throws RefusedException {
    JobSet family = jobs.table.familyOf(id);
    List<Submission> moved = new ArrayList<>();
    for (List<Job> some : RequestEdits.apart(unfinished, unfinished(family))) {
      moved.add(new RequestEdits(new InQueue(some), some).moved(move));
    }
    moved.forEach(jobs::amend);
    for (Job before : unfinished) {
      Job job = family.job(before.id()).orElseThrow();
      if (job.state() instanceof JobState.Running running) {
        Run old = running.run();
        Run run =
            new Run(
                old.ownNumber(),
                job.submission().queues().get(0),
                old.allocation(),
                old.started(),
                old.timeLimit());
        jobs.revise(job.in(running.with(run)));
      }
    }
  }

  /** Passes on the jobs that a routing queue has kept while it was stopped. */
  void routeOnward() {
    for (JobSet family : List.copyOf(jobs.table.families())) {
      List<Job> waiting = family.jobs().stream().filter(Job::isWaiting).toList();
      Optional<Queue> route =
          waiting.stream()
              .findFirst()
              .flatMap(job -> jobs.site().site().queue(job.queue()))
              .filter(queue -> queue.routes() && !queue.is(Queue.STOPPED));
      try {
        if (route.isPresent()) {
          move(JobId.of(family.number()), waiting, new Change.Move(route.get().name(), false));
        }
      } catch (RefusedException noDestination) {
        // It stays in the routing queue, as in Torque.
      }
    }
  }

  private void retime(JobId id) {
    Job job = jobs.table.job(id).orElseThrow();
    JobState.Running running = (JobState.Running) job.state();
    Run run =
        running.run().withTimeLimit(QueueEntry.timeLimit(job.request(), running.run().started()));
    Job retimed = job.in(running.with(run));
    jobs.revise(retimed);
    jobs.act(new Decision.Retime(retimed));
  }
}
