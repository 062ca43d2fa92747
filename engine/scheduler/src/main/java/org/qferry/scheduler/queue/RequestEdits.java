package org.qferry.scheduler.queue;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Change;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Submission;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.Defaults;
import org.qferry.scheduler.admission.QueueBounds;

/**
 * What an edit makes of a submitted job, which must pass its queue's rules again. Nothing is
 * stored.
 */
public final class RequestEdits {
  /** How one back end admits one job again. */
  public interface Readmission {
    Site site();

    /** False if the site only describes another scheduler, which will judge the job itself. */
    boolean hasRules();

    /** Ties its dependency to the jobs that are known now. */
    JobRequest resolve(JobRequest request) throws RefusedException;

    /** See {@link Admission#recheck}. */
    JobRequest recheck(JobRequest request, JobRequest changes, List<String> queues)
        throws RefusedException;

    /** As a new job, which does not count against itself. */
    Admission.Admitted admit(JobRequest request) throws RefusedException;
  }

  private final Readmission readmission;
  private final List<Job> unfinished;
  private final Submission old;

  /**
   * @param unfinished of one submission, at least one
   */
  public RequestEdits(Readmission readmission, List<Job> unfinished) {
    this.readmission = readmission;
    this.unfinished = unfinished;
    this.old = unfinished.get(0).submission();
  }

  /**
   * The jobs in sets that can each be given one new submission. If they are only part of an array,
   * each becomes an element with a submission of its own.
   *
   * @param unfinishedInAll how many the whole array has
   */
  public static List<List<Job>> apart(List<Job> unfinished, long unfinishedInAll) {
    Map<Optional<Integer>, List<Job>> sets = new LinkedHashMap<>();
    for (Job job : unfinished) {
      Job own = unfinished.size() < unfinishedInAll ? alone(job) : job;
      sets.computeIfAbsent(own.request().get(Timing.ELEMENT), key -> new ArrayList<>()).add(own);
    }
    return List.copyOf(sets.values());
  }

  private static Job alone(Job element) {
    Submission shared = element.submission();
    return element.with(
        shared.with(
            shared
                .request()
                .with(
                    Timing.ELEMENT,
                    element.id().index().orElseThrow(),
                    new Origin.Default("a change")),
            shared.queues()));
  }

  /** Refuses a change that comes too late for jobs that have all started. */
  public void checkInTime(JobId id, Change.Alter alter) throws RefusedException {
    if (!anyWaits() && !alter.suitsRunningJob()) {
      throw new RefusedException(new Refusal.AlreadyStarted(id));
    }
  }

  public Submission altered(Change.Alter alter) throws RefusedException {
    JobRequest request = alter.applyTo(old.request());
    if (!anyWaits()) {
      // It has its nodes, and only an operator can raise its limits, past the queue's if need be.
      checkMinimums(alter.changes(), unfinished.get(0).queue());
      return old.with(request, old.queues());
    }
    if (alter.keys().contains(Timing.DEPENDENCY)) {
      request = readmission.resolve(request);
    }
    return alter.keys().contains(Labels.QUEUES)
        ? admitted(request)
        : old.with(readmission.recheck(request, alter.changes(), old.queues()), old.queues());
  }

  public Submission moved(Change.Move move) throws RefusedException {
    if (move.keepsSize()) {
      checkMinimums(old.request(), move.queue());
    }
    JobRequest request =
        Defaults.removed(
            old.request(),
            readmission.site(),
            unfinished.get(0).queue(),
            fallback -> !(move.keepsSize() && fallback.has(Resources.CHUNKS)));

    return admitted(
        request.with(Labels.QUEUES, List.of(move.queue()), new Origin.CommandLine(move.queue())));
  }

  public boolean anyWaits() {
    return unfinished.stream().anyMatch(Job::isWaiting);
  }

  private void checkMinimums(JobRequest job, String queueName) throws RefusedException {
    Site site = readmission.site();
    Optional<QueueBounds.Breach> breach =
        site.queue(queueName)
            .flatMap(queue -> QueueBounds.breach(job, site, queue))
            .filter(found -> !found.refusal().tooLarge());
    if (breach.isPresent() && readmission.hasRules()) {
      throw new RefusedException(breach.get().refusal());
    }
  }

  private Submission admitted(JobRequest request) throws RefusedException {
    Admission.Admitted admitted = readmission.admit(request);
    return old.with(admitted.request(), admitted.queues());
  }
}
