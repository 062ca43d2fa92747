package org.qferry.dialects.torque.maui;

import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;

/** SRCFG, and its older spelling with a parameter for each key: {@code SRHOSTLIST[0]}. */
final class StandingReservations {
  private static final Map<String, Reservation.Period> PERIODS =
      Map.of(
          "DAY", Reservation.Period.DAY,
          "DAILY", Reservation.Period.DAY,
          "WEEK", Reservation.Period.WEEK,
          "WEEKLY", Reservation.Period.WEEK,
          "INFINITY", Reservation.Period.ALWAYS,
          "INFINITE", Reservation.Period.ALWAYS);

  private final SiteDraft draft;
  private final Rules<SettingsDraft<Reservation>> rules;
  private final List<Written> settings = new ArrayList<>();

  StandingReservations(SiteDraft draft) {
    this.draft = draft;
    HostPatterns hosts = new HostPatterns(draft);
    this.rules =
        new Rules<SettingsDraft<Reservation>>(
                "a standing reservation, so Maui ignores it without a word")
            .on("NAME", (it, s) -> it.ledger().follows(s.place(), it.origin()))
            .on(
                "PERIOD",
                Rules.set(Reservation.PERIOD, text -> SettingValues.choice(text, PERIODS)))
            .on("DAYS", Rules.set(Reservation.DAYS, StandingReservations::days))
            .on("STARTTIME WSTARTTIME", Rules.set(Reservation.START, MauiValues::time))
            .on("ENDTIME WENDTIME", Rules.set(Reservation.END, MauiValues::time))
            .on("HOSTLIST", (it, s) -> it.add(Reservation.NODES, hosts.match(s), s.place()))
            .on("TASKCOUNT", Rules.set(Reservation.NODE_COUNT, SettingValues::count))
            .on("NODEFEATURES FEATURES", list(Reservation.FEATURES))
            .on("USERLIST", list(Reservation.USERS))
            .on("GROUPLIST", list(Reservation.GROUPS))
            .on("ACCOUNTLIST", list(Reservation.ACCOUNTS))
            .on("CLASSLIST", list(Reservation.QUEUES))
            .on("QOSLIST", list(Reservation.QOS))
            .on(
                "MAXTIME TIMELIMIT",
                Rules.set(
                    Reservation.MAX_WALLTIME,
                    text -> MauiValues.time(text.replaceFirst("[-+*]$", ""))))
            .on(
                "ACCESS",
                (it, s) ->
                    it.ledger()
                        .rule(
                            s.place(),
                            SettingValues.choice(
                                    s.value(), Map.of("DEDICATED", true, "SHARED", false))
                                ? Verdict.SLURM_DEFAULT
                                : Verdict.approximated(
                                        "the nodes are not shared with other reservations")
                                    .withRemedy("Add the flag OVERLAP.")))
            .notApplicable("Slurm renews a reservation by itself", "DEPTH")
            .dropped(
                "RESOURCES TPN",
                "whole nodes are reserved, not parts of them",
                "Use CoreCnt in scontrol.sh.")
            .dropped(
                "FLAGS OWNER PARTITION PRIORITY CHARGEACCOUNT TIMELOGIC JOBATTRLIST PROCLIMIT TASKLIMIT MAXJOB",
                "it is not converted",
                "See the reservation's flags in scontrol(1).");
  }

  void add(Written setting) {
    settings.add(setting);
  }

  void finish() {
    Set<String> weekly =
        settings.stream()
            .filter(s -> s.name().equalsIgnoreCase("PERIOD") && s.value().matches("(?i)WEEK(LY)?"))
            .map(Written::subject)
            .collect(Collectors.toSet());
    Map<String, String> names = new HashMap<>();
    settings.stream()
        .filter(s -> s.name().equalsIgnoreCase("NAME"))
        .forEach(s -> names.put(s.subject(), s.value()));
    for (Written setting : settings) {
      String name = names.getOrDefault(setting.subject(), setting.subject());
      SettingsDraft<Reservation> reservation = draft.policy().reservation(name, setting.place());
      if (weekly.contains(setting.subject())
          && setting.name().matches("(?i)DAYS|STARTTIME|ENDTIME")) {
        draft
            .ledger()
            .reject(
                SiteCode.BAD_SETTING
                    .warning(
                        setting.place(),
                        "Maui ignores "
                            + setting.name()
                            + " with PERIOD=WEEK, where only WSTARTTIME and WENDTIME count")
                    .withRemedy(
                        "For some hours of some days, write PERIOD=DAY, and convert again."));
      } else {
        rules.apply(reservation, setting, draft.ledger());
      }
      if (!weekly.contains(setting.subject()) && setting.name().matches("(?i)W(START|END)TIME")) {
        draft
            .ledger()
            .rule(
                setting.place(),
                Verdict.approximated(
                    "it is taken as a time of every day, not of one day of the week"));
      }
    }
  }

  /** A sign after a name says whether its jobs are drawn to the reservation or led away. */
  private static Rules.Action<SettingsDraft<Reservation>> list(Key<Reservation, List<String>> key) {
    return (it, setting) -> {
      List<String> names = MauiValues.list(setting.value());
      if (names.isEmpty()) {
        throw new BadValue("expected names");
      }
      if (names.stream().anyMatch(name -> name.matches("!.*|.*[-&*]"))) {
        it.ledger()
            .rule(
                setting.place(),
                Verdict.approximated(
                    "the marks on names are ignored, and names after ! are left out"));
      }
      it.add(
          key,
          names.stream()
              .filter(name -> !name.startsWith("!"))
              .map(name -> name.replaceFirst("[-+=&*]$", ""))
              .toList(),
          setting.place());
    };
  }

  private static List<DayOfWeek> days(String text) throws BadValue {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (String word : MauiValues.list(SettingValues.upper(text))) {
      List<DayOfWeek> meant =
          Stream.of(DayOfWeek.values())
              .filter(
                  day ->
                      word.matches("\\[?ALL\\]?")
                          || (word.length() >= 3 && day.name().startsWith(word)))
              .toList();
      if (meant.isEmpty()) {
        throw new BadValue("expected days such as MON,TUE, or ALL");
      }
      days.addAll(meant);
    }
    return List.copyOf(days);
  }
}
