package org.qferry.shims.torque.view;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Ending;
import org.qferry.model.job.Job;
import org.qferry.model.job.JobState;
import org.qferry.model.job.RefusedException;
import org.qferry.model.job.Run;
import org.qferry.model.job.WaitReason;
import org.qferry.model.quantity.Signal;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Dependency;
import org.qferry.model.site.Queue;
import org.qferry.model.text.Ranges;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/**
 * A job as Torque shows it.
 *
 * @param jobs one job or element, or all of an array's elements
 * @param isWholeArray whether this is an array's one line
 */
public record TorqueJob(List<Job> jobs, boolean isWholeArray, Cluster cluster) {
  /** An array shows the first of these states that any of its elements is in. */
  private static final String STATES_BY_RANK = "RESQWHC";

  /** A hold that only the scheduler knows of does not show in Torque. */
  private static final Set<Job.Hold> OWN_HOLDS =
      Set.of(Job.Hold.USER, Job.Hold.OPERATOR, Job.Hold.SYSTEM);

  /** The attribute of an element that has been given a name, to which no index is added. */
  public static final String ELEMENT_NAME = "element_name";

  public static final int DELETED = 256 + Signal.TERM.number();

  public TorqueJob(Job job, Cluster cluster) {
    this(List.of(job), false, cluster);
  }

  /** Of an array, one that has not been changed alone, if there is any. */
  public Job first() {
    return jobs.size() == 1
        ? jobs.get(0)
        : jobs.stream()
            .filter(job -> !job.request().has(Timing.ELEMENT))
            .findFirst()
            .orElse(jobs.get(0));
  }

  /** Absent for a whole array, which itself never runs. */
  public Optional<Run> run() {
    return isWholeArray ? Optional.empty() : first().run();
  }

  public String id() {
    return isWholeArray
        ? TorqueIds.of(first().submission(), cluster)
        : TorqueIds.of(first().id(), cluster);
  }

  public String name() {
    return isWholeArray ? JobFacts.name(first()) : name(first());
  }

  public static String name(Job job) {
    return JobFacts.name(job)
        + (job.id().index().isPresent() && job.request().attribute(ELEMENT_NAME).isEmpty()
            ? "-" + job.id().index().getAsInt()
            : "");
  }

  public static String owner(Job job) {
    return job.owner().user() + "@" + job.submission().submitter().host();
  }

  public static String group(Job job) {
    return job.request().get(Labels.GROUP).orElse(job.owner().group());
  }

  /** When it was submitted, or was due to begin if that is later. */
  public static Instant eligible(Job job) {
    Instant submitted = job.submission().submitted();
    return job.request().get(Timing.BEGIN).filter(submitted::isBefore).orElse(submitted);
  }

  public char state() {
    int rank = STATES_BY_RANK.length() - 1;
    for (Job job : jobs) {
      rank = Math.min(rank, STATES_BY_RANK.indexOf(state(job)));
    }
    // An array stays queued from when any element has been released until all have ended.
    boolean hasBegun = isWholeArray && jobs.stream().anyMatch(job -> job.run().isPresent());
    return hasBegun && STATES_BY_RANK.charAt(rank) == 'H' ? 'Q' : STATES_BY_RANK.charAt(rank);
  }

  public static char state(Job job) {
    if (job.state() instanceof JobState.Running running) {
      return switch (running.phase()) {
        case ACTIVE -> 'R';
        case SUSPENDED -> 'S';
        case CANCELLING -> 'E';
      };
    } else if (job.runsOnOldSystem()) {
      return 'R';
    } else if (job.state() instanceof JobState.Waiting waiting) {
      boolean held =
          !Collections.disjoint(job.holds(), OWN_HOLDS)
              || isOnDependency(job)
              || waiting.reason() instanceof WaitReason.ArrayLimit;
      return held
          ? 'H'
          : waiting.reason() instanceof WaitReason.BeforeBeginTime
                  || waiting.reason() instanceof WaitReason.BeforeRetry
              ? 'W'
              : 'Q';
    }
    return 'C';
  }

  /** For each set of state letters, how many of the jobs are in one of them. */
  public static Object[] counts(List<Job> jobs, String... states) {
    return Stream.of(states)
        .map(letters -> jobs.stream().filter(job -> letters.indexOf(state(job)) >= 0).count())
        .toArray();
  }

  /** Whether its queue only passes jobs on. */
  public boolean isInRoutingQueue() {
    return cluster.site().queue(first().queue()).filter(Queue::routes).isPresent();
  }

  private static boolean isOnDependency(Job job) {
    WaitReason reason = JobFacts.waitReason(job).orElse(null);
    return reason instanceof WaitReason.OnDependency
        || reason instanceof WaitReason.DependencyUnmeetable;
  }

  /** A job that is held, or was deleted unrun, has no reason to wait that would say so. */
  private boolean hasOpenDependency() {
    try {
      Optional<Dependency> dependency = first().request().get(Timing.DEPENDENCY);
      return (first().isWaiting() ? !first().holds().isEmpty() : run().isEmpty())
          && dependency.isPresent()
          && !cluster.judge(first().owner(), dependency.get()).holds();
    } catch (RefusedException e) {
      throw new IllegalStateException("a submitted job's dependency has no names", e);
    }
  }

  public String holds() {
    Set<Job.Hold> holds = first().holds();
    String letters =
        (holds.contains(Job.Hold.SYSTEM) || isOnDependency(first()) || hasOpenDependency()
                ? "s"
                : "")
            + (holds.contains(Job.Hold.OPERATOR) ? "o" : "")
            + (holds.contains(Job.Hold.USER) ? "u" : "");
    return letters.isEmpty() ? "n" : letters;
  }

  /** {@code n01/0-1+n02/0-1}. */
  public Optional<String> execHost() {
    return run().map(TorqueJob::execHost);
  }

  public static String execHost(Run run) {
    return run.allocation().nodes().stream()
        .map(share -> share.node() + "/" + Ranges.of(share.cpuIds()))
        .collect(joining("+"));
  }

  Optional<Integer> exitStatus() {
    return isWholeArray ? Optional.empty() : first().ending().flatMap(TorqueJob::exitStatus);
  }

  public static Optional<Integer> exitStatus(Ending ending) {
    return switch (ending.cause()) {
      case TIME_LIMIT -> Optional.of(-11);
      case MEMORY_LIMIT -> Optional.of(-10);
      case LAUNCH_FAILED, NOT_READY -> Optional.of(-1);
      case SETUP_FAILED -> Optional.of(-2);
      case LOST -> Optional.of(-4);
      case UNMEETABLE_DEPENDENCY -> Optional.of(DELETED);
      case BY_ITSELF, CANCELLED ->
          ending.exit().orElse(null) instanceof Ending.Exit.BySignal killed
              ? Optional.of(256 + killed.signal().number())
              : ending.exit().map(Ending.Exit::shellStatus);
    };
  }

  /** As written, or as Torque would have it for a job of another dialect. */
  public Map<String, String> resources() {
    return resources(first(), false);
  }

  /**
   * @param forManager with what Torque works out for its scheduler
   */
  public static Map<String, String> resources(Job job, boolean forManager) {
    String prefix = "Resource_List.";
    JobRequest request = job.request();
    Map<String, String> resources = new LinkedHashMap<>();
    for (Map.Entry<String, String> attribute : request.attributes().entrySet()) {
      if (attribute.getKey().startsWith(prefix)) {
        resources.put(attribute.getKey().substring(prefix.length()), attribute.getValue());
      }
    }
    JobFacts.timeLimit(job).ifPresent(limit -> resources.put("walltime", Text.hours(limit)));
    if (!request.isWrittenFor(Dialect.PBS)) {
      resources.putIfAbsent("nodect", Integer.toString(JobFacts.nodes(job)));
      resources.putIfAbsent("procs", Integer.toString(JobFacts.cpus(job)));
    }
    if (forManager && resources.containsKey("nodes")) {
      resources.put("neednodes", resources.get("nodes"));
    }
    return resources;
  }
}
