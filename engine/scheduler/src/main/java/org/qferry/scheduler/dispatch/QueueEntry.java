package org.qferry.scheduler.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Queue;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.policy.JobCredentials;
import org.qferry.scheduler.policy.JobSize;
import org.qferry.scheduler.policy.Priorities;
import org.qferry.scheduler.policy.Quotas;

/** A ready job's place in one queue. A job has one for each queue that it may run in. */
public final class QueueEntry {
  /** The order in which jobs are served. */
  static final Comparator<QueueEntry> ORDER =
      (a, b) -> {
        int order = Integer.compare(b.tier, a.tier);
        order = order != 0 ? order : Double.compare(b.priority, a.priority);
        order = order != 0 ? order : Long.compare(a.rank, b.rank);
        order = order != 0 ? order : a.job().compareTo(b.job());
        return order != 0 ? order : Integer.compare(a.choice, b.choice);
      };

  /** What a plan assumes of a job with no time limit. */
  static final Duration FOR_EVER = Duration.ofDays(365);

  private static final BitSet NO_NODES = new BitSet();

  private final Candidate who;
  private final int choice;
  private final JobCredentials credentials;
  private final Quotas.Rules quotas;
  private final boolean policed;
  private final Demand demand;
  private final JobRequest request;
  private final JobSize extent;

  // A pass reads these of hundreds of queue entries, so they are worked out once.
  private final int tier;
  private final long rank;
  private final long fewestSeconds;
  private final long fewestIdleCpus;
  private final int fewestIdleCpusOnANode;
  private final boolean canBeBarred;

  private double priority;

  /**
   * @param choice which of the job's queues this is; 0 is tried first
   * @param request with the queue's defaults
   */
  QueueEntry(
      Candidate who,
      int choice,
      JobCredentials credentials,
      Occupancy occupancy,
      Demand demand,
      JobRequest request) {
    this.who = who;
    this.choice = choice;
    this.credentials = credentials;
    this.demand = demand;
    this.request = request;
    quotas = occupancy.quotas().rulesFor(credentials);
    policed =
        !quotas.isEmpty()
            || !occupancy.bookings().isEmpty()
            || occupancy.shares().divide(credentials.queue());
    extent = JobSize.asked(request);
    tier = demand.pool().queue().get(Queue.TIER).orElse(1);
    rank = who.rank();
    fewestSeconds =
        request.has(Timing.DEADLINE) || request.has(Limits.LEAST_WALLTIME)
            ? 0
            : request
                .get(Limits.WALLTIME)
                .map(limit -> Math.min(limit.toSeconds(), FOR_EVER.toSeconds()))
                .orElse(Long.MAX_VALUE);
    boolean ownCores = demand.constraints().jobsPerCore() == 1;
    fewestIdleCpus = ownCores ? demand.fewestCpus() : 0;
    fewestIdleCpusOnANode = ownCores ? demand.parts().get(0).size().cpusPerNode() : 0;
    canBeBarred = !quotas.isEmpty() || !demand.clusterWide().isEmpty();
  }

  public JobId job() {
    return who.job();
  }

  public String queue() {
    return credentials.queue();
  }

  public String user() {
    return credentials.user();
  }

  public JobCredentials credentials() {
    return credentials;
  }

  public Demand demand() {
    return demand;
  }

  public JobRequest request() {
    return request;
  }

  public int tier() {
    return tier;
  }

  int choice() {
    return choice;
  }

  Quotas.Rules quotas() {
    return quotas;
  }

  /** Whether quotas, shares or reservations may treat it unlike the other jobs of its queue. */
  boolean policed() {
    return policed;
  }

  /** Whether any licence or quota applies to it. */
  boolean canBeBarred() {
    return canBeBarred;
  }

  JobSize extent() {
    return extent;
  }

  /** No more than the time for which a start would take its nodes. */
  long fewestSeconds() {
    return fewestSeconds;
  }

  /** None, if it shares cores. */
  long fewestIdleCpus() {
    return fewestIdleCpus;
  }

  int fewestIdleCpusOnANode() {
    return fewestIdleCpusOnANode;
  }

  /**
   * This changes its place in {@link #ORDER}, so whatever holds it in that order must be sorted
   * again.
   */
  void prioritise(Priorities formula) {
    priority =
        who.priority().isPresent()
            ? Priorities.ofManager(who.priority().getAsLong())
            : formula.rank(extent, credentials, who.submitted());
  }

  /** As it would be if priorities were worked out now. */
  double priorityAt(Priorities formula, Instant now) {
    return who.priority().isPresent()
        ? priority
        : formula.afterWaiting(extent, credentials, Duration.between(who.submitted(), now));
  }

  /**
   * The nodes that it requires, if they are as many as it needs; otherwise none. Callers only read
   * it.
   */
  BitSet namedNodes() {
    ChunkDemand first = demand.parts().get(0);
    BitSet required = first.hosts().required();
    return required.cardinality() >= first.size().nodes().min() ? required : NO_NODES;
  }

  /** The nodes that later jobs may not take out of turn while this one waits for room. */
  BitSet closes() {
    return namedNodes().isEmpty() ? demand.pool().nodes() : namedNodes();
  }

  Optional<Duration> timeLimit(Instant start) {
    return timeLimit(request, start);
  }

  /** The job's walltime, cut short by its deadline. */
  public static Optional<Duration> timeLimit(JobRequest request, Instant start) {
    Optional<Duration> walltime = request.get(Limits.WALLTIME);
    return request
        .get(Timing.DEADLINE)
        .map(deadline -> Duration.between(start, deadline))
        .filter(left -> walltime.isEmpty() || left.compareTo(walltime.get()) < 0)
        .or(() -> walltime);
  }

  /** When it must be over, if it starts then. */
  Instant end(Instant start) {
    return end(start, timeLimit(start));
  }

  static Instant end(Instant start, Optional<Duration> timeLimit) {
    return start.plus(timeLimit.filter(limit -> limit.compareTo(FOR_EVER) < 0).orElse(FOR_EVER));
  }
}
