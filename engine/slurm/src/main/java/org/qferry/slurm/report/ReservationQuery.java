package org.qferry.slurm.report;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Allocation;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.status.AllocatedNodes;

/** Slurm's reservations, each as it is now in force or next due. */
final class ReservationQuery {
  private static final Origin SLURM = new Origin.Default("Slurm");
  private static final Pattern REPEATS =
      Pattern.compile("\\b(HOURLY|DAILY|WEEKDAY|WEEKEND|WEEKLY)\\b");
  private static final Pattern CPUS = Pattern.compile("cpu=(\\d{1,9})");

  /** What Slurm makes of {@code Duration=UNLIMITED}. */
  private static final Duration UNLIMITED = Duration.ofDays(365);

  private static final Map<String, Key<Reservation, List<String>>> ACCESS_LISTS =
      Map.of(
          "Users", Reservation.USERS,
          "Groups", Reservation.GROUPS,
          "Accounts", Reservation.ACCOUNTS,
          "QOS", Reservation.QOS,
          "AllowedPartitions", Reservation.QUEUES);

  private ReservationQuery() {}

  static List<Schedule.Window> read(Slurm slurm, ClusterSite site) throws IOException {
    List<Schedule.Window> windows = new ArrayList<>();
    for (String line :
        slurm.ask("scontrol", "--oneliner", "show", "reservation").lines().toList()) {
      if (line.matches("ReservationName=.* StartTime=\\d{1,12} EndTime=\\d{1,12} .*")) {
        windows.add(window(line, site));
      } else if (!line.isBlank() && !line.startsWith("No reservations")) {
        throw Table.unreadable(line);
      }
    }
    return windows;
  }

  private static Schedule.Window window(String line, ClusterSite site) {
    Map<String, String> pairs = SlurmFields.pairs(line, " ");
    pairs.values().removeIf("(null)"::equals);
    String name = line.substring("ReservationName=".length(), line.indexOf(" StartTime="));
    Instant start = Instant.ofEpochSecond(Long.parseLong(pairs.get("StartTime")));
    Instant end = Instant.ofEpochSecond(Long.parseLong(pairs.get("EndTime")));
    List<String> nodes = SlurmFields.hosts(pairs.getOrDefault("Nodes", ""));
    Settings<Reservation> settings = Settings.of(Reservation.NODES, nodes, SLURM);
    // setres numbers its reservations, and they are no standing ones however long they last.
    boolean isStanding =
        REPEATS.matcher(pairs.getOrDefault("Flags", "")).find()
            || (start.plus(UNLIMITED).equals(end) && !name.matches(".*\\.\\d+"));
    if (!isStanding) {
      settings = settings.with(Reservation.FROM, start, SLURM).with(Reservation.UNTIL, end, SLURM);
    }
    for (Map.Entry<String, Key<Reservation, List<String>>> list : ACCESS_LISTS.entrySet()) {
      String names = pairs.get(list.getKey());
      if (names != null) {
        settings =
            settings.with(
                list.getValue(),
                Stream.of(names.split(","))
                    .map(
                        each ->
                            list.getValue().equals(Reservation.QUEUES) ? site.queue(each) : each)
                    .toList(),
                SLURM);
      }
    }
    return new Schedule.Window(
        new Reservation(name, SLURM, settings),
        nodes,
        Optional.of(start),
        Optional.of(end),
        inPart(pairs.getOrDefault("TRES", ""), nodes, site.site()));
  }

  /** Slurm does not always tell which cores a reservation has, so they count as spread evenly. */
  private static Map<String, Integer> inPart(String resources, List<String> nodes, Site site) {
    Matcher held = CPUS.matcher(resources);
    int whole = nodes.stream().mapToInt(name -> site.node(name).map(Node::cpus).orElse(0)).sum();
    if (!held.lookingAt() || Integer.parseInt(held.group(1)) >= whole) {
      return Map.of();
    }
    return AllocatedNodes.evenly(nodes, Integer.parseInt(held.group(1)), Memory.ZERO)
        .nodes()
        .stream()
        .collect(Collectors.toMap(Allocation.Share::node, Allocation.Share::cpus));
  }
}
