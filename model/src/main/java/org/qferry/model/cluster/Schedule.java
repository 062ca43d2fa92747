package org.qferry.model.cluster;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.JobId;
import org.qferry.model.job.Forecast;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;

/**
 * The scheduler's plans at one moment.
 *
 * @param waiting the jobs that only lack room, in the order in which they are tried
 * @param reservations each as it is now in force, or next due
 * @param usage each party's percentage of all recent use, by scopes of one dimension
 */
public record Schedule(List<Entry> waiting, List<Window> reservations, Map<Scope, Double> usage) {
  /**
   * @param promised where and when it is to start, if backfill protects that
   */
  public record Entry(JobId job, String queue, Priority priority, Optional<Forecast> promised) {}

  /**
   * @param factors the value of each of {@link Weights}' factors, before any cap or weight
   */
  public record Priority(
      double value, Map<Key<Weights, Long>, Double> factors, boolean setByManager) {}

  /**
   * @param start absent if it has always been in force
   * @param end absent if it never ends
   * @param inPart how many CPUs it has of each node that it does not have whole
   */
  public record Window(
      Reservation reservation,
      List<String> nodes,
      Optional<Instant> start,
      Optional<Instant> end,
      Map<String, Integer> inPart) {
    public Window(
        Reservation reservation,
        List<String> nodes,
        Optional<Instant> start,
        Optional<Instant> end) {
      this(reservation, nodes, start, end, Map.of());
    }
  }
}
