package org.qferry.shims.maui.view;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Reports;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.job.WaitReason;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.Labels;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;
import org.qferry.shims.torque.view.TorqueIds;
import org.qferry.shims.torque.view.TorqueJob;

/**
 * An unfinished job as Maui shows it. Maui forgets a job as soon as it ends.
 *
 * @param isInLine it only lacks room, so whatever keeps it from its nodes will pass
 * @param blockedBy Slurm's name for the limit or rule that keeps it back
 */
public record MauiJob(Job job, boolean isInLine, Optional<String> blockedBy) {
  /**
   * The attribute that says which of Maui's holds a {@link Job.Hold#SCHEDULER} stands for, as
   * letters.
   */
  public static final String HOLD_KINDS = "scheduler_holds";

  public static final long SYSTEM_PRIORITIES = 1_000_000_000;

  public MauiJob(Job job, boolean isInLine) {
    this(job, isInLine, Optional.empty());
  }

  public static List<MauiJob> all(Cluster cluster) {
    return unfinished(cluster.unfinishedJobs(), cluster);
  }

  /** The job, or an array's elements. */
  public static List<MauiJob> named(String name, Cluster cluster) {
    return unfinished(TorqueIds.parse(name).map(cluster::jobs).orElse(List.of()), cluster);
  }

  /** The jobs that only lack room, in the scheduler's order. */
  public static Map<JobId, Schedule.Entry> waiting(Cluster cluster) {
    Map<JobId, Schedule.Entry> entries = new LinkedHashMap<>();
    cluster.schedule().waiting().forEach(entry -> entries.putIfAbsent(entry.job(), entry));
    return entries;
  }

  private static List<MauiJob> unfinished(List<Job> jobs, Cluster cluster) {
    Set<JobId> inLine = waiting(cluster).keySet();
    Map<JobId, String> blocked = cluster.reports().map(Reports::blocked).orElse(Map.of());
    return JobFacts.withQuotas(jobs, cluster).stream()
        .filter(job -> !job.isFinished())
        .map(
            job ->
                new MauiJob(
                    job, inLine.contains(job.id()), Optional.ofNullable(blocked.get(job.id()))))
        .toList();
  }

  public String name() {
    return job.id().toString();
  }

  public String user() {
    return job.owner().user();
  }

  public String group() {
    return TorqueJob.group(job);
  }

  public Optional<String> account() {
    return job.request().get(Labels.ACCOUNT).map(Text::plain);
  }

  public String qos() {
    return job.request().get(Labels.QOS).map(Text::plain).orElse("DEFAULT");
  }

  public int processors() {
    return JobFacts.cpus(job);
  }

  public Duration walltime() {
    return JobFacts.timeLimit(job).orElse(MauiText.LONGEST);
  }

  public Optional<Instant> started() {
    return JobFacts.started(job);
  }

  public Instant submitted() {
    return job.submission().submitted();
  }

  public String arch() {
    return job.request().get(Hosts.ARCH).map(Text::plain).orElse(MauiText.NONE);
  }

  public Duration queued(Instant now) {
    return Duration.between(job.submission().submitted(), started().orElse(now));
  }

  public double expansion(Instant now) {
    return 1 + (double) queued(now).toSeconds() / Math.max(1, walltime().toSeconds());
  }

  /** One that a manager has set lies above any that the formula can give. */
  public double priority(Schedule.Entry entry) {
    return job.priority().isPresent()
        ? SYSTEM_PRIORITIES + job.priority().getAsLong()
        : entry.priority().value();
  }

  /** Some of {@code u}, {@code s} and {@code b}. */
  public String holdKinds() {
    return job.holds().contains(Job.Hold.SCHEDULER)
        ? job.request().attribute(HOLD_KINDS).filter(kinds -> !kinds.isEmpty()).orElse("b")
        : "";
  }

  public List<String> holds() {
    return Stream.of("User", "System", "Batch")
        .filter(kind -> holdKinds().indexOf(Character.toLowerCase(kind.charAt(0))) >= 0)
        .toList();
  }

  public String state() {
    return switch (TorqueJob.state(job)) {
      case 'R', 'E' -> "Running";
      case 'S' -> "Suspended";
      case 'H' -> "Hold";
      case 'W' -> "NotQueued";
      default ->
          holds().stream()
              .findFirst()
              .map(kind -> kind + "Hold")
              .orElse(deferral().isPresent() ? "Deferred" : "Idle");
    };
  }

  /** Why it fits nowhere, even later. */
  public Optional<String> deferral() {
    WaitReason reason = JobFacts.waitReason(job).orElse(null);
    if (reason instanceof WaitReason.NodesUnavailable unavailable && !isInLine) {
      return Optional.of(
          "it needs nodes that are down, offline or reserved: "
              + HostLists.compress(unavailable.nodes()));
    } else if (reason instanceof WaitReason.OutsideQueueLimit outside) {
      return Optional.of(outside.limit().describe());
    }
    return reason instanceof WaitReason.NeverFits never
        ? Optional.of(Text.plain(never.why().describe()))
        : Optional.empty();
  }

  /**
   * The rule that keeps an idle job from being looked at.
   *
   * @param soft in terms of the soft limit, where there is one
   */
  public Optional<String> violation(boolean soft) {
    WaitReason reason = JobFacts.waitReason(job).orElse(null);
    if (reason instanceof WaitReason.OverQuota over) {
      Quota quota = over.quota();
      boolean ofIdleJobs = quota.measure() == Quota.Measure.ELIGIBLE_JOBS;
      return Optional.of(
          "violates %s %s %s limit of %d for %s  (R: %d, U: %d)"
              .formatted(
                  ofIdleJobs ? "idle" : "active",
                  soft ? "SOFT" : "HARD",
                  ofIdleJobs ? "MAXJOB" : limitName(quota),
                  soft ? quota.softLimit().orElse(quota.limit()) : quota.limit(),
                  party(over.party()),
                  over.adds(),
                  over.used()));
    }
    return reason instanceof WaitReason.QueueStopped stopped
        ? Optional.of("class '" + stopped.queue() + "' is not started")
        : blockedBy.map(rule -> "violates Slurm's policy (" + Text.plain(rule) + ")");
  }

  public boolean isBlocked() {
    return job.isWaiting() && (!state().equals("Idle") || violation(false).isPresent());
  }

  /** Whether it is Torque that keeps it back, by a hold or a start time, and not Maui. */
  public boolean isKeptByServer() {
    return "HW".indexOf(TorqueJob.state(job)) >= 0;
  }

  public static String limitName(Quota quota) {
    return switch (quota.measure()) {
      case JOBS -> "MAXJOB";
      case CPUS -> "MAXPROC";
      case NODES -> "MAXNODE";
      case MEGABYTES -> "MAXMEM";
      case CPU_SECONDS -> "MAXPS";
      case WALLTIME_SECONDS -> "MAXWC";
      case CPU_EQUIVALENTS -> "MAXPE";
      case ELIGIBLE_JOBS -> "MAXIJOB";
      case UNFINISHED_JOBS, WAITING_JOBS -> "MAXQUEUED";
    };
  }

  public static String kind(Scope.Dimension dimension) {
    return switch (dimension) {
      case QUEUE -> "class";
      case ACCOUNT -> "acct";
      case HOST -> "node";
      case USER, GROUP, QOS -> dimension.name().toLowerCase(Locale.ROOT);
    };
  }

  private static String party(Scope scope) {
    return scope.names().isEmpty()
        ? "the system"
        : scope.names().entrySet().stream()
            .map(part -> kind(part.getKey()) + " " + Text.plain(part.getValue()))
            .collect(joining(" "));
  }
}
