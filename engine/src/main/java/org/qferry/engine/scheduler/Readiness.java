package org.qferry.engine.scheduler;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.qferry.engine.admission.Admission;
import org.qferry.engine.admission.Prospect;
import org.qferry.engine.dependency.Conditions;
import org.qferry.engine.dependency.Verdict;
import org.qferry.engine.dispatch.Claimant;
import org.qferry.engine.dispatch.Dispatcher;
import org.qferry.engine.dispatch.Ticket;
import org.qferry.engine.jobs.JobTable;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Submission;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Timing;

/** Finds what, other than a lack of room, keeps the jobs of one submission from starting. */
final class Readiness {
  private final Submission submission;
  private final Admission admission;
  private final Dispatcher dispatcher;
  private final JobTable table;
  private @Nullable List<Prospect> prospects;

  /**
   * @param end why the job is to end without starting
   * @param obstacle absent if it is ready
   * @param recheck when the mere passing of time will change this
   */
  record Finding(
      Optional<Ending.Cause> end,
      Optional<WaitReason> obstacle,
      List<Ticket> tickets,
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
    Optional<Verdict> verdict =
        request
            .get(Timing.DEPENDENCY)
            .map(condition -> Conditions.judge(condition, job, table, now));
    Optional<Ending.Cause> end = Optional.empty();
    if (deadline.filter(at -> !at.isAfter(now)).isPresent()) {
      end = Optional.of(Ending.Cause.TIME_LIMIT);
    } else if (verdict.filter(Verdict::isUnmeetable).isPresent()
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
    List<Ticket> tickets =
        obstacle.isPresent() ? List.of() : tickets(Claimant.of(job), now, barred::add);
    Optional<Instant> recheck =
        Lifecycle.sooner(
            Lifecycle.sooner(deadline, begin),
            Lifecycle.sooner(retry, verdict.flatMap(Verdict::recheck)));
    return new Finding(
        end,
        tickets.isEmpty() ? obstacle.or(() -> barred.stream().findFirst()) : obstacle,
        tickets,
        recheck);
  }

  private static WaitReason reason(Verdict verdict) {
    return verdict.settled()
        ? new WaitReason.DependencyUnmeetable(verdict.cause())
        : new WaitReason.OnDependency(verdict.cause());
  }

  /**
   * One for each queue that is open to a job.
   *
   * @param barred is told why each of the others is not
   */
  List<Ticket> tickets(Claimant who, Instant now, Consumer<WaitReason> barred) {
    List<Ticket> tickets = new ArrayList<>(1);
    for (Prospect prospect : prospects()) {
      if (prospect instanceof Prospect.Open open) {
        Ticket ticket = dispatcher.ticket(who, tickets.size(), open.demand(), open.request());
        dispatcher.barred(ticket, now).ifPresentOrElse(barred, () -> tickets.add(ticket));
      } else {
        barred.accept(((Prospect.Barred) prospect).reason());
      }
    }
    return tickets;
  }

  private List<Prospect> prospects() {
    if (prospects == null) {
      prospects = admission.prospects(submission.request(), submission.queues());
    }
    return prospects;
  }
}
