package org.qferry.dialects.slurm.site;

import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.site.JobSubmitTable.Entry;
import org.qferry.grammars.site.LuaField;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;

/** Reads back the part of job_submit.lua's table that goes by whose a job is. */
final class JobSubmitParties {
  private static final Map<String, Scope.Dimension> KINDS =
      Map.of(
          "USER", Scope.Dimension.USER,
          "GROUP", Scope.Dimension.GROUP,
          "PROJECT", Scope.Dimension.ACCOUNT,
          "QOS", Scope.Dimension.QOS,
          "QUEUE", Scope.Dimension.QUEUE);

  private static final Map<String, Quota.Measure> MEASURES =
      Map.of(
          "JOBS", Quota.Measure.JOBS,
          "CPUS", Quota.Measure.CPUS,
          "NODES", Quota.Measure.NODES,
          "MEMORY", Quota.Measure.MEGABYTES);

  private static final Map<String, Key<Reservation, List<String>>> LISTS =
      Map.of(
          "USER", Reservation.USERS,
          "GROUP", Reservation.GROUPS,
          "PROJECT", Reservation.ACCOUNTS,
          "QOS", Reservation.QOS,
          "QUEUE", Reservation.QUEUES);

  private final SiteDraft draft;
  private final SettingsDraft<Site> site;
  private final BiFunction<String, List<LuaField>, List<Entry>> entering;

  /**
   * @param entering enters the fields of a subject in the ledger
   */
  JobSubmitParties(SiteDraft draft, BiFunction<String, List<LuaField>, List<Entry>> entering) {
    this.draft = draft;
    this.site = draft.site();
    this.entering = entering;
  }

  void addTo(Rules<Entry> rules) {
    rules
        .on("accounts", (it, s) -> site.set(Policy.CHARGED_ACCOUNTS, it.list(), s.place()))
        .on("plain_qos", (it, s) -> site.set(Policy.QOS_BY_LIST, true, s.place()))
        .on("base_priority", (it, s) -> site.set(Policy.NEGATIVE_PRIORITIES, true, s.place()))
        .on(
            "all_groups_count",
            (it, s) ->
                site.setSwitch(Policy.ALL_GROUPS_COUNT, SettingValues.truth(s.value()), s.place()))
        .on(
            "user_groups",
            each((group, s) -> site.put(Site.USER_GROUPS, s.name(), group.list(), s.place())))
        .on("parties", each(this::parties))
        .on("counters", each(this::counter))
        .on("reservations", each(this::reservation));
  }

  private Rules.Action<Entry> each(Rules.Action<Entry> action) {
    return (table, setting) ->
        fieldsOf(table).forEach(row -> Rules.attempt(action, row, row.setting(), draft.ledger()));
  }

  private List<Entry> fieldsOf(Entry table) {
    return entering.apply(table.setting().name(), table.field().fields());
  }

  private void parties(Entry table, Written setting) throws BadValue {
    Scope.Dimension kind = SettingValues.choice(setting.name(), KINDS);
    for (Entry row : fieldsOf(table)) {
      SettingsDraft<Party> party =
          draft.policy().party(kind, row.setting().name(), row.setting().place());
      Rules<Entry> rules =
          new Rules<Entry>("a party in the site table")
              .on("priority", (it, s) -> prioritise(party, s))
              .on("qos", (it, s) -> party.set(Party.DEFAULT_QOS, s.value(), s.place()))
              .on("may_use", (it, s) -> party.set(Party.ALLOWED_QOS, it.list(), s.place()))
              .on(
                  "list",
                  (it, s) ->
                      party.set(
                          Party.QOS_LIST,
                          SettingValues.choice(
                              s.value(),
                              Map.of("NARROWS", Party.QosList.NARROWS, "ONLY", Party.QosList.ONLY)),
                          s.place()))
              .on("project", (it, s) -> party.set(Party.DEFAULT_ACCOUNT, s.value(), s.place()));
      fieldsOf(row).forEach(field -> rules.apply(field, field.setting(), draft.ledger()));
    }
  }

  /** The points of a job's parties are added up as they are. */
  private void prioritise(SettingsDraft<Party> party, Written setting) throws BadValue {
    party.set(Party.PRIORITY, SettingValues.whole(setting.value()), setting.place());
    Stream.of(Weights.USER, Weights.GROUP, Weights.ACCOUNT, Weights.QOS)
        .forEach(factor -> site.set(Policy.WEIGHTS, factor, 1L, SlurmSite.DEFAULT));
  }

  private void counter(Entry row, Written setting) throws BadValue {
    Long pool = site.get(Site.COUNTED).orElse(Map.of()).get(setting.name());
    Map<Scope.Dimension, String> names = new EnumMap<>(Scope.Dimension.class);
    String counts = "";
    for (Entry field : fieldsOf(row)) {
      Written part = field.setting();
      if (part.name().equals("counts")) {
        counts = part.value();
      } else {
        names.put(SettingValues.choice(part.name(), KINDS), part.value());
      }
    }
    if (pool == null) {
      draft
          .ledger()
          .reject(
              SiteCode.UNDEFINED_NAME
                  .warning(
                      setting.place(),
                      "slurm.conf has no licence "
                          + setting.name()
                          + ", so Slurm refuses these jobs")
                  .withRemedy("Add it to Licenses, or remove this counter."));
    } else {
      draft
          .policy()
          .imply(
              new Quota(
                  new Scope(names), SettingValues.choice(counts, MEASURES), pool, setting.place()));
    }
  }

  private void reservation(Entry row, Written setting) throws BadValue {
    SettingsDraft<Reservation> reservation =
        draft.policy().reservation(setting.name(), setting.place());
    for (Entry field : fieldsOf(row)) {
      Written part = field.setting();
      if (part.name().equals("minutes")) {
        reservation.set(
            Reservation.MAX_WALLTIME,
            Duration.ofMinutes(SettingValues.count(part.value())),
            part.place());
      } else if (!part.name().equals("reaches")) {
        reservation.set(SettingValues.choice(part.name(), LISTS), field.list(), part.place());
      }
    }
  }
}
