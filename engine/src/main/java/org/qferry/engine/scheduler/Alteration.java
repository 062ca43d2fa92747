package org.qferry.engine.scheduler;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.qferry.engine.admission.Admission;
import org.qferry.engine.admission.Defaults;
import org.qferry.engine.admission.QueueBounds;
import org.qferry.engine.dependency.Resolver;
import org.qferry.engine.dispatch.Ticket;
import org.qferry.engine.jobs.Family;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobId;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;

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
    Family family = jobs.table.familyOf(id);
    Set<Key<JobRequest, ?>> keys = alter.keys();
    boolean waiting = unfinished.stream().anyMatch(Job::isWaiting);
    if (!waiting && !alter.suitsRunningJob()) {
      throw new RefusedException(new Refusal.AlreadyStarted(id));
    }
    boolean partial =
        unfinished.size() < family.size() - family.count(Dependency.ElementState.ENDED);
    if (partial && (waiting || !keys.equals(Set.of(Limits.WALLTIME)))) {
      throw new RefusedException(new Refusal.PartOfArray(id));
    }
    Submission altered =
        waiting ? readmitted(family, alter, keys) : relabelled(unfinished.get(0), alter);
    if (!partial) {
      jobs.amend(altered);
    }
    if (keys.contains(Limits.WALLTIME)) {
      unfinished.stream()
          .filter(Job::isRunning)
          .forEach(job -> retime(job.id(), altered.request()));
    }
  }

  private Submission relabelled(Job running, Change.Alter alter) throws RefusedException {
    Site site = jobs.site().site();
    Optional<QueueBounds.Breach> breach =
        site.queue(running.queue())
            .flatMap(queue -> QueueBounds.breach(alter.changes(), site, queue));
    if (breach.isPresent()) {
      throw new RefusedException(breach.get().refusal());
    }
    Submission old = running.submission();
    return with(old, alter.applyTo(old.request()), old.queues());
  }

  private Submission readmitted(Family family, Change.Alter alter, Set<Key<JobRequest, ?>> keys)
      throws RefusedException {
    Submission old = family.submission();
    JobRequest request = alter.applyTo(old.request());
    if (keys.contains(Timing.DEPENDENCY)) {
      request =
          new Resolver(jobs.table, family.user(), number -> number < jobs.nextNumber())
              .resolve(request);
    }
    if (!keys.contains(Labels.QUEUES)) {
      return with(
          old, jobs.admission().recheck(request, alter.changes(), old.queues()), old.queues());
    }
    return admitted(family, request);
  }

  private Submission admitted(Family family, JobRequest request) throws RefusedException {
    Submission old = family.submission();
    int own = family.size() - family.count(Dependency.ElementState.ENDED);
    Admission.Census others =
        (queue, user) ->
            jobs.table.unfinished(queue, user) - (old.queues().get(0).equals(queue) ? own : 0);
    Admission.Admitted moved =
        jobs.admission().admit(request, Optional.of(old.submitter()), others);
    return with(old, moved.request(), moved.queues());
  }

  /**
   * A running job goes on where it is, with the time limit that it has, and counts in the new
   * queue.
   */
  void move(JobId id, List<Job> unfinished, Change.Move move) throws RefusedException {
    Family family = jobs.table.familyOf(id);
    if (unfinished.size() < family.size() - family.count(Dependency.ElementState.ENDED)) {
      throw new RefusedException(new Refusal.PartOfArray(id));
    }
    JobRequest request =
        move.dropDefaults()
            ? Defaults.removed(family.request(), jobs.site().site(), unfinished.get(0).queue())
            : family.request();
    Submission moved =
        admitted(
            family,
            request.with(
                Labels.QUEUES, List.of(move.queue()), new Origin.CommandLine(move.queue())));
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
        jobs.revise(job.in(new JobState.Running(run, running.phase(), running.toRequeue())));
      }
    }
  }

  private static Submission with(Submission old, JobRequest request, List<String> queues) {
    return new Submission(
        old.number(),
        request,
        old.submitter(),
        old.submitted(),
        old.firstQueue(),
        queues,
        old.warnings());
  }

  private void retime(JobId id, JobRequest request) {
    Job job = jobs.table.job(id).orElseThrow();
    JobState.Running running = (JobState.Running) job.state();
    Run old = running.run();
    Run run =
        new Run(
            old.ownNumber(),
            old.queue(),
            old.allocation(),
            old.started(),
            Ticket.timeLimit(request, old.started()));
    Job retimed = job.in(new JobState.Running(run, running.phase(), running.toRequeue()));
    jobs.revise(retimed);
    jobs.act(new Decision.Retime(retimed));
  }
}
