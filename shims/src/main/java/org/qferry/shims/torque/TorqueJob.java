package org.qferry.shims.torque;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.JobRequest;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/**
 * A job as Torque shows it.
 *
 * @param jobs one job or element, or all of an array's elements
 * @param isWholeArray whether this is an array's one line
 */
record TorqueJob(List<Job> jobs, boolean isWholeArray, Cluster cluster) {
  /** An array shows the first of these states that any of its elements is in. */
  private static final String STATES_BY_RANK = "RESQWHC";

  private static final int DELETED = 256 + Signal.TERM.number();

  Job first() {
    return jobs.get(0);
  }

  /** Absent for a whole array, which itself never runs. */
  Optional<Run> run() {
    return isWholeArray ? Optional.empty() : first().run();
  }

  String id() {
    return isWholeArray
        ? TorqueIds.of(first().submission(), cluster)
        : TorqueIds.of(first().id(), cluster);
  }

  String name() {
    OptionalInt index = first().id().index();
    return JobFacts.name(first())
        + (index.isPresent() && !isWholeArray ? "-" + index.getAsInt() : "");
  }

  char state() {
    return STATES_BY_RANK.charAt(
        jobs.stream().mapToInt(job -> STATES_BY_RANK.indexOf(state(job))).min().orElseThrow());
  }

  static char state(Job job) {
    if (job.state() instanceof JobState.Running running) {
      return switch (running.phase()) {
        case ACTIVE -> 'R';
        case SUSPENDED -> 'S';
        case CANCELLING -> 'E';
      };
    } else if (job.state() instanceof JobState.Waiting waiting) {
      boolean held =
          !job.holds().isEmpty()
              || isOnDependency(job)
              || waiting.reason() instanceof WaitReason.ArrayLimit;
      return held ? 'H' : waiting.reason() instanceof WaitReason.BeforeBeginTime ? 'W' : 'Q';
    }
    return 'C';
  }

  private static boolean isOnDependency(Job job) {
    return JobFacts.waitReason(job)
        .filter(
            reason ->
                reason instanceof WaitReason.OnDependency
                    || reason instanceof WaitReason.DependencyUnmeetable)
        .isPresent();
  }

  String holds() {
    Set<Job.Hold> holds = first().holds();
    String letters =
        (holds.contains(Job.Hold.SYSTEM) || isOnDependency(first()) ? "s" : "")
            + (holds.contains(Job.Hold.OPERATOR) ? "o" : "")
            + (holds.contains(Job.Hold.USER) ? "u" : "");
    return letters.isEmpty() ? "n" : letters;
  }

  /** {@code n01/0-1+n02/0-1}. */
  Optional<String> execHost() {
    return run()
        .map(
            run ->
                run.allocation().nodes().stream()
                    .map(share -> share.node() + "/" + Text.ranges(share.cpuIds()))
                    .collect(joining("+")));
  }

  Optional<Integer> exitStatus() {
    return isWholeArray ? Optional.empty() : first().ending().flatMap(TorqueJob::exitStatus);
  }

  private static Optional<Integer> exitStatus(Ending ending) {
    return switch (ending.cause()) {
      case TIME_LIMIT -> Optional.of(-11);
      case MEMORY_LIMIT -> Optional.of(-10);
      case LAUNCH_FAILED, NOT_READY -> Optional.of(-1);
      case LOST -> Optional.of(-4);
      case UNMEETABLE_DEPENDENCY -> Optional.of(DELETED);
      case BY_ITSELF, CANCELLED ->
          ending
              .exit()
              .map(
                  exit ->
                      exit instanceof Ending.Exit.BySignal killed
                          ? 256 + killed.signal().number()
                          : exit.shellStatus());
    };
  }

  /** As written, or as Torque would have it for a job of another dialect. */
  Map<String, String> resources() {
    String prefix = "Resource_List.";
    JobRequest request = first().request();
    Map<String, String> resources = new LinkedHashMap<>();
    request
        .attributes()
        .forEach(
            (name, text) -> {
              if (name.startsWith(prefix)) {
                resources.put(name.substring(prefix.length()), text);
              }
            });
    JobFacts.timeLimit(first()).ifPresent(limit -> resources.put("walltime", Text.hours(limit)));
    if (request.dialect() != Dialect.PBS) {
      resources.putIfAbsent("nodect", Integer.toString(JobFacts.nodes(first())));
      resources.putIfAbsent("procs", Integer.toString(JobFacts.cpus(first())));
    }
    return resources;
  }
}
