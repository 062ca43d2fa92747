package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.admission.QueueEligibility;
import org.qferry.scheduler.dependency.DependencyEvaluator;
import org.qferry.scheduler.dependency.DependencyState;
import org.qferry.scheduler.dispatch.Candidate;
import org.qferry.scheduler.dispatch.Dispatcher;
import org.qferry.scheduler.dispatch.QueueEntry;
import org.qferry.scheduler.jobs.JobTable;

/** Finds what, other than a lack of room, keeps the jobs of one submission from starting. */
final class Readiness {
  private final Submission submission;
  private final Admission admission;
  private final Dispatcher dispatcher;
  private final JobTable table;
  private @Nullable List<QueueEligibility> prospects;

  /**
   * @param end why the job is to end without starting
   * @param obstacle absent if it is ready
   * @param recheck when the mere passing of time will change this
   */
  record Finding(
      Optional<Ending.Cause> end,
      Optional<WaitReason> obstacle,
      List<QueueEntry> queueEntries,
      Optional<Instant> recheck) {}

  Readiness(Submission submission, Admission admission, Dispatcher dispatcher, JobTable table) {
    this.dispatcher = dispatcher;
    this.submission = submission;
    this.admission = admission;
    this.table = table;
  }

  Finding of(Job job, Instant now) {
    JobRequest request = submission.request();
    Optional<Instant> deadline = request.get(Timing.DEADLINE);
    Optional<Instant> begin = request.get(Timing.BEGIN).filter(now::isBefore);
    Optional<Instant> retry =
        job.state() instanceof JobState.Waiting waiting
                && waiting.reason() instanceof WaitReason.BeforeRetry again
            ? Optional.of(again.retry()).filter(now::isBefore)
            : Optional.empty();
    Optional<DependencyState> verdict =
        request
            .get(Timing.DEPENDENCY)
            .map(condition -> DependencyEvaluator.judge(condition, job, table, now));
    Optional<Ending.Cause> end = Optional.empty();
    if (deadline.filter(at -> !at.isAfter(now)).isPresent()) {
      end = Optional.of(Ending.Cause.TIME_LIMIT);
    } else if (verdict.filter(DependencyState::isUnmeetable).isPresent()
        && request.is(Timing.CANCEL_IF_UNMEETABLE)) {
      end = Optional.of(Ending.Cause.UNMEETABLE_DEPENDENCY);
    }
    Optional<WaitReason> obstacle =
        Optional.<WaitReason>of(new WaitReason.Held())
            .filter(held -> !job.holds().isEmpty())
            .or(() -> verdict.filter(v -> !v.holds()).map(Readiness::reason))
            .or(() -> begin.map(WaitReason.BeforeBeginTime::new))
            .or(() -> retry.map(WaitReason.BeforeRetry::new));
    List<WaitReason> barred = new ArrayList<>();
    List<QueueEntry> queueEntries =
        obstacle.isPresent() ? List.of() : queueEntries(Candidate.of(job), now, barred::add);
    Optional<Instant> recheck =
        Lifecycle.sooner(
            Lifecycle.sooner(deadline, begin),
            Lifecycle.sooner(retry, verdict.flatMap(DependencyState::recheck)));
    return new Finding(
        end,
        queueEntries.isEmpty() ? obstacle.or(() -> barred.stream().findFirst()) : obstacle,
        queueEntries,
        recheck);
  }

  private static WaitReason reason(DependencyState verdict) {
    return verdict.settled()
        ? new WaitReason.DependencyUnmeetable(verdict.cause())
        : new WaitReason.OnDependency(verdict.cause());
  }

  /**
   * One for each queue that is open to a job.
   *
   * @param barred is told why each of the others is not
   */
  List<QueueEntry> queueEntries(Candidate who, Instant now, Consumer<WaitReason> barred) {
    List<QueueEntry> queueEntries = new ArrayList<>(1);
    for (QueueEligibility prospect : prospects()) {
      if (prospect instanceof QueueEligibility.Open open) {
        QueueEntry queueEntry =
            dispatcher.queueEntry(who, queueEntries.size(), open.demand(), open.request());
        dispatcher
            .barred(queueEntry, now)
            .ifPresentOrElse(barred, () -> queueEntries.add(queueEntry));
      } else {
        barred.accept(((QueueEligibility.Barred) prospect).reason());
      }
    }
    return queueEntries;
  }

  private List<QueueEligibility> prospects() {
    if (prospects == null) {
      prospects = admission.prospects(submission.request(), submission.queues());
    }
    return prospects;
  }
}
