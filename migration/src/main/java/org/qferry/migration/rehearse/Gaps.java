package org.qferry.migration.rehearse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.site.SlurmSite;
import org.qferry.migration.history.History;
import org.qferry.migration.rehearse.figures.Gap;
import org.qferry.migration.rehearse.figures.Rehearsal;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.text.English;
import org.qferry.scheduler.queue.Scheduler;

/** Lists what a rehearsal does not model. */
public final class Gaps {
  /** Slurm's settings that bear on who runs when, and that the scheduler does not follow. */
  private static final Map<String, String> SLURM_SETTINGS =
      new TreeMap<>(
          Map.of(
              "Preempt(ExemptTime|Parameters)|GraceTime",
                  "a job gives way at once, and the engine chooses which",
              "Topology.*", "nodes are chosen without regard to the network",
              "(Allow|Deny)(Accounts|Qos)|ReqResv|Alternate",
                  "this rule on who may use a partition is not applied",
              "TRESBillingWeights|UsageFactor|UsageThreshold|PriorityUsageResetPeriod",
                  "past use is the time for which CPUs were held, and is never reset",
              "MinTRES.*|MaxTRES(Mins.*|RunMins|PerNode)|Max(CPUs|CPUMins|Nodes).*|Grp(TRESMins|Wall|CPUs|CPUMins|Nodes|Mem.*)|MaxJobCount",
                  "this limit is not applied",
              "OverTimeLimit", "no job runs past its time limit, unless it did so in the log",
              "Suspend(Time|Program)|Resume.*", "nodes are never powered down",
              "PrioritySite.*|Parent", "it has no effect on priorities here"));

  private static final Pattern FOLLOWED_PARAMETERS =
      Pattern.compile("(?i)bf_(window|max_job_test|continue).*|NO_NORMAL_.*|NO_FAIR_TREE");
  private static final Pattern SWITCHED_OFF =
      Pattern.compile("(?i)|0|-1|no|off|all|none|.*/none|.*/default|infinite|unlimited");

  private final List<Gap> found = new ArrayList<>();

  private Gaps() {}

  public static List<Gap> of(
      History history,
      Workload workload,
      RehearsedSite old,
      RehearsedSite slurm,
      List<Rehearsal.Side> sides) {
    Gaps gaps = new Gaps();
    gaps.ofSite(Gap.Area.OLD_POLICY, old, sides.get(0));
    gaps.ofSite(Gap.Area.NEW_POLICY, slurm, sides.get(1));
    slurm.losses().forEach(loss -> gaps.add(Gap.Area.CONVERSION, loss.message(), loss.place()));
    history.guesses().forEach((what, jobs) -> gaps.found.add(Gap.ofJobs(what, jobs)));
    workload.doubts().forEach((what, jobs) -> gaps.found.add(Gap.ofJobs(what, jobs)));
    gaps.ofLogs(history);
    return gaps.found.stream().distinct().toList();
  }

  private void ofSite(Gap.Area area, RehearsedSite configuration, Rehearsal.Side side) {
    Site site = configuration.site();
    Scheduler.unheededPolicy(site)
        .forEach(part -> add(area, part.value() + " is not applied", part.origin()));
    site.origin(Policy.OVERRUN)
        .ifPresent(
            from ->
                add(area, "no job runs past its time limit, unless it did so in the log", from));
    Ledger ledger = configuration.reading().ledger();
    for (Written setting : ledger.settings()) {
      Verdict verdict = ledger.verdict(setting);
      if (verdict.fate() == Fate.DROPPED || verdict.fate() == Fate.APPROXIMATED) {
        add(area, setting.name() + " is not followed as written", setting.place());
      } else if (configuration.isSlurm()) {
        ofSlurm(area, setting);
      }
    }
    configuration.reading().diagnostics().stream()
        .filter(
            finding ->
                finding.is(SiteCode.UNUSED_FILE)
                    && !finding
                        .place()
                        .describe()
                        .matches(".*(accounting\\.conf|report\\.(html|json))"))
        .forEach(finding -> add(area, finding.message(), finding.place()));
    long down = site.nodes().stream().filter(node -> node.state() != Node.State.UP).count();
    if (down > 0) {
      add(
          area,
          "the files have "
              + English.counted(down, "node")
              + " down or drained, and so has the whole replay");
    }
    if (configuration.isSlurm()
        && Stream.of(Policy.QUOTAS, Policy.SHARES, Policy.PARTIES).anyMatch(site::has)) {
      add(area, "accounting is taken to be on, with sacctmgr.sh run and every user enrolled");
    }
    if (side.outcomes().thrift() > 0) {
      add(
          area,
          "to save time, %d%% of scheduling passes reused an earlier backfill plan; --thorough plans afresh each time"
              .formatted((long) Math.ceil(100 * side.outcomes().thrift())));
    }
  }

  private void ofSlurm(Gap.Area area, Written setting) {
    if (setting.name().matches("(?i)SchedulerParameters|PriorityFlags")) {
      Stream.of(setting.value().split(","))
          .filter(
              parameter ->
                  !parameter.isEmpty() && !FOLLOWED_PARAMETERS.matcher(parameter).matches())
          .forEach(parameter -> add(area, parameter + " is not followed", setting.place()));
    } else if (setting.section().equals("sacctmgr") && setting.value().contains("gres/")) {
      add(
          area,
          setting.name() + ": a limit on GPUs or other generic resources is not applied",
          setting.place());
    } else if (!SWITCHED_OFF.matcher(setting.value()).matches()
        && !setting.section().equals(SlurmSite.NODE)
        && !setting.name().equalsIgnoreCase("MaxCPUsPerNode")) {
      SLURM_SETTINGS.forEach(
          (names, effect) -> {
            if (setting.name().matches("(?i)" + names)) {
              add(area, setting.name() + ": " + effect, setting.place());
            }
          });
    }
  }

  private void ofLogs(History history) {
    long unlimited = history.jobs().stream().filter(job -> job.timeLimit() == 0).count();
    if (unlimited > 0) {
      found.add(
          Gap.ofJobs(
              "the log has no time limit for the job, so it gets its queue's default; backfill needs limits",
              unlimited));
    }
    long withdrawn = history.jobs().stream().filter(job -> !job.ran()).count();
    if (withdrawn > 0) {
      found.add(
          Gap.ofJobs(
              "the job was removed before it ran: it is tried for admission, and then takes no place in the queue",
              withdrawn));
    }
    Stream.of(
            "each job runs for as long as it did, whichever nodes it gets, and is not ended for using more memory than it asked for",
            "users submit the same jobs at the same times, however long they wait; a job that was held or had a dependency arrives when it became eligible",
            "a job goes to the queue in which it ended, and is routed afresh only if that queue refuses it",
            "the cluster starts empty and with no past use; jobs that had not ended when the logs do are missing",
            "outages, an admin's interventions and changes to the configuration over time are not in the logs",
            "a job starts in the second in which there is room for it; real schedulers take up to a polling interval longer")
        .forEach(what -> add(Gap.Area.ALWAYS, what));
  }

  private void add(Gap.Area area, String what) {
    found.add(Gap.of(area, what, Optional.empty()));
  }

  private void add(Gap.Area area, String what, Origin place) {
    found.add(Gap.of(area, what, Optional.of(place)));
  }
}
