package org.qferry.shims.lsf.list;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.model.cluster.Moment;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Timing;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.lsf.report.LongFormat;
import org.qferry.shims.lsf.view.LsfJob;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** One job's history, in {@code bhist}'s words. */
final class BhistEvents {
  private static final Map<String, String> CHANGES =
      Map.ofEntries(
          Map.entry("-q", "Job queue changes to : %s"),
          Map.entry("-m", "Hosts change to : %s"),
          Map.entry("-i", "Input file change to : %s"),
          Map.entry("-o", "Output file change to : %s"),
          Map.entry("-e", "Error file change to : %s"),
          Map.entry("-w", "Dependances condition changes to: %s"),
          Map.entry("-R", "Resource requirement changes to: %s"),
          Map.entry("-P", "Project name changes to : %s"),
          Map.entry("-u", "Mail user changes to : %s"),
          Map.entry("-W", "run limit changes to : %s (minutes)"),
          Map.entry("-c", "CPU limit changes to : %s (minutes)"),
          Map.entry("-M", "Memory limit changes to : %s (KB)"),
          Map.entry("-Z", "Job command changes to : %s"));

  private final Job job;
  private final List<Moment> moments;
  private final Instant end;
  private final Optional<Long> processId;

  BhistEvents(ShimCall call, Job job, List<Moment> moments) {
    this.job = job;
    this.moments = moments;
    this.end = job.ending().map(Ending::at).orElse(call.now().toInstant());
    this.processId =
        job.ending().flatMap(Ending::processId).or(() -> call.cluster().processId(job));
  }

  LsfJob shown() {
    return new LsfJob(job);
  }

  Set<String> changedOptions() {
    return moments.stream()
        .flatMap(moment -> moment.action().stream())
        .flatMap(action -> action.details().keySet().stream())
        .collect(Collectors.toSet());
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

  void print(LongFormat text) {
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
      for (String event : events) {
        List<String> lines =
            (event + (event.endsWith(":") || event.contains("\n") ? "" : ";")).lines().toList();
        text.print(moment.at(), lines.get(0));
        lines.stream().skip(1).forEach(text.out()::println);
      }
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
          case REORDER ->
              action.details().entrySet().stream()
                      .map(
                          place ->
                              "Job moved to position "
                                  + place.getValue()
                                  + " relative to <"
                                  + place.getKey()
                                  + ">")
                      .findFirst()
                      .orElse("Job moved within its queue")
                  + by;
          case ALTER ->
              action.details().containsKey(LsfJob.MESSAGES)
                  ? null
                  : "Parameters of the job are changed:" + changes(action.details());
          default -> null;
        });
  }

  private static String changes(Map<String, String> options) {
    return options.entrySet().stream()
        .map(
            option ->
                "\n\t\t\t "
                    + CHANGES
                        .getOrDefault(option.getKey(), option.getKey() + " changes to : %s")
                        .formatted(Text.plain(option.getValue()))
                    + ";")
        .collect(joining());
  }

  /** One moment can hold several steps, as when a job is released and starts at once. */
  private List<String> step(LsfJob before, LsfJob after) {
    List<String> events = new ArrayList<>();
    Optional<Instant> start = JobFacts.started(after.job());
    boolean newRun = start.isPresent() && !start.equals(JobFacts.started(before.job()));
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
        events.add("Suspended:  Waiting for re-scheduling after being resumed by user");
        events.add("Running");
      }
      after.job().ending().map(JobDescription::end).ifPresent(events::add);
      after
          .job()
          .ending()
          .filter(Ending::succeeded)
          .filter(end -> end.notes().isEmpty())
          .ifPresent(end -> events.add("Post job process done successfully"));
    }
    return events;
  }

  /** A process id is known only of the latest run. */
  private List<String> start(LsfJob started) {
    boolean latest = JobFacts.started(started.job()).equals(JobFacts.started(job));
    List<String> events =
        new ArrayList<>(List.of("Dispatched to " + LongFormat.hosts(started.slots())));
    if (latest && processId.isPresent()) {
      events.add("Starting (Pid " + processId.get() + ")");
      events.add(
          "Running with execution home <"
              + job.owner().home()
              + ">"
              + LongFormat.item("Execution CWD", started.startDirectory())
              + LongFormat.item("Execution Pid", processId.map(Object::toString)));
    }
    return events;
  }
}
