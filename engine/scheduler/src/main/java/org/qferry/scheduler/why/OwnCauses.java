package org.qferry.scheduler.why;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Sourced;
import org.qferry.model.why.Explanation.Cause;
import org.qferry.model.why.Explanation.Statement;
import org.qferry.scheduler.demand.Amounts;
import org.qferry.scheduler.demand.NodeRequirements;

/** What holds a job back before it even asks for nodes, and what ended it. */
record OwnCauses(Instant now) {
  /** Of a request that has not been submitted. */
  List<Cause> of(JobRequest request) {
    List<Cause> own = new ArrayList<>();
    if (request.is(Timing.HELD)) {
      own.add(
          Cause.of(
              "it asks to be held until it is released",
              request.origin(Timing.HELD).stream().toList()));
    }
    request
        .sourced(Timing.DEPENDENCY)
        .ifPresent(
            d ->
                own.add(
                    Cause.of(
                        "it waits until " + DependencyText.of(d.value()), List.of(d.origin()))));
    request
        .get(Timing.BEGIN)
        .filter(now::isBefore)
        .ifPresent(begin -> own.add(beforeBegin(request)));
    return own;
  }

  Optional<Cause> of(Job job, WaitReason reason) {
    JobRequest request = job.request();
    if (job.runsOnOldSystem() || job.holds().contains(Job.Hold.CARRY)) {
      return Optional.of(
          Cause.of(
              job.runsOnOldSystem()
                  ? "it still runs on the old nodes"
                  : "it waits for qferry carry to end",
              List.of()));
    } else if (reason instanceof WaitReason.Held) {
      String holds =
          job.holds().stream()
              .sorted()
              .map(hold -> hold.name().toLowerCase(Locale.ROOT))
              .collect(joining(" and "));
      return Optional.of(
          Cause.of(
              "it is held (" + holds + " hold) until it is released",
              request.origin(Timing.HELD).stream().toList()));
    } else if (reason instanceof WaitReason.OnDependency on) {
      return Optional.of(
          Cause.of(
              "it waits until " + DependencyText.of(on.unmet()),
              request.origin(Timing.DEPENDENCY).stream().toList()));
    } else if (reason instanceof WaitReason.BeforeRetry) {
      return Optional.of(
          Cause.of(
              request.has(Launch.STAGE_IN) && !request.has(Launch.BEFORE_COMMAND)
                  ? "a file could not be staged in, or its prologue failed; it is tried again every 30 minutes"
                  : "the command before its script failed, and it will be tried again shortly",
              Stream.of(Launch.BEFORE_COMMAND, Launch.STAGE_IN, Launch.PROLOGUE)
                  .flatMap(key -> request.origin(key).stream())
                  .toList()));
    } else if (reason instanceof WaitReason.JobGroupLimit limit) {
      return Optional.of(
          Cause.of(
              "job group " + limit.group() + " has as many jobs running as it may",
              request.origin(Labels.JOB_GROUP).stream().toList()));
    } else if (reason instanceof WaitReason.OverQuota over
        && over.party().name(Scope.Dimension.HOST).isPresent()) {
      return Optional.of(Causes.of(over));
    } else if (reason instanceof WaitReason.ArrayLimit limit) {
      return Optional.of(
          Cause.of(
              "its array may run only " + Amounts.of(limit.atOnce(), "element") + " at once",
              request.origin(Timing.ARRAY).stream().toList()));
    }
    return reason instanceof WaitReason.BeforeBeginTime
        ? Optional.of(beforeBegin(request))
        : Optional.empty();
  }

  private Cause beforeBegin(JobRequest request) {
    Sourced<Instant> begin = request.sourced(Timing.BEGIN).orElseThrow();
    return Cause.of(
        "it may not start for another " + Amounts.of(Duration.between(now, begin.value())),
        List.of(begin.origin()));
  }

  static Cause ended(Job job, Ending ending) {
    JobRequest request = job.request();
    String status =
        ending
            .exit()
            .map(
                exit ->
                    exit instanceof Ending.Exit.BySignal by
                        ? " by signal " + by.signal()
                        : " with exit code " + exit.shellStatus())
            .orElse("");
    Statement what =
        switch (ending.cause()) {
          case BY_ITSELF -> Statement.of("it ended" + status);
          case CANCELLED -> Statement.of("it was cancelled");
          case TIME_LIMIT ->
              new Statement(
                  "it reached its time limit",
                  Stream.concat(
                          request.origin(Limits.WALLTIME).stream(),
                          request.origin(Timing.DEADLINE).stream())
                      .toList());
          case MEMORY_LIMIT ->
              new Statement(
                  "it used more memory than it asked for",
                  NodeRequirements.memoryOrigin(request, request.chunks().get(0)).stream()
                      .toList());
          case UNMEETABLE_DEPENDENCY ->
              new Statement(
                  "it was removed because its dependency could no longer be met",
                  request.origin(Timing.DEPENDENCY).stream().toList());
          case LAUNCH_FAILED, NOT_READY, SETUP_FAILED -> Statement.of("it could not be started");
          case LOST -> Statement.of("its processes vanished, as when the machine restarts");
        };
    return new Cause(what, List.of(), ending.notes().stream().map(Statement::of).toList());
  }
}
