package org.qferry.slurm.admin;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.SiteChange;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.policy.Reservation;

/** scontrol's commands for a reservation of setres. slurmctld saves reservations by itself. */
final class ReservationOrders {
  /**
   * As under Maui: its users' jobs get in unasked and may run elsewhere, and it waits for nothing.
   */
  private static final String FLAGS = "Flags=MAGNETIC,FLEX,IGNORE_JOBS,OVERLAP";

  private ReservationOrders() {}

  static ChangePlan.Order of(SiteChange.Reserve change) throws RefusedException {
    List<String> delete = List.of("scontrol", "delete", "ReservationName=" + change.name());
    if (change.reservation().isEmpty()) {
      return new ChangePlan.Order(delete, List.of());
    }
    Reservation wanted = change.reservation().get();
    List<String> words =
        new ArrayList<>(List.of("scontrol", "create", "ReservationName=" + change.name()));
    Instant start = wanted.get(Reservation.FROM).orElseThrow();
    words.add("StartTime=" + (start.isAfter(Instant.now()) ? moment(start) : "now"));
    words.add(
        wanted
            .get(Reservation.UNTIL)
            .map(end -> "EndTime=" + moment(end))
            .orElse("Duration=UNLIMITED"));
    words.add(
        "Nodes="
            + HostLists.compress(
                wanted.list(Reservation.NODES).stream().map(SlurmNames::node).toList()));
    words.add(FLAGS);
    List<String> lists = new ArrayList<>();
    wanted.get(Reservation.USERS).ifPresent(all -> lists.add("Users=" + String.join(",", all)));
    wanted.get(Reservation.GROUPS).ifPresent(all -> lists.add("Groups=" + String.join(",", all)));
    boolean isForOthers =
        Stream.of(Reservation.ACCOUNTS, Reservation.QUEUES, Reservation.QOS).anyMatch(wanted::has);
    words.add(lists.isEmpty() ? (isForOthers ? "Users=NAMES" : "Users=root") : lists.get(0));
    if (isForOthers || lists.size() > 1) {
      throw ChangePlan.refusal(
          "a reservation of Slurm's is for some users or for some groups. Name them with -u or -g, or run:\n  TZ=UTC "
              + ChangePlan.typed(words));
    }
    return new ChangePlan.Order(words, delete);
  }

  /** Slurm's commands are run in UTC. */
  private static String moment(Instant time) {
    return SlurmValues.printMoment(time, ZoneOffset.UTC);
  }
}
