package org.qferry.dialects.slurm.site;

import java.time.DayOfWeek;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.SourceFile;

/** Reads the reservations back from the scontrol.sh that convert writes. */
final class ScontrolScript {
  private static final Pattern RESERVING = Pattern.compile("(reserve|scontrol\\s+create)\\s");

  private ScontrolScript() {}

  static void read(SourceFile file, SiteDraft draft) {
    ScriptCommand.forEach(file, RESERVING, draft.ledger(), command -> reservation(command, draft));
  }

  private static void reservation(ScriptCommand command, SiteDraft draft) {
    String name =
        command.texts().stream()
            .filter(word -> word.matches("(?i)Reservation(Name)?=.+"))
            .map(word -> word.split("=", 2)[1])
            .findFirst()
            .orElse("");
    if (name.isEmpty()) {
      return;
    }
    SettingsDraft<Reservation> reservation =
        draft.policy().reservation(name, command.line().span());
    Rules<SettingsDraft<Reservation>> rules =
        new Rules<SettingsDraft<Reservation>>("a reservation")
            .on(
                "Nodes",
                (it, s) ->
                    it.set(
                        Reservation.NODES,
                        draft.knownNodes(HostLists.expand(s.value()), s.place()),
                        s.place()))
            .on("NodeCnt", Rules.set(Reservation.NODE_COUNT, SettingValues::count))
            .on(
                "Users",
                (it, s) -> {
                  // One that is open to all but root has its lists in job_submit.lua.
                  if (!s.value().equals("-root")) {
                    it.set(Reservation.USERS, SettingValues.names(s.value()), s.place());
                  }
                })
            .on(
                "AllowedPartition AllowedPartitions",
                Rules.set(Reservation.QUEUES, SettingValues::names))
            .on("Groups", Rules.set(Reservation.GROUPS, SettingValues::names))
            .on("Accounts", Rules.set(Reservation.ACCOUNTS, SettingValues::names))
            .on("StartTime", ScontrolScript::start)
            .on("Duration", ScontrolScript::length);
    command.settings("scontrol", name, draft.ledger()).stream()
        .filter(setting -> rules.knows(setting.name()))
        .sorted(Comparator.comparing(setting -> setting.name().equalsIgnoreCase("Duration")))
        .forEach(setting -> rules.apply(reservation, setting, draft.ledger()));
  }

  /** {@code Mon,Tue@08:00:00} */
  private static void start(SettingsDraft<Reservation> reservation, Written setting)
      throws SyntaxException {
    String[] parts = setting.value().split("@", 2);
    if (parts.length == 2) {
      List<DayOfWeek> days =
          Stream.of(DayOfWeek.values())
              .filter(day -> SettingValues.upper(parts[0]).contains(day.name().substring(0, 3)))
              .toList();
      reservation.set(Reservation.DAYS, days, setting.place());
      reservation.set(
          Reservation.START, SlurmValues.time(parts[1]).orElse(Duration.ZERO), setting.place());
    }
  }

  private static void length(SettingsDraft<Reservation> reservation, Written setting)
      throws SyntaxException {
    Optional<Duration> length = SlurmValues.time(setting.value());
    reservation.set(
        Reservation.PERIOD,
        length.isEmpty() ? Reservation.Period.ALWAYS : Reservation.Period.DAY,
        setting.place());
    length.ifPresent(
        time ->
            reservation.set(
                Reservation.END,
                reservation.get(Reservation.START).orElse(Duration.ZERO).plus(time),
                setting.place()));
  }
}
