package org.qferry.shims.maui.view;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.Job;
import org.qferry.model.site.Node;
import org.qferry.model.site.policy.Reservation;
import org.qferry.shims.call.ShimCall;

/**
 * What Maui calls a reservation: a running job, a waiting job whose start is protected, or nodes
 * set aside.
 *
 * @param processors on each of its nodes
 * @param end absent if it never ends
 */
public record MauiReservation(
    String name,
    Optional<MauiJob> job,
    Optional<Reservation> rule,
    Map<String, Integer> processors,
    Instant start,
    Optional<Instant> end) {
  public static List<MauiReservation> all(ShimCall call) {
    return all(call, call.now().toInstant());
  }

  /** Jobs first. One that has always been there starts at {@code now}. */
  public static List<MauiReservation> all(ShimCall call, Instant now) {
    Cluster cluster = call.cluster();
    Schedule schedule = cluster.plans();
    List<MauiReservation> all = new ArrayList<>();
    for (MauiJob job : MauiJob.all(cluster)) {
      job.job().run().ifPresent(run -> all.add(of(job, run.allocation(), run.started())));
    }
    for (Schedule.Entry entry : schedule.waiting()) {
      Forecast promise = entry.promised().filter(made -> made.start().isPresent()).orElse(null);
      if (promise != null) {
        for (Job job : cluster.jobs(entry.job())) {
          all.add(of(new MauiJob(job, true), promise.allocation(), promise.start().orElseThrow()));
        }
      }
    }
    Map<String, Integer> sizes =
        cluster.site().nodes().stream().collect(Collectors.toMap(Node::name, Node::cpus));
    for (Schedule.Window window : schedule.reservations()) {
      Map<String, Integer> processors = new LinkedHashMap<>();
      window
          .nodes()
          .forEach(
              node ->
                  processors.put(
                      node, window.inPart().getOrDefault(node, sizes.getOrDefault(node, 0))));
      all.add(
          new MauiReservation(
              nameOf(window.reservation()),
              Optional.empty(),
              Optional.of(window.reservation()),
              processors,
              window.start().orElse(now),
              window.end()));
    }
    return all;
  }

  private static MauiReservation of(MauiJob job, Allocation allocation, Instant start) {
    Map<String, Integer> processors = new LinkedHashMap<>();
    allocation.nodes().forEach(share -> processors.put(share.node(), share.cpus()));
    Optional<Instant> end = Optional.of(start.plus(job.walltime()));
    return new MauiReservation(
        job.name(), Optional.of(job), Optional.empty(), processors, start, end);
  }

  public static Map<String, List<MauiReservation>> byNode(List<MauiReservation> all) {
    Map<String, List<MauiReservation>> byNode = new HashMap<>();
    for (MauiReservation each : all) {
      for (String node : each.processors.keySet()) {
        byNode.computeIfAbsent(node, unused -> new ArrayList<>()).add(each);
      }
    }
    return byNode;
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

  public boolean isOn(MauiNode node) {
    return processors.containsKey(node.name());
  }

  /** A job has one for each processor. A node that is set aside is one. */
  public int tasksOn(String node) {
    return job.isPresent() ? processors.getOrDefault(node, 0) : 1;
  }

  public String startsIn(ShimCall call) {
    return MauiText.until(start, call);
  }

  public String endsIn(ShimCall call) {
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

  /** Who a job is, by the names that {@link #accessLists} uses. */
  public static Map<String, List<String>> credentials(
      String user, String group, List<String> accounts, List<String> classes, List<String> qos) {
    return Map.of(
        "USER",
        List.of(user),
        "GROUP",
        List.of(group),
        "ACCOUNT",
        accounts,
        "CLASS",
        classes,
        "QOS",
        qos);
  }

  public boolean keepsOut(Map<String, List<String>> credentials, Duration walltime) {
    if (rule.isEmpty()) {
      return false;
    }
    Map<String, List<String>> admitting = accessLists(rule.get());

    Optional<Duration> longest = rule.get().get(Reservation.MAX_WALLTIME);
    return longest.filter(most -> walltime.compareTo(most) <= 0).isEmpty()
        && admitting.entrySet().stream()
            .allMatch(
                list ->
                    Collections.disjoint(
                        list.getValue(), credentials.getOrDefault(list.getKey(), List.of())));
  }
}
