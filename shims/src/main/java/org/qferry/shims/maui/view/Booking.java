package org.qferry.shims.maui.view;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Allocation;
import org.qferry.model.site.Node;
import org.qferry.model.site.policy.Reservation;
import org.qferry.shims.call.Invocation;

/**
 * What Maui calls a reservation: a running job, a waiting job whose start is protected, or nodes
 * set aside.
 *
 * @param processors on each of its nodes
 * @param end absent if it never ends
 */
public record Booking(
    String name,
    Optional<MauiJob> job,
    Optional<Reservation> rule,
    Map<String, Integer> processors,
    Instant start,
    Optional<Instant> end) {
  /** Jobs first. */
  public static List<Booking> all(Cluster cluster, Instant now) {
    Schedule schedule = cluster.schedule();
    List<Booking> all = new ArrayList<>();
    for (MauiJob job : MauiJob.all(cluster)) {
      job.job().run().ifPresent(run -> all.add(of(job, run.allocation(), run.started())));
    }
    for (Schedule.Entry entry : schedule.waiting()) {
      entry
          .promised()
          .filter(promise -> promise.start().isPresent())
          .ifPresent(
              promise ->
                  cluster
                      .jobs(entry.job())
                      .forEach(
                          job ->
                              all.add(
                                  of(
                                      new MauiJob(job, true),
                                      promise.allocation(),
                                      promise.start().orElseThrow()))));
    }
    Map<String, Integer> sizes =
        cluster.site().nodes().stream().collect(Collectors.toMap(Node::name, Node::cpus));
    for (Schedule.Window window : schedule.reservations()) {
      Map<String, Integer> processors = new LinkedHashMap<>();
      window.nodes().forEach(node -> processors.put(node, sizes.getOrDefault(node, 0)));
      all.add(
          new Booking(
              nameOf(window.reservation()),
              Optional.empty(),
              Optional.of(window.reservation()),
              processors,
              window.start().orElse(now),
              window.end()));
    }
    return all;
  }

  private static Booking of(MauiJob job, Allocation allocation, Instant start) {
    Map<String, Integer> processors = new LinkedHashMap<>();
    allocation.nodes().forEach(share -> processors.put(share.node(), share.cpus()));
    return new Booking(
        job.name(),
        Optional.of(job),
        Optional.empty(),
        processors,
        start,
        Optional.of(start.plus(job.walltime())));
  }

  /** Maui numbers the instances of a standing reservation. */
  public static String nameOf(Reservation reservation) {
    return reservation.name() + (reservation.has(Reservation.FROM) ? "" : ".0.0");
  }

  public String type() {
    return job.isPresent() ? "Job" : "User";
  }

  public int allProcessors() {
    return processors.values().stream().mapToInt(Integer::intValue).sum();
  }

  public String endsIn(Invocation call) {
    return end.map(then -> MauiText.until(then, call)).orElse("INFINITY");
  }

  public String duration() {
    return end.map(then -> MauiText.time(Duration.between(start, then))).orElse("INFINITY");
  }

  /** The access lists of nodes set aside, by Maui's names for them. */
  public static Map<String, List<String>> accessLists(Reservation rule) {
    Map<String, List<String>> lists = new LinkedHashMap<>();
    lists.put("USER", rule.list(Reservation.USERS));
    lists.put("GROUP", rule.list(Reservation.GROUPS));
    lists.put("ACCOUNT", rule.list(Reservation.ACCOUNTS));
    lists.put("CLASS", rule.list(Reservation.QUEUES));
    lists.put("QOS", rule.list(Reservation.QOS));
    lists.values().removeIf(List::isEmpty);
    return lists;
  }

  /**
   * @param credentials by the names that {@link #accessLists} uses
   */
  public boolean keepsOut(Map<String, List<String>> credentials, Duration walltime) {
    return rule.isPresent()
        && rule.get()
            .get(Reservation.MAX_WALLTIME)
            .filter(most -> walltime.compareTo(most) <= 0)
            .isEmpty()
        && accessLists(rule.get()).entrySet().stream()
            .allMatch(
                list ->
                    Collections.disjoint(
                        list.getValue(), credentials.getOrDefault(list.getKey(), List.of())));
  }
}
