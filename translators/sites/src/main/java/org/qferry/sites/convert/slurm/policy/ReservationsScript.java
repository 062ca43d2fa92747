package org.qferry.sites.convert.slurm.policy;

import static java.util.stream.Collectors.joining;

import java.time.DayOfWeek;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.text.English;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.NewFile;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.output.Templates;
import org.qferry.sites.convert.slurm.nodes.Machines;

/**
 * Writes scontrol.sh. Nodes that are always kept for some queues just leave the other partitions.
 */
public final class ReservationsScript {
  private static final List<DayOfWeek> WEEKDAYS =
      List.copyOf(EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY));
  private static final List<DayOfWeek> WEEKEND = List.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY);

  /** Its users' jobs get in without asking, and may run elsewhere too, as under Maui. */
  private static final String FLAGS = "MAGNETIC,FLEX,IGNORE_JOBS";

  /** Open to all, since job_submit.lua decides which jobs get in. */
  private static final String ASSIGNED_FLAGS = "FLEX,IGNORE_JOBS";

  private static final List<Key<Reservation, ?>> LISTS =
      List.of(
          Reservation.USERS,
          Reservation.GROUPS,
          Reservation.ACCOUNTS,
          Reservation.QUEUES,
          Reservation.QOS,
          Reservation.MAX_WALLTIME);

  /**
   * A reservation that job_submit.lua gives to the jobs that meet any of its lists.
   *
   * @param name in Slurm
   * @param nodes none, if it is for any nodes
   */
  public record Assigned(String name, Reservation reservation, List<Node> nodes) {}

  private record Kept(Set<String> queues, Origin origin) {}

  private record Slot(String suffix, String start, String duration, String flag) {}

  private final Output out;
  private final Machines machines;
  private final Map<String, List<Kept>> kept = new HashMap<>();
  private final List<String> lines = new ArrayList<>();
  private final List<Assigned> assigned = new ArrayList<>();

  public ReservationsScript(Output out, Machines machines) {
    this.out = out;
    this.machines = machines;
    for (Reservation reservation : out.site().list(Policy.RESERVATIONS)) {
      List<Node> nodes = nodes(reservation);
      List<Key<Reservation, ?>> lists = LISTS.stream().filter(reservation::has).toList();
      if (nodes.isEmpty()
          && (reservation.has(Reservation.NODES) || !reservation.has(Reservation.NODE_COUNT))) {
        drop(
            reservation,
            machines.all().isEmpty() ? "the site's nodes are not known" : "it holds no node",
            "Add the list of nodes, or correct the reservation's, and convert again.");
      } else if (reservation.isForItsQueuesAlone() && !nodes.isEmpty()) {
        Kept reserved =
            new Kept(Set.copyOf(reservation.list(Reservation.QUEUES)), reservation.origin());
        nodes.forEach(
            node -> kept.computeIfAbsent(node.name(), unused -> new ArrayList<>()).add(reserved));
        origins(reservation)
            .forEach(from -> out.carried(from, "slurm.conf: the nodes are in no other partition"));
      } else {
        reserve(reservation, nodes, access(reservation, lists));
      }
    }
  }

  public List<Assigned> assigned() {
    return List.copyOf(assigned);
  }

  public List<Node> withoutThoseKeptFrom(Queue queue, List<Node> nodes, Conf.Row row) {
    if (kept.isEmpty()) {
      return nodes;
    }
    List<Node> left = new ArrayList<>();
    for (Node node : nodes) {
      kept.getOrDefault(node.name(), List.of()).stream()
          .filter(reserved -> !reserved.queues().contains(queue.name()))
          .findFirst()
          .ifPresentOrElse(reserved -> row.from(reserved.origin()), () -> left.add(node));
    }
    return left;
  }

  public void write() {
    if (!lines.isEmpty()) {
      out.add(
          NewFile.program(
              "scontrol.sh",
              "standing reservations",
              Templates.text("scontrol.sh") + String.join("\n", lines) + "\n"));
    }
  }

  /** None, if it asks only for a number of any nodes. */
  private List<Node> nodes(Reservation reservation) {
    if (!reservation.has(Reservation.NODES) && !reservation.has(Reservation.FEATURES)) {
      return List.of();
    }
    return reservation.get(Reservation.NODES).map(machines::among).orElse(machines.all()).stream()
        .filter(
            node -> node.list(Node.FEATURES).containsAll(reservation.list(Reservation.FEATURES)))
        .limit(
            reservation
                .get(Reservation.NODE_COUNT)
                .filter(count -> count > 0)
                .orElse(Integer.MAX_VALUE))
        .toList();
  }

  /**
   * Slurm takes one list: of users, of groups, or from 25.11 of partitions. Its accounts are not
   * the old projects.
   */
  private Optional<String> access(Reservation reservation, List<Key<Reservation, ?>> lists) {
    if (lists.isEmpty()) {
      return Optional.of("Users=root");
    }
    if (lists.equals(List.of(Reservation.QUEUES)) && out.release().isAtLeast(25, 11)) {
      return Optional.of(
          reservation.list(Reservation.QUEUES).stream()
              .map(SlurmNames::partition)
              .collect(joining(",", "AllowedPartition=", "")));
    }
    return Map.of(Reservation.USERS, "Users=", Reservation.GROUPS, "Groups=").entrySet().stream()
        .filter(list -> lists.equals(List.of(list.getKey())))
        .map(
            list ->
                list.getValue() + reservation.list(list.getKey()).stream().collect(joining(",")))
        .filter(list -> !list.endsWith("="))
        .findAny();
  }

  /**
   * @param access absent to leave that to job_submit.lua
   */
  private void reserve(Reservation reservation, List<Node> nodes, Optional<String> access) {
    String where =
        nodes.isEmpty()
            ? "NodeCnt=" + reservation.get(Reservation.NODE_COUNT).orElseThrow()
            : "Nodes=" + Machines.hostList(nodes);
    for (Slot slot : slots(reservation)) {
      String name = SlurmNames.reservation(reservation.name()) + slot.suffix();
      if (access.isEmpty()) {
        assigned.add(new Assigned(name, reservation, nodes));
      }
      String command =
          Stream.of(
                  "reserve",
                  "ReservationName=" + name,
                  "StartTime=" + slot.start(),
                  "Duration=" + slot.duration(),
                  where,
                  access.orElse("Users=-root"),
                  "Flags=" + (access.isPresent() ? FLAGS : ASSIGNED_FLAGS) + slot.flag())
              .map(PlainCommands::quote)
              .collect(joining(" "));
      lines.add("# " + out.trace(origins(reservation)) + "\n" + command);
    }
    origins(reservation)
        .forEach(
            from ->
                out.carried(
                    from,
                    "scontrol.sh: reservation " + SlurmNames.reservation(reservation.name())));
    if (access.isEmpty()) {
      LISTS.stream()
          .flatMap(list -> reservation.origin(list).stream())
          .forEach(
              from ->
                  out.approximated(
                      from,
                      "job_submit.lua gives these jobs the reservation, and Slurm then tries them before all others and lets them into no other",
                      Outcome.PLACEMENT));
    }
    if (reservation.period() == Reservation.Period.ALWAYS) {
      out.ledger()
          .rule(
              reservation.origin(Reservation.PERIOD).orElseThrow(),
              Verdict.approximated("Slurm ends an unlimited reservation after a year")
                  .withRemedy(
                      "Run scontrol.sh daily from cron: it renews those that have run out."));
    }
  }

  private static List<Slot> slots(Reservation reservation) {
    if (reservation.period() == Reservation.Period.ALWAYS) {
      return List.of(new Slot("", "now", "UNLIMITED", ""));
    }
    boolean weekly = reservation.period() == Reservation.Period.WEEK;
    Duration cycle = Duration.ofDays(weekly ? 7 : 1);
    Duration start = reservation.get(Reservation.START).orElse(Duration.ZERO);
    long seconds =
        Math.floorMod(
                reservation.get(Reservation.END).orElse(cycle).minus(start).toSeconds() - 1,
                cycle.toSeconds())
            + 1;
    String length = SlurmValues.printTime(Duration.ofSeconds(seconds));
    String clock = SlurmValues.printTime(start.minusDays(start.toDays()));
    List<DayOfWeek> days =
        weekly
            ? List.of(DayOfWeek.SUNDAY.plus(start.toDays()))
            : reservation.get(Reservation.DAYS).orElse(List.of(DayOfWeek.values()));
    if (days.size() == 7 || days.equals(WEEKDAYS) || days.equals(WEEKEND)) {
      String flag = days.size() == 7 ? ",DAILY" : days.equals(WEEKDAYS) ? ",WEEKDAY" : ",WEEKEND";
      return List.of(
          new Slot(
              "",
              days.stream().map(ReservationsScript::name).collect(joining(",")) + "@" + clock,
              length,
              flag));
    }
    return days.stream()
        .map(
            day ->
                new Slot(
                    days.size() > 1 ? "_" + name(day) : "",
                    name(day) + "@" + clock,
                    length,
                    ",WEEKLY"))
        .toList();
  }

  private static String name(DayOfWeek day) {
    return English.capitalised(day.name().substring(0, 3));
  }

  private void drop(Reservation reservation, String why, String remedy) {
    origins(reservation)
        .forEach(
            from ->
                out.dropped(
                    from, "reservation " + reservation.name() + " is left out: " + why, remedy));
  }

  private static List<Origin> origins(Reservation reservation) {
    return Stream.concat(
            Stream.of(reservation.origin()),
            reservation.settings().entries().values().stream().map(Sourced::origin))
        .toList();
  }
}
