package org.qferry.scheduler.queue;

import java.util.List;
import java.util.Optional;
import java.util.Set;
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
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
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
    Set<Key<JobRequest, ?>> keys = alter.keys();
    RequestEdits edits = new RequestEdits(new InQueue(family), unfinished);
    edits.checkInTime(id, alter);
    boolean partial =
        unfinished.size() < family.size() - family.count(Dependency.ElementState.ENDED);
    if (partial && (edits.anyWaits() || !keys.equals(Set.of(Limits.WALLTIME)))) {
      throw new RefusedException(new Refusal.PartOfArray(id));
    }
    Submission altered = edits.altered(alter);
    if (!partial) {
      jobs.amend(altered);
    }
    if (keys.contains(Limits.WALLTIME)) {
      unfinished.stream()
          .filter(Job::isRunning)
          .forEach(job -> retime(job.id(), altered.request()));
    }
  }

  /** Admits a submission again, beside the others in this scheduler. */
  private final class InQueue implements RequestEdits.Readmission {
    private final JobSet own;

    InQueue(JobSet own) {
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
      return new Resolver(jobs.table, own.user(), number -> number < jobs.nextNumber())
          .resolve(request);
    }

    @Override
    public JobRequest recheck(JobRequest request, JobRequest changes, List<String> queues)
        throws RefusedException {
      return jobs.admission().recheck(request, changes, queues);
    }

    @Override
    public Admission.Admitted admit(JobRequest request) throws RefusedException {
      Submission old = own.submission();
      int unfinished = own.size() - own.count(Dependency.ElementState.ENDED);
      Admission.Census others =
          (queue, user) ->
              jobs.table.unfinished(queue, user)
                  - (old.queues().get(0).equals(queue) ? unfinished : 0);
      return jobs.admission().admit(request, Optional.of(old.submitter()), others);
    }
  }

  /**
   * A running job goes on where it is, with the time limit that it has, and counts in the new
   * queue.
   */
  void move(JobId id, List<Job> unfinished, Change.Move move) throws RefusedException {
    JobSet family = jobs.table.familyOf(id);
    if (unfinished.size() < family.size() - family.count(Dependency.ElementState.ENDED)) {
      throw new RefusedException(new Refusal.PartOfArray(id));
    }
    Submission moved = new RequestEdits(new InQueue(family), unfinished).moved(move);
    jobs.amend(moved);
    for (Job job : List.copyOf(family.jobs())) {
      if (job.state() instanceof JobState.Running running) {
        Run old = running.run();
        Run run =
            new Run(
                old.ownNumber(),
                moved.queues().get(0),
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

  private void retime(JobId id, JobRequest request) {
    Job job = jobs.table.job(id).orElseThrow();
    JobState.Running running = (JobState.Running) job.state();
    Run run = running.run().withTimeLimit(QueueEntry.timeLimit(request, running.run().started()));
    Job retimed = job.in(running.with(run));
    jobs.revise(retimed);
    jobs.act(new Decision.Retime(retimed));
  }
}
