package org.qferry.engine.dispatch;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import org.qferry.engine.demand.Demand;
import org.qferry.engine.demand.Part;
import org.qferry.engine.policy.Standing;
import org.qferry.model.job.JobId;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Timing;

/**
 * A ready job's place in one queue. A job has one for each queue that it may run in.
 *
 * @param choice which of the job's queues this is; 0 is tried first
 * @param request with the queue's defaults
 * @param policed quotas or reservations may treat it unlike the other jobs of its queue
 */
public record Ticket(
    JobId job,
    int tier,
    double priority,
    long rank,
    int choice,
    Standing standing,
    boolean policed,
    Demand demand,
    JobRequest request) {
  /** The order in which jobs are served. */
  static final Comparator<Ticket> ORDER =
      (a, b) -> {
        int order = Integer.compare(b.tier, a.tier);
        order = order != 0 ? order : Double.compare(b.priority, a.priority);
        order = order != 0 ? order : Long.compare(a.rank, b.rank);
        order = order != 0 ? order : a.job.compareTo(b.job);
        return order != 0 ? order : Integer.compare(a.choice, b.choice);
      };

  /** What a plan assumes of a job with no time limit. */
  static final Duration FOR_EVER = Duration.ofDays(365);

  public String queue() {
    return demand.pool().name();
  }

  public String user() {
    return standing.user();
  }

  /** The nodes that it requires, if they are as many as it needs; otherwise none. */
  BitSet namedNodes() {
    Part first = demand.parts().get(0);
    BitSet required = first.hosts().required();
    return required.cardinality() >= first.size().nodes().min() ? required : new BitSet();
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
