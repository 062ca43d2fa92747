package org.qferry.scheduler.jobs;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.JobId;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;

/** A submission and its jobs: one, or the elements of an array. */
public final class JobSet {
  private static final List<Dependency.ElementState> STATES =
      List.of(Dependency.ElementState.values());

  private final NavigableMap<JobId, Job> jobs = new TreeMap<>();
  private final int[] counts = new int[STATES.size()];
  private final Map<JobId, Submission> ofElements = new HashMap<>();
  private Submission submission;
  private Instant lastStart = Instant.MIN;
  private Instant lastEnd = Instant.MIN;

  JobSet(Submission submission) {
    this.submission = submission;
  }

  public long number() {
    return submission.number();
  }

  /** The one that its elements share. */
  public Submission submission() {
    return submission;
  }

  /** That, and those of the elements that have been changed alone. */
  public List<Submission> submissions() {
    return Stream.concat(Stream.of(submission), ofElements.values().stream()).toList();
  }

  public JobRequest request() {
    return submission.request();
  }

  public String user() {
    return submission.submitter().account().user();
  }

  public Collection<Job> jobs() {
    return Collections.unmodifiableCollection(jobs.values());
  }

  /** One element, or with no index, all of them. */
  public List<Job> jobs(JobId id) {
    return id.index().isEmpty() ? List.copyOf(jobs.values()) : job(id).stream().toList();
  }

  public Optional<Job> job(JobId id) {
    return Optional.ofNullable(jobs.get(id));
  }

  public int size() {
    return jobs.size();
  }

  public int count(Dependency.ElementState state) {
    return counts[STATES.indexOf(state)];
  }

  public boolean isFinished() {
    return count(Dependency.ElementState.ENDED) == size();
  }

  public Instant lastStart() {
    return lastStart;
  }

  public Instant lastEnd() {
    return lastEnd;
  }

  /** A job that ended without starting counts as started: nothing can wait for its start. */
  public static boolean isIn(Dependency.ElementState state, Job job) {
    if (job.runsOnOldSystem()) {
      return EnumSet.of(
              Dependency.ElementState.RUNNING,
              Dependency.ElementState.STARTED,
              Dependency.ElementState.RAN)
          .contains(state);
    }
    return switch (state) {
      case WAITING -> job.isWaiting() && job.holds().isEmpty();
      case HELD -> job.isWaiting() && !job.holds().isEmpty();
      case RUNNING -> job.isRunning();
      case STARTED -> !job.isWaiting();
      case RAN -> job.run().isPresent();
      case SUCCEEDED -> job.ending().filter(Ending::succeeded).isPresent();
      case FAILED -> job.ending().filter(ending -> !ending.succeeded()).isPresent();
      case ENDED -> job.isFinished();
    };
  }

  /** Returns the job that it replaces. */
  @Nullable Job put(Job job) {
    Job before = jobs.put(job.id(), job);
    if (job.request().has(Timing.ELEMENT)) {
      ofElements.put(job.id(), job.submission());
    }
    for (int i = 0; i < counts.length; i++) {
      counts[i] +=
          (isIn(STATES.get(i), job) ? 1 : 0)
              - (before != null && isIn(STATES.get(i), before) ? 1 : 0);
    }
    job.run().map(Run::started).filter(lastStart::isBefore).ifPresent(at -> lastStart = at);
    job.ending().map(Ending::at).filter(lastEnd::isBefore).ifPresent(at -> lastEnd = at);
    return before;
  }

  /** Those that have this submission, or an earlier state of it. */
  public List<Job> jobsOf(Submission some) {
    return some.request()
        .get(Timing.ELEMENT)
        .map(index -> jobs(JobId.of(number(), index)))
        .orElseGet(
            () -> jobs.values().stream().filter(job -> !ofElements.containsKey(job.id())).toList());
  }

  void amend(Submission amended) {
    if (!amended.request().has(Timing.ELEMENT)) {
      submission = amended;
    }
    jobsOf(amended).forEach(job -> put(job.with(amended)));
  }
}
