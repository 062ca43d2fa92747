package org.qferry.dialects.lsf.site;

import java.time.Duration;
import java.util.Map;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.site.Pair;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.source.SourceFile;

/** lsf.conf, lsb.params, and the administrators of lsf.cluster. */
final class LsfParameters {
  private static final Map<String, Memory> UNITS =
      Map.of(
          "K", Memory.ofKilobytes(1),
          "M", Memory.ofMegabytes(1),
          "G", Memory.ofGigabytes(1),
          "T", Memory.ofGigabytes(1024));

  private static final Rules<SettingsDraft<Site>> CONF =
      new Rules<SettingsDraft<Site>>("lsf.conf")
          .on(
              "LSF_UNIT_FOR_LIMITS",
              Rules.set(
                  Site.BARE_SIZE_UNIT,
                  text -> SettingValues.choice(text.replaceFirst("(?i)b$", ""), UNITS)))
          .on("LSF_MASTER_LIST", Rules.set(Site.SERVER_NAME, text -> text.split("\\s", -1)[0]))
          .on("LSF_ROOT_REX", (site, s) -> site.unset(Site.ROOT_MAY_NOT_SUBMIT, s.place()))
          .on("LSB_MAILPROG", Rules.set(Site.MAIL_PROGRAM, text -> text))
          .on(
              "LSB_BSUB_PARSE_SCRIPT",
              (site, s) -> {
                site.set(Site.READS_NAMED_SCRIPTS, s.value().equalsIgnoreCase("y"), s.place());
                site.ledger()
                    .rule(
                        s.place(),
                        Verdict.notApplicable("sbatch always reads the script that it is given"));
              })
          .on("LSB_MAILTO", LsfParameters::mailTo)
          .on(
              "LSB_MEMLIMIT_ENFORCE LSB_JOB_MEMLIMIT LSB_RESOURCE_ENFORCE",
              (site, s) -> {
                if (s.value().matches("(?i)y(es)?|.*memory.*")) {
                  site.set(Policy.MEMORY_IS_ENFORCED, true, s.place());
                } else {
                  site.asSlurmDoes(s.place());
                }
              })
          .on(
              "LSB_JOB_CPULIMIT",
              unlessOff(
                  Verdict.dropped(
                      "Slurm does not limit the CPU time that a job uses", "Set MaxTime.")))
          .on(
              "LSB_ESUB_METHOD",
              unlessOff(
                  Verdict.dropped(
                      "an esub is a program, and cannot be converted",
                      "Put its checks into job_submit.lua.")))
          .notApplicable("Slurm always writes a job's output in place", "LSB_STDOUT_DIRECT")
          .notApplicable(
              "a setting of LSF's daemons or commands",
              "LSF_* LSB_* EGO_* LIM_* OPENLAVA_* XLSF_* ENABLE_* MELIM_* DAEMON_*");

  private static final Rules<SettingsDraft<Site>> PARAMETERS =
      new Rules<SettingsDraft<Site>>("lsb.params")
          .on("DEFAULT_QUEUE", Rules.set(Site.DEFAULT_QUEUES, SettingValues::names))
          .on(
              "Administrators",
              (site, s) -> site.add(Site.MANAGERS, SettingValues.names(s.value()), s.place()))
          .on("MAX_JOB_ARRAY_SIZE", Rules.set(Site.MAX_ARRAY_ELEMENTS, SettingValues::count))
          .on("CLEAN_PERIOD", Rules.set(Site.KEEP_FINISHED, SettingValues::seconds))
          .on("JOB_TERMINATE_INTERVAL", Rules.set(Site.KILL_DELAY, SettingValues::seconds))
          .on("MAX_PEND_JOBS", Rules.set(Site.MAX_QUEUED, SettingValues::count))
          .on("HIST_HOURS", Rules.set(Policy.USAGE_HALF_LIFE, LsfParameters::halfLife))
          .on("DEFAULT_PROJECT", LsfParameters::defaultProject)
          .on("ABS_RUNLIMIT PARALLEL_SCHED_BY_SLOT", (site, s) -> site.asSlurmDoes(s.place()))
          .on(
              "JOB_DEP_LAST_SUB",
              (site, s) ->
                  site.ledger()
                      .rule(
                          s.place(),
                          Verdict.notApplicable("Slurm's dependencies name jobs by number")))
          .on(
              "SLOT_RESOURCE_RESERVE RESOURCE_RESERVE_PER_SLOT RESOURCE_RESERVE_PER_TASK",
              (site, s) -> {
                site.set(Site.RESERVES_PER_TASK, !isOff(s.value()), s.place());
                unlessOff(
                        Verdict.dropped(
                            "Slurm counts --mem for each node, and a licence once for the job",
                            "bsub and translate --site multiply them. With sbatch, ask for the total."))
                    .apply(site, s);
              })
          .notApplicable(
              "a setting of LSF's daemons",
              """
              MBD_* SBD_* JOB_ACCEPT_INTERVAL JOB_SCHEDULING_INTERVAL MAX_CONCURRENT_* MAX_JOB_NUM MAX_JOBID
              NEWJOB_REFRESH RELAX_JOB_DISPATCH_ORDER JOB_ARRAY_EVENTS_COMBINE MAX_SBD_* ACCT_ARCHIVE_* MAX_ACCT_*
              PG_SUSP_IT EVENT_* ENABLE_EVENT_STREAM ALLOW_EVENT_TYPE MAX_EVENT_* JOB_SPOOL_DIR MAX_INFO_DIRS
              SUB_TRY_INTERVAL CONDENSE_PENDING_REASONS PEND_REASON_* RUSAGE_UPDATE_* MAX_SCHED_STAY FRESH_PERIOD
              RETRY_INTERVAL LSB_* LSF_* SCHED_METRIC_* ENABLE_DIAGNOSE DIAGNOSE_* MIN_SWITCH_PERIOD ELIM_* EXINTERVAL
              HOST_INACTIVITY_LIMIT MASTER_INACTIVITY_LIMIT PROBE_TIMEOUT RETRY_LIMIT PRODUCTS FLOAT_CLIENTS*
              ADJUST_DURATION SHARED_RESOURCE_UPDATE_FACTOR JOB_INCLUDE_POSTPROC EXTEND_JOB_EXCEPTION_NOTIFY
              SYSTEM_MAPPING_ACCOUNT DEFAULT_HOST_SPEC ENABLE_HOST_INTERSECTION ENABLE_USER_RESUME
              """)
          .dropped(
              "CPU_TIME_FACTOR RUN_TIME_FACTOR RUN_JOB_FACTOR COMMITTED_RUN_TIME_FACTOR ENABLE_HIST_RUN_TIME",
              "Slurm's fairshare has a formula of its own",
              "See TRESBillingWeights.")
          .dropped(
              "MAX_USER_PRIORITY JOB_PRIORITY_OVER_TIME",
              "it is not converted",
              "Users order their own jobs with --nice; see PriorityWeightAge too.")
          .on(
              "PREEMPT_SLOT_SUSPEND",
              Rules.set(
                  Policy.PREEMPT_ACTION,
                  text ->
                      SettingValues.truth(text)
                          ? Preemption.Action.SUSPEND
                          : Preemption.Action.REQUEUE))
          .dropped(
              "PREEMPT* MAX_PREEMPT* NO_PREEMPT_* MAX_JOB_PREEMPT",
              "it is not converted",
              "See PreemptParameters and PreemptExemptTime in slurm.conf(5).")
          .dropped(
              "MAX_PREEXEC_RETRY LOCAL_MAX_PREEXEC_RETRY MAX_JOB_REQUEUE DEFAULT_APPLICATION DEFAULT_JOBGROUP DEFAULT_USER_GROUP DEFAULT_JOB_*",
              "it is not converted",
              "See slurm.conf(5) for the nearest setting.");

  private LsfParameters() {}

  static void readConf(SourceFile file, SiteDraft draft) {
    Ledger ledger = draft.ledger();
    for (Line line : Line.of(file, Line.Comments.UNLESS_QUOTED, " ")) {
      line.parse(Pair::parse, ledger)
          .map(
              pair ->
                  ledger.enter(
                      "lsf.conf", "", pair.name().text(), pair.value().text(), line.span()))
          .ifPresent(setting -> CONF.apply(draft.site(), setting, ledger));
    }
  }

  static void read(ConfigSection section, SiteDraft draft) {
    section
        .keys("", draft.ledger())
        .forEach(setting -> PARAMETERS.apply(draft.site(), setting, draft.ledger()));
  }

  /** An hour of use counts a tenth after HIST_HOURS. */
  private static Duration halfLife(String hours) throws BadValue {
    return Duration.ofSeconds(Math.round(SettingValues.count(hours) * 3600.0 * Math.log10(2)));
  }

  private static void defaultProject(SettingsDraft<Site> site, Written setting) {
    site.addDefault(
        Site.JOB_DEFAULTS,
        JobRequest.of(Dialect.LSF, Labels.ACCOUNT, setting.value(), setting.place()),
        setting.place());
  }

  private static void mailTo(SettingsDraft<Site> site, Written setting) {
    if (setting.value().equals("!U")) {
      site.asSlurmDoes(setting.place());
    } else if (setting.value().matches("!U@[^!]+")) {
      site.set(Site.MAIL_DOMAIN, setting.value().substring(3), setting.place());
    } else {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.dropped(
                  "Slurm mails the user, at MailDomain", "Rewrite the address in MailProg."));
    }
  }

  private static boolean isOff(String value) {
    return value.matches("(?i)no?|0|");
  }

  private static Rules.Action<SettingsDraft<Site>> unlessOff(Verdict verdict) {
    return (site, setting) -> {
      if (isOff(setting.value())) {
        site.asSlurmDoes(setting.place());
      } else {
        site.ledger().rule(setting.place(), verdict);
      }
    };
  }
}
