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

  private record Kept(Set<String> queues, Origin origin) {}

  private record Slot(String suffix, String start, String duration, String flag) {}

  private final Output out;
  private final Machines machines;
  private final Map<String, List<Kept>> kept = new HashMap<>();
  private final List<String> lines = new ArrayList<>();

  public ReservationsScript(Output out, Machines machines) {
    this.out = out;
    this.machines = machines;
    for (Reservation reservation : out.site().list(Policy.RESERVATIONS)) {
      List<Node> nodes = nodes(reservation);
      boolean byQueue = reservation.has(Reservation.QUEUES);
      Optional<String> access = access(reservation);
      if (nodes.isEmpty()
          && (reservation.has(Reservation.NODES) || !reservation.has(Reservation.NODE_COUNT))) {
        drop(
            reservation,
            machines.all().isEmpty() ? "the site's nodes are not known" : "it holds no node",
            "Add the list of nodes, or correct the reservation's, and convert again.");
      } else if (access.isPresent()) {
        reserve(reservation, nodes, access.get());
      } else if (byQueue && reservation.period() == Reservation.Period.ALWAYS && !nodes.isEmpty()) {
        Kept reserved =
            new Kept(Set.copyOf(reservation.list(Reservation.QUEUES)), reservation.origin());
        nodes.forEach(
            node -> kept.computeIfAbsent(node.name(), unused -> new ArrayList<>()).add(reserved));
        origins(reservation)
            .forEach(from -> out.carried(from, "slurm.conf: the nodes are in no other partition"));
        ruleOnLostLists(reservation, Reservation.QUEUES);
      } else {
        drop(
            reservation,
            "a Slurm reservation admits users, groups or accounts, not queues, QOS or short jobs",
            "Give the nodes a partition of their own, or name users and convert again.");
      }
    }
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
      out.step("Run scontrol.sh as root. Until then, no node is reserved.");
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
   * Slurm takes one kind of list: it refuses users with groups, and needs both users and accounts.
   */
  private Optional<String> access(Reservation reservation) {
    Map<Key<Reservation, List<String>>, String> words =
        Map.of(
            Reservation.GROUPS,
            "Groups",
            Reservation.USERS,
            "Users",
            Reservation.ACCOUNTS,
            "Accounts");
    for (Key<Reservation, List<String>> key :
        List.of(Reservation.GROUPS, Reservation.USERS, Reservation.ACCOUNTS)) {
      if (!reservation.list(key).isEmpty()) {
        ruleOnLostLists(reservation, key);
        Stream<String> names =
            reservation.list(key).stream()
                .map(name -> key.equals(Reservation.ACCOUNTS) ? SlurmNames.account(name) : name);
        return Optional.of(words.get(key) + "=" + names.collect(joining(",")));
      }
    }
    boolean admitsNobody =
        Stream.of(Reservation.QUEUES, Reservation.QOS, Reservation.MAX_WALLTIME)
            .noneMatch(reservation::has);
    return admitsNobody ? Optional.of("Users=root") : Optional.empty();
  }

  private void ruleOnLostLists(Reservation reservation, Key<Reservation, ?> used) {
    Stream.of(
            Reservation.USERS,
            Reservation.GROUPS,
            Reservation.ACCOUNTS,
            Reservation.QUEUES,
            Reservation.QOS,
            Reservation.MAX_WALLTIME)
        .filter(key -> !key.equals(used))
        .flatMap(key -> reservation.origin(key).stream())
        .forEach(
            from ->
                out.dropped(
                    from,
                    "only the reservation's list of " + used.id() + " lets jobs in",
                    "Bring these jobs' owners into that list."));
  }

  private void reserve(Reservation reservation, List<Node> nodes, String access) {
    String where =
        nodes.isEmpty()
            ? "NodeCnt=" + reservation.get(Reservation.NODE_COUNT).orElseThrow()
            : "Nodes=" + Machines.hostList(nodes);
    for (Slot slot : slots(reservation)) {
      String command =
          Stream.of(
                  "reserve",
                  "ReservationName=" + SlurmNames.reservation(reservation.name()) + slot.suffix(),
                  "StartTime=" + slot.start(),
                  "Duration=" + slot.duration(),
                  where,
                  access,
                  "Flags=" + FLAGS + slot.flag())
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
    if (reservation.period() == Reservation.Period.ALWAYS) {
      out.ledger()
          .rule(
              reservation.origin(Reservation.PERIOD).orElseThrow(),
              Verdict.approximated("Slurm ends an unlimited reservation after a year")
                  .withRemedy(
                      "Run scontrol.sh daily from cron: it makes only those that are missing."));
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
