package org.qferry.slurm.status;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.request.value.OldIdentity;
import org.qferry.slurm.site.Config;

/**
 * Slurm cannot give a job the number that it had on its old system, so commands are shown that
 * number in place of Slurm's. Old numbers lie below FirstJobId. Each is in its job's tag, where
 * every user can read it.
 */
public final class OldNumbers {
  private final Listing listing;
  private final Config config;
  private final Known known;

  /**
   * What one account's commands have found. A pair stands once it is known, so no later job can
   * take a number over.
   */
  static final class Known {
    final Map<Long, Long> slurms = new ConcurrentHashMap<>();
    final Map<Long, Long> olds = new ConcurrentHashMap<>();
  }

  OldNumbers(Listing listing, Config config, Known known) {
    this.listing = listing;
    this.config = config;
    this.known = known;
  }

  static Optional<Long> claimedBy(Job job, Config config) {
    return job.request()
        .get(Labels.CARRIED)
        .map(OldIdentity::number)
        .filter(old -> old < config.firstNumber() && old != job.id().number());
  }

  /**
   * Anybody can write a comment, so of two claims the earlier counts. One of Slurm's own jobs keeps
   * its number till its end.
   */
  private void learn() {
    try {
      Set<Long> inUse =
          listing.unfinished().stream()
              .map(job -> job.submission().number())
              .collect(Collectors.toSet());
      for (TrackedJob job : listing.all()) {
        long slurms = job.submission().number();
        claimedBy(job.elements().get(0).job(), config)
            .filter(old -> !inUse.contains(old) && known.slurms.putIfAbsent(old, slurms) == null)
            .ifPresent(old -> known.olds.put(slurms, old));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long toSlurm(long number) {
    if (config.firstNumber() <= 1 || number >= config.firstNumber()) {
      return number;
    } else if (!known.slurms.containsKey(number)) {
      learn();
    }
    return known.slurms.getOrDefault(number, number);
  }

  public JobId toSlurm(JobId id) {
    return id.renumbered(this::toSlurm);
  }

  public JobRequest toSlurm(JobRequest request) {
    return renumbered(request, this::toSlurm);
  }

  public Change toSlurm(Change change) {
    if (change instanceof Change.Swap swap) {
      return new Change.Swap(toSlurm(swap.other()));
    }
    return change instanceof Change.Alter alter
        ? new Change.Alter(toSlurm(alter.changes()), alter.removed(), alter.removedAttributes())
        : change;
  }

  /** Of a job that has been {@link #shown(List)} or asked for. */
  public long shown(long number) {
    return known.olds.getOrDefault(number, number);
  }

  public JobId shown(JobId id) {
    return id.renumbered(this::shown);
  }

  public Submission shown(Submission submission) {
    return renumbered(submission, this::shown);
  }

  /**
   * In the order of their ids. A finished job of Slurm's own gives way to the old one with its
   * number.
   */
  public List<Job> shown(List<Job> jobs) {
    if (jobs.stream()
        .anyMatch(
            job ->
                claimedBy(job, config).filter(old -> !known.slurms.containsKey(old)).isPresent())) {
      learn();
    }
    if (known.olds.isEmpty()) {
      return jobs;
    }
    return renumbered(
            jobs.stream().filter(job -> !known.slurms.containsKey(job.id().number())).toList(),
            this::shown)
        .stream()
        .sorted(Comparator.comparing(Job::id))
        .toList();
  }

  /** For what names any of the unfinished jobs. */
  public OldNumbers ofAllUnfinished() {
    try {
      shown(listing.unfinished().stream().map(job -> job.elements().get(0).job()).toList());
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Schedule shown(Schedule schedule) {
    ofAllUnfinished();
    return new Schedule(
        schedule.waiting().stream()
            .map(
                each ->
                    new Schedule.Entry(
                        shown(each.job()), each.queue(), each.priority(), each.promised()))
            .toList(),
        schedule.reservations(),
        schedule.usage());
  }

  public Refusal shown(Refusal refusal) {
    if (refusal instanceof Refusal.NotPermitted of) {
      return new Refusal.NotPermitted(shown(of.id()));
    } else if (refusal instanceof Refusal.UnknownJob of) {
      return new Refusal.UnknownJob(shown(of.id()));
    } else if (refusal instanceof Refusal.AlreadyFinished of) {
      return new Refusal.AlreadyFinished(shown(of.id()));
    } else if (refusal instanceof Refusal.AlreadyStarted of) {
      return new Refusal.AlreadyStarted(shown(of.id()));
    } else if (refusal instanceof Refusal.NotStarted of) {
      return new Refusal.NotStarted(shown(of.id()));
    } else if (refusal instanceof Refusal.NotRerunnable of) {
      return new Refusal.NotRerunnable(shown(of.id()));
    }
    return refusal instanceof Refusal.PartOfArray of
        ? new Refusal.PartOfArray(shown(of.id()))
        : refusal;
  }

  /**
   * With other numbers for themselves and for the jobs that they name. Elements go on sharing their
   * submission.
   */
  public static List<Job> renumbered(List<Job> jobs, LongUnaryOperator numbering) {
    IdentityHashMap<Submission, Submission> submissions = new IdentityHashMap<>();
    return jobs.stream()
        .map(
            job ->
                new Job(
                    job.id().renumbered(numbering),
                    submissions.computeIfAbsent(
                        job.submission(), shared -> renumbered(shared, numbering)),
                    renumbered(job.state(), numbering),
                    job.holds(),
                    job.rank(),
                    job.starts(),
                    job.priority()))
        .toList();
  }

  private static Submission renumbered(Submission job, LongUnaryOperator numbering) {
    long number = numbering.applyAsLong(job.number());
    Instant submitted =
        job.request()
            .get(Labels.CARRIED)
            .filter(old -> old.number() == number)
            .map(OldIdentity::submitted)
            .orElse(job.submitted());
    return new Submission(
        number,
        renumbered(job.request(), numbering),
        job.submitter(),
        submitted,
        job.firstQueue(),
        job.queues(),
        job.warnings());
  }

  private static JobRequest renumbered(JobRequest request, LongUnaryOperator numbering) {
    JobRequest after =
        request
            .sourced(Timing.DEPENDENCY)
            .map(
                old ->
                    request.with(
                        Timing.DEPENDENCY, old.value().renumbered(numbering), old.origin()))
            .orElse(request);
    return request
        .sourced(Timing.BEFORE)
        .map(
            old ->
                after.with(
                    Timing.BEFORE,
                    old.value().stream()
                        .map(each -> (Dependency.Reached) each.renumbered(numbering))
                        .toList(),
                    old.origin()))
        .orElse(after);
  }

  private static JobState renumbered(JobState state, LongUnaryOperator numbering) {
    UnaryOperator<Run> ofRun =
        run ->
            new Run(
                numbering.applyAsLong(run.ownNumber()),
                run.queue(),
                run.allocation(),
                run.started(),
                run.timeLimit());
    if (state instanceof JobState.Running running) {
      return running.with(ofRun.apply(running.run()));
    } else if (state instanceof JobState.Finished finished) {
      return new JobState.Finished(finished.run().map(ofRun), finished.ending());
    }
    WaitReason reason = ((JobState.Waiting) state).reason();
    if (reason instanceof WaitReason.OnDependency waiting) {
      return new JobState.Waiting(
          new WaitReason.OnDependency(waiting.unmet().renumbered(numbering)));
    }
    return reason instanceof WaitReason.DependencyUnmeetable never
        ? new JobState.Waiting(
            new WaitReason.DependencyUnmeetable(never.failed().renumbered(numbering)))
        : state;
  }
}
