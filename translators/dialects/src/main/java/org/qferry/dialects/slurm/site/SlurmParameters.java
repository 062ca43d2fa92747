package org.qferry.dialects.slurm.site;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;

/** The settings of slurm.conf that hold for the whole cluster. */
final class SlurmParameters {
  private static final Pattern PROGRAM_KEY =
      Pattern.compile("(?i).*(prolog|epilog|program|prog)(slurmctld)?");

  private static final Map<String, Placing.Unit> UNITS =
      Map.of(
          "CR_CPU",
          Placing.Unit.CPU,
          "CR_CORE",
          Placing.Unit.CORE,
          "CR_SOCKET",
          Placing.Unit.SOCKET);

  private static final Map<String, Key<Site, Boolean>> SELECT_SWITCHES =
      Map.of(
          "CR_ONE_TASK_PER_CORE", Placing.ONE_TASK_PER_CORE,
          "CR_CORE_DEFAULT_DIST_BLOCK", Placing.FILL_SOCKETS,
          "CR_PACK_NODES", Placing.PACK_NODES);

  private static final Rules<SettingsDraft<Site>> RULES =
      JobDefaults.addTo(
              new Rules<SettingsDraft<Site>>("slurm.conf")
                  .on(SlurmKeys.names(), SlurmSite.passedOn()),
              Site.JOB_DEFAULTS,
              Placing.MAXIMUM)
          .on("ClusterName", Rules.set(Site.CLUSTER_NAME, text -> text))
          .on(
              "SlurmctldHost ControlMachine",
              (site, s) -> site.offer(Site.SERVER_NAME, s.value().split("[(,]", -1)[0], s.place()))
          .on(
              "FirstJobId",
              Rules.set(Site.FIRST_JOB_NUMBER, text -> (long) SettingValues.count(text)))
          .on(
              "MaxArraySize",
              Rules.set(Site.MAX_ARRAY_INDEX, text -> SettingValues.count(text) - 1))
          .on("MinJobAge", Rules.set(Site.KEEP_FINISHED, SettingValues::seconds))
          .on("KillWait", Rules.set(Site.KILL_DELAY, SettingValues::seconds))
          .on("Prolog", Rules.set(Site.PROLOG, text -> text))
          .on("Epilog", Rules.set(Site.EPILOG, text -> text))
          .on("MailProg", Rules.set(Site.MAIL_PROGRAM, text -> text))
          .on("MailDomain", Rules.set(Site.MAIL_DOMAIN, text -> text))
          .on(
              "DisableRootJobs",
              (site, s) ->
                  site.setSwitch(
                      Site.ROOT_MAY_NOT_SUBMIT, SettingValues.truth(s.value()), s.place()))
          .on(
              "PrivateData",
              (site, s) ->
                  site.setSwitch(Site.HIDE_OTHERS_JOBS, flags(s).contains("JOBS"), s.place()))
          .on("Licenses", SlurmParameters::licences)
          .on("EnforcePartLimits", SlurmParameters::enforcement)
          .on("SchedulerType", SlurmParameters::scheduler)
          .on("SchedulerParameters", SlurmParameters::schedulerParameters);

  private final SiteDraft draft;
  private final Map<String, Written> last = new LinkedHashMap<>();

  SlurmParameters(SiteDraft draft) {
    this.draft = draft;
    SettingsDraft<Site> site = draft.site();
    site.set(Placing.OUTSIDE_BOUNDS_WAITS, true, SlurmSite.DEFAULT);
    site.set(Placing.BACKFILL_WINDOW, Duration.ofDays(1), SlurmSite.DEFAULT);
    site.set(Site.MAX_ARRAY_INDEX, 1000, SlurmSite.DEFAULT);
    site.set(Site.KEEP_FINISHED, Duration.ofMinutes(5), SlurmSite.DEFAULT);
    site.set(Site.KILL_DELAY, Duration.ofSeconds(30), SlurmSite.DEFAULT);
  }

  void set(Written setting) {
    last.put(SettingValues.upper(setting.name()), setting);
    RULES.apply(draft.site(), setting, draft.ledger());
  }

  Optional<Sourced<String>> value(String key) {
    return Optional.ofNullable(last.get(SettingValues.upper(key)))
        .map(setting -> new Sourced<>(setting.value(), setting.place()));
  }

  /** The settings that name a script of the site's own. */
  List<Written> programs() {
    return last.values().stream().filter(s -> PROGRAM_KEY.matcher(s.name()).matches()).toList();
  }

  void finish() {
    SettingsDraft<Site> site = draft.site();
    Optional<Written> type = Optional.ofNullable(last.get("SELECTTYPE"));
    Origin typeOrigin = type.<Origin>map(Written::place).orElse(SlurmSite.DEFAULT);
    String plugin = type.map(s -> SettingValues.upper(s.value())).orElse("SELECT/LINEAR");
    if (!plugin.matches("SELECT/(LINEAR|CONS_RES|CONS_TRES|CRAY_ARIES|CRAY|SERIAL)")) {
      draft
          .ledger()
          .reject(
              SiteCode.BAD_SETTING.error(
                  typeOrigin,
                  "SelectType must be select/cons_tres, select/cons_res or select/linear"));
    }
    boolean wholeNodes = plugin.endsWith("LINEAR");
    site.set(
        plugin.endsWith("CONS_TRES") ? Placing.GPU_AWARE : Placing.GPUS_PER_NODE_ONLY,
        true,
        typeOrigin);
    site.set(Placing.UNIT, wholeNodes ? Placing.Unit.NODE : Placing.Unit.CORE, typeOrigin);
    Optional.ofNullable(last.get("SELECTTYPEPARAMETERS"))
        .ifPresent(
            setting ->
                Rules.attempt(
                    setting, draft.ledger(), () -> selectParameters(setting, wholeNodes)));
    SlurmPriorities.read(last, draft);
  }

  private void selectParameters(Written setting, boolean wholeNodes) throws BadValue {
    SettingsDraft<Site> site = draft.site();
    Origin from = setting.place();
    for (String flag : flags(setting)) {
      String unit = flag.replace("_MEMORY", "");
      if (!unit.equals(flag)) {
        site.set(Placing.MEMORY_IS_CONSUMED, true, from);
        site.set(Placing.ALL_MEMORY_BY_DEFAULT, true, from);
      }
      if (UNITS.containsKey(unit) || unit.equals("CR")) {
        if (!wholeNodes) {
          site.set(Placing.UNIT, UNITS.getOrDefault(unit, Placing.Unit.NONE), from);
        }
      } else if (SELECT_SWITCHES.containsKey(flag)) {
        site.set(requireNonNull(SELECT_SWITCHES.get(flag)), true, from);
      } else if (flag.equals("CR_LLN")) {
        site.set(Placing.NODE_CHOICE, Placing.NodeChoice.LEAST_LOADED, from);
      } else if (!flag.matches(
          "NONE|OTHER_CONS_T?RES|LL_SHARED_GRES|MULTIPLE_SHARING_GRES_PJ|ENFORCE_BINDING_GRES|ONE_TASK_PER_SHARING_GRES|CR_NO_DIST_TOPO_BLOCK")) {
        throw new BadValue("Slurm does not know " + flag);
      }
    }
  }

  static List<String> flags(Written setting) {
    return SettingValues.names(SettingValues.upper(setting.value()));
  }

  private static void licences(SettingsDraft<Site> site, Written setting) throws BadValue {
    for (String licence : SettingValues.names(setting.value())) {
      String[] fields = licence.split("[:*]", 2);
      site.put(
          Site.COUNTED,
          fields[0],
          fields.length > 1 ? (long) SettingValues.count(fields[1]) : 1L,
          setting.place());
    }
  }

  private static void enforcement(SettingsDraft<Site> site, Written setting) throws BadValue {
    boolean enforced =
        SettingValues.choice(
            setting.value(),
            Map.of("ALL", true, "ANY", true, "YES", true, "1", true, "NO", false, "0", false));
    site.setSwitch(Placing.OUTSIDE_BOUNDS_WAITS, !enforced, setting.place());
  }

  private static void scheduler(SettingsDraft<Site> site, Written setting) {
    boolean backfills = setting.value().equalsIgnoreCase("sched/backfill");
    site.set(
        Placing.PASSING,
        backfills ? Placing.Passing.BACKFILL : Placing.Passing.NEVER,
        setting.place());
  }

  private static void schedulerParameters(SettingsDraft<Site> site, Written setting)
      throws BadValue {
    for (String parameter : flags(setting)) {
      if (parameter.startsWith("BF_MAX_JOB_TEST=")) {
        site.set(
            Placing.BACKFILL_CANDIDATES,
            SettingValues.count(parameter.split("=", 2)[1]),
            setting.place());
      } else if (parameter.startsWith("BF_WINDOW=")) {
        site.set(
            Placing.BACKFILL_WINDOW,
            Duration.ofMinutes(SettingValues.count(parameter.split("=", 2)[1])),
            setting.place());
      }
    }
    if (flags(setting).contains("BF_INTERVAL=-1")) {
      site.set(Placing.PASSING, Placing.Passing.NEVER, setting.place());
    }
  }
}
