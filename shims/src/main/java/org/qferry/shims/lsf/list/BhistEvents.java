package org.qferry.shims.lsf.list;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Timing;
import org.qferry.shims.lsf.report.Paragraphs;
import org.qferry.shims.lsf.view.LsfCall;
import org.qferry.shims.lsf.view.LsfJob;

/** One job's history, in {@code bhist}'s words. */
final class BhistEvents {
  private final Job job;
  private final List<Moment> moments;
  private final Instant end;
  private final Optional<Long> processId;

  BhistEvents(LsfCall asked, Job job) throws IOException {
    this.job = job;
    this.moments = asked.cluster().history(job);
    this.end = job.ending().map(Ending::at).orElse(asked.call().now().toInstant());
    this.processId =
        job.ending().flatMap(Ending::processId).or(() -> asked.cluster().processId(job));
  }

  LsfJob shown() {
    return new LsfJob(job);
  }

  Instant end() {
    return end;
  }

  private LsfJob asAt(Moment moment) {
    return new LsfJob(job.in(moment.state()).withHolds(moment.holds()));
  }

  /** The time between an end and a requeue is in no state. */
  Map<String, Long> secondsByStatus() {
    Map<String, Long> spent = new HashMap<>();
    for (int n = 0; n < moments.size(); n++) {
      Moment moment = moments.get(n);
      Instant until = n + 1 < moments.size() ? moments.get(n + 1).at() : end;
      if (!asAt(moment).job().isFinished()) {
        spent.merge(
            asAt(moment).status(),
            Math.max(0, until.getEpochSecond() - moment.at().getEpochSecond()),
            Long::sum);
      }
    }
    return spent;
  }

  void tell(Paragraphs text) {
    Moment before =
        new Moment(
            job.submission().submitted(),
            Optional.empty(),
            job.submission().firstQueue(),
            new JobState.Waiting(new WaitReason.Undecided()),
            job.request().is(Timing.HELD) ? Set.of(Job.Hold.USER) : Set.of());
    for (Moment moment : moments) {
      List<String> events = new ArrayList<>();
      boolean moved = !moment.queue().equals(before.queue());
      moment.action().flatMap(action -> action(action, moment, moved)).ifPresent(events::add);
      events.addAll(step(asAt(before), asAt(moment)));
      events.forEach(event -> text.print(moment.at(), event + ";"));
      before = moment;
    }
  }

  private static Optional<String> action(Moment.Action action, Moment moment, boolean moved) {
    String by = " by user or administrator <" + action.user() + ">";
    if (moved && !action.kind().equals(Moment.Kind.SUBMIT)) {
      return Optional.of("Switched to Queue <" + moment.queue() + ">" + by);
    }
    return Optional.ofNullable(
        switch (action.kind()) {
          case CANCEL, PURGE -> "Signal <KILL> requested" + by;
          case SEND -> "Signal requested" + by;
          case REQUEUE -> "Signal <REQUEUE_PEND> requested" + by;
          case REORDER -> "Job moved within its queue" + by;
          case ALTER -> "Parameters of the job are changed:";
          default -> null;
        });
  }

  /** One moment can hold several steps, as when a job is released and starts at once. */
  private List<String> step(LsfJob before, LsfJob after) {
    List<String> events = new ArrayList<>();
    Optional<Instant> earlierStart = before.job().run().map(Run::started);
    boolean newRun =
        after.job().run().isPresent() && !after.job().run().map(Run::started).equals(earlierStart);
    if (before.status().equals("PSUSP")
        && after.job().holds().isEmpty()
        && (newRun || after.job().isWaiting())) {
      events.add("Pending: Waiting for scheduling after resumed by user");
    } else if (!before.job().isWaiting() && (newRun || after.job().isWaiting())) {
      events.add("Pending: Requeued job is waiting for rescheduling");
    }
    if (newRun) {
      events.addAll(start(after));
    }
    if (!after.status().equals(before.status())) {
      if (after.status().endsWith("SUSP")) {
        events.add(
            "Suspended by the user or administrator"
                + (after.job().isWaiting() ? " while pending" : ""));
      } else if (before.isSuspended() && after.job().isRunning()) {
        events.add("Running");
      }
      after.job().ending().map(JobDescription::end).ifPresent(events::add);
    }
    return events;
  }

  /** A process id is known only of the latest run. */
  private List<String> start(LsfJob started) {
    boolean latest = started.job().run().map(Run::started).equals(job.run().map(Run::started));
    List<String> events =
        new ArrayList<>(List.of("Dispatched to " + Paragraphs.hosts(started.slots())));
    processId
        .filter(pid -> latest)
        .ifPresent(
            pid -> {
              events.add("Starting (Pid " + pid + ")");
              events.add(
                  "Running with execution home <"
                      + job.owner().home()
                      + ">"
                      + Paragraphs.item("Execution CWD", started.startDirectory())
                      + Paragraphs.item("Execution Pid", pid.toString()));
            });
    return events;
  }
}
