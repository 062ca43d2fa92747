package org.qferry.translators.site.maui;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Policy;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.translators.site.ledger.Verdict;
import org.qferry.translators.site.reading.BadValue;
import org.qferry.translators.site.reading.Draft;
import org.qferry.translators.site.reading.Rules;
import org.qferry.translators.site.reading.SiteDraft;
import org.qferry.translators.site.reading.Values;

/** The parameters of maui.cfg that hold for the whole site. */
public final class MauiParameters {
  /** Each weight's name, less WEIGHT or CAP; older spellings come after the current one. */
  private static final List<Map.Entry<String, Key<Weights, Long>>> WEIGHTS =
      List.of(
          Map.entry("CRED DIRECTSPEC", Weights.STANDING),
          Map.entry("USER", Weights.USER),
          Map.entry("GROUP", Weights.GROUP),
          Map.entry("ACCOUNT", Weights.ACCOUNT),
          Map.entry("QOS", Weights.QOS),
          Map.entry("CLASS", Weights.QUEUE),
          Map.entry("FS FAIRSHARE", Weights.FAIRSHARE),
          Map.entry("FSUSER", Weights.USER_SHARE),
          Map.entry("FSGROUP", Weights.GROUP_SHARE),
          Map.entry("FSACCOUNT", Weights.ACCOUNT_SHARE),
          Map.entry("FSQOS", Weights.QOS_SHARE),
          Map.entry("FSCLASS", Weights.QUEUE_SHARE),
          Map.entry("SERV SERVICE", Weights.SERVICE),
          Map.entry("QUEUETIME", Weights.WAIT),
          Map.entry("XFACTOR XF", Weights.EXPANSION),
          Map.entry("BYPASS", Weights.PASSED_OVER),
          Map.entry("RES RESOURCE", Weights.RESOURCES),
          Map.entry("NODE", Weights.NODES),
          Map.entry("PROC", Weights.CPUS),
          Map.entry("MEM", Weights.MEMORY),
          Map.entry("WALLTIME", Weights.WALLTIME),
          Map.entry("PS", Weights.CPU_SECONDS),
          Map.entry("PE", Weights.CPU_EQUIVALENTS));

  private static final Map<String, Policy.Usage> USAGES =
      Map.of(
          "DEDICATEDPS", Policy.Usage.CPU_TIME_HELD,
          "PSDEDICATED", Policy.Usage.CPU_TIME_HELD,
          "ON", Policy.Usage.CPU_TIME_HELD,
          "DEDICATEDPES", Policy.Usage.CPU_EQUIVALENTS_HELD,
          "PESDEDICATED", Policy.Usage.CPU_EQUIVALENTS_HELD,
          "UTILIZEDPS", Policy.Usage.CPU_TIME_USED,
          "PSUTILIZED", Policy.Usage.CPU_TIME_USED);

  private MauiParameters() {}

  /** What maui.cfg calls a weight. */
  public static String nameOf(Key<Weights, Long> weight) {
    return WEIGHTS.stream()
        .filter(entry -> entry.getValue().equals(weight))
        .map(entry -> Values.names(entry.getKey()).get(0) + "WEIGHT")
        .findAny()
        .orElse(weight.id());
  }

  static Rules<Draft<Site>> rules(SiteDraft draft) {
    Rules<Draft<Site>> rules = withoutEffect();
    for (Map.Entry<String, Key<Weights, Long>> weight : WEIGHTS) {
      for (String stem : Values.names(weight.getKey())) {
        rules.on(
            stem + "WEIGHT",
            (site, s) ->
                site.set(
                    Policy.WEIGHTS, weight.getValue(), MauiValues.whole(s.value()), s.place()));
        rules.on(
            stem + "CAP",
            unlessZero(
                (site, s) ->
                    site.set(
                        Policy.CAPS, weight.getValue(), MauiValues.whole(s.value()), s.place())));
      }
    }
    for (Scope.Dimension party :
        List.of(Scope.Dimension.USER, Scope.Dimension.GROUP, Scope.Dimension.ACCOUNT)) {
      for (String measure : List.of("JOB", "PROC", "NODE", "PS", "PE")) {
        String name = "MAX" + measure + "PER" + party;
        rules.on(
            name + " " + name + "COUNT",
            (site, s) -> Credentials.limit(Scope.of(party, Scope.EACH), "MAX" + measure, s, draft));
        rules.notApplicable("the limit itself is a setting of its own", name + "POLICY");
      }
    }
    return rules
        .on("SERVERHOST", (site, s) -> site.offer(Site.SERVER_NAME, s.value(), s.place()))
        .on("ADMIN1", (site, s) -> site.add(Site.MANAGERS, Values.names(s.value()), s.place()))
        .on("ADMIN2", (site, s) -> site.add(Site.OPERATORS, Values.names(s.value()), s.place()))
        .on(
            "ENABLENEGJOBPRIORITY",
            (site, s) ->
                site.setSwitch(Policy.NEGATIVE_PRIORITIES, Values.truth(s.value()), s.place()))
        .on("FSPOLICY", MauiParameters::fairshare)
        .on("FSDEPTH", Rules.set(Policy.USAGE_WINDOWS_KEPT, Values::count))
        .on("FSINTERVAL", Rules.set(Policy.USAGE_WINDOW, MauiValues::time))
        .on("FSDECAY", Rules.set(Policy.USAGE_DECAY, Values::decimal))
        .on("JOBMAXOVERRUN", Rules.set(Policy.OVERRUN, MauiValues::time))
        .on("BACKFILLPOLICY BACKFILLTYPE", MauiParameters::backfill)
        .on("BACKFILLDEPTH", unlessZero(Rules.set(Placing.BACKFILL_CANDIDATES, Values::count)))
        .on("RESERVATIONDEPTH", Rules.set(Placing.BACKFILL_DEPTH, Values::count))
        .on("RESERVATIONPOLICY", MauiParameters::reservationPolicy)
        .on("NODEALLOCATIONPOLICY", MauiParameters::nodeChoice)
        .on("NODEACCESSPOLICY", (site, s) -> nodeAccess(s, draft))
        .on("JOBNODEMATCHPOLICY", MauiParameters::nodeMatch)
        .on(
            "SYSTEMMAXPROCPERJOB",
            unlessZero(
                (site, s) ->
                    site.set(Placing.MAXIMUM, Bounds.CPUS, Values.count(s.value()), s.place())))
        .on(
            "SYSTEMMAXJOBWALLTIME",
            (site, s) ->
                site.set(Placing.MAXIMUM, Bounds.WALLTIME, MauiValues.time(s.value()), s.place()))
        .on(
            """
            TARGWEIGHT TARGETWEIGHT TARGETQUEUETIMEWEIGHT TARGETXFACTORWEIGHT USAGEWEIGHT ATTRWEIGHT SWAPWEIGHT DISKWEIGHT
            USAGECONSUMEDWEIGHT USAGEREMAININGWEIGHT USAGEPERCENTWEIGHT USAGEEXECUTIONTIMEWEIGHT SPVIOLATIONWEIGHT
            ATTRATTRWEIGHT ATTRSTATEWEIGHT URGENCYWEIGHT XFMINWCLIMIT
            """,
            unlessZero(
                (site, s) ->
                    site.ledger()
                        .rule(
                            s.place(),
                            Verdict.dropped(
                                "Slurm's priority has no such term",
                                "Leave it out, or compute it in a site_factor plugin."))))
        .on(
            "REJECTNEGPRIOJOBS",
            (site, s) ->
                site.ledger()
                    .rule(
                        s.place(),
                        Values.truth(s.value())
                            ? Verdict.dropped(
                                "Slurm's priorities are never negative",
                                "Keep those users out with an access list.")
                            : Verdict.carried("Slurm does the same by default")));
  }

  /** A decaying window is in force only under a policy. */
  static void finish(SiteDraft draft) {
    Draft<Site> site = draft.site();
    if (site.has(Policy.USAGE)) {
      site.offer(Policy.USAGE_WINDOW, Duration.ofHours(12), MauiConfig.DEFAULT);
      site.offer(Policy.USAGE_WINDOWS_KEPT, 8, MauiConfig.DEFAULT);
      site.offer(Policy.USAGE_DECAY, 1.0, MauiConfig.DEFAULT);
    }
  }

  private static Rules<Draft<Site>> withoutEffect() {
    return new Rules<Draft<Site>>("maui.cfg")
        .notApplicable(
            "a setting of Maui's daemon",
            """
            SERVERPORT SERVERMODE SERVERNAME SERVERHOMEDIR SCHEDCFG ADMINHOST ADMINHOSTS RM* LOG* SIM* STAT* PLOT*
            CHECKPOINT* CLIENTCFG CLIENTTIMEOUT TOOLSDIR DISPLAYFLAGS DEFAULTDOMAIN MCSOCKETPROTOCOL RESDEPTH
            NODEPOLLFREQUENCY NODESYNCTIME JOBSYNCTIME NODEPURGETIME JOBPURGETIME JOBAGGREGATIONTIME
            JOBMAXSTARTTIME NODEDOWNSTATEDELAYTIME RESERVATIONRETRYTIME RESCTLPOLICY USELOCALMACHINEPRIORITY
            PURGETIME MAXSLEEPITERATION USEJOBREGEX NOTIFICATIONINTERVAL MAXJOB FSENFORCEMENT
            """)
        .notApplicable("any user may look at Slurm's queue and priorities", "ADMIN3 ADMIN4")
        .notApplicable(
            "Slurm tries a waiting job again in every pass", "DEFERTIME DEFERCOUNT DEFERSTARTCOUNT")
        .notApplicable(
            "Slurm takes jobs of several parts, and on several nodes, anyway",
            "ENABLEMULTIREQJOBS ENABLEMULTINODEJOBS")
        .notApplicable(
            "Slurm counts what jobs were given, not what they use",
            "NODEAVAILABILITYPOLICY RESOURCEAVAILABILITYPOLICY")
        .notApplicable(
            "a job gains priority from when it may start",
            "JOBPRIOACCRUALPOLICY JOBPRIOEXCEPTIONS USESYSTEMQUEUETIME")
        .dropped(
            "BACKFILLMETRIC BFPRIORITYPOLICY BFCHUNK* JOBSIZEPOLICY RESERVATIONQOSLIST",
            "Slurm backfills in order of priority",
            "See the bf_ options of SchedulerParameters.")
        .dropped(
            "NODESET*",
            "Slurm does not keep a job on nodes of one kind by itself",
            "Have jobs ask for --constraint='[a|b]', or describe the sets in topology.conf.")
        .dropped(
            "NODELOADPOLICY NODEMAXLOAD NODEUNTRACKEDPROCFACTOR",
            "Slurm counts CPUs, and does not look at load",
            "Confine jobs to their CPUs with TaskPlugin=task/cgroup.")
        .dropped(
            "PREEMPT*",
            "preemption is not converted",
            "Set PreemptType=preempt/qos and PreemptMode, and give each QOS its Preempt list.")
        .dropped(
            "RESOURCELIMITPOLICY WCVIOLATIONACTION",
            "it is not converted",
            "Slurm enforces memory with cgroup.conf, and time with OverTimeLimit.")
        .dropped(
            "FEATURENODETYPEHEADER FEATUREPROCSPEEDHEADER FEATUREPARTITIONHEADER USEMACHINESPEED* NODEFEATURES",
            "Slurm reads no meaning into features or speeds",
            "Use a partition, or Weight, for each kind of node.")
        .dropped(
            "PARTITIONMODE DEFAULTCLASSLIST SYSCFG PARCFG",
            "Maui's partitions and system-wide credentials are not converted",
            "Use topology.conf, and the root account's limits.")
        .dropped(
            "NOTIFICATIONPROGRAM FEEDBACKPROGRAM MAILPROGRAM",
            "Slurm calls no such program",
            "See strigger and MailProg.")
        .dropped(
            "TASKDISTRIBUTIONPOLICY TASKALLOCATIONPOLICY SYSTEMDEFAULTJOBWALLTIME SYSTEMMAXPROCSECONDPERJOB SMAX* MAXJOBQUEUEDPER* RESCFG QOSFLAGS QOSPRIORITY QOSNAME",
            "it is not converted",
            "See slurm.conf(5) and sacctmgr(1) for the nearest setting.")
        .on(
            "AMCFG BANK*",
            (site, s) ->
                site.ledger()
                    .rule(
                        s.place(),
                        Values.upper(s.value()).endsWith("NONE")
                            ? Verdict.notApplicable("no allocation manager is in use")
                            : Verdict.dropped(
                                "an allocation manager's balances are not converted",
                                "Set GrpTRESMins on each account.")));
  }

  private static Rules.Action<Draft<Site>> unlessZero(Rules.Action<Draft<Site>> action) {
    return (site, setting) -> {
      if (setting.value().matches("[0:.]+|-1")) {
        site.asSlurmDoes(setting.place());
      } else {
        action.apply(site, setting);
      }
    };
  }

  private static void fairshare(Draft<Site> site, Written setting) throws BadValue {
    if (Values.upper(setting.value()).matches("\\[?NONE\\]?|OFF")) {
      site.unset(Policy.USAGE, setting.place());
      return;
    }
    site.set(
        Policy.USAGE, Values.choice(setting.value().replace("%", ""), USAGES), setting.place());
    if (setting.value().endsWith("%")) {
      site.set(Policy.RELATIVE_SHARES, true, setting.place());
    }
  }

  private static void backfill(Draft<Site> site, Written setting) throws BadValue {
    String policy = Values.upper(setting.value());
    if (!policy.matches("FIRSTFIT|ON|BESTFIT|GREEDY|PREEMPT|NONE|OFF")) {
      throw new BadValue("expected FIRSTFIT, BESTFIT, GREEDY, PREEMPT or NONE");
    }
    site.set(
        Placing.PASSING,
        policy.matches("NONE|OFF") ? Placing.Passing.NEVER : Placing.Passing.BACKFILL,
        setting.place());
    if (policy.matches("BESTFIT|GREEDY|PREEMPT")) {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.approximated(
                  "jobs are backfilled in order of priority, not by how well they fit"));
    }
  }

  private static void reservationPolicy(Draft<Site> site, Written setting) throws BadValue {
    if (Values.choice(
        setting.value(), Map.of("CURRENTHIGHEST", false, "HIGHEST", false, "NEVER", true))) {
      site.set(Placing.PASSING, Placing.Passing.ALWAYS, setting.place());
    } else if (setting.value().equalsIgnoreCase("HIGHEST")) {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.approximated(
                  "a job loses its planned start when another passes it in priority"));
    } else {
      site.asSlurmDoes(setting.place());
    }
  }

  private static void nodeChoice(Draft<Site> site, Written setting) {
    String policy = Values.upper(setting.value());
    Placing.NodeChoice choice =
        switch (policy) {
          case "MINRESOURCE" -> Placing.NodeChoice.SMALLEST_FIRST;
          case "CPULOAD", "MINLOAD", "MAXBALANCE" -> Placing.NodeChoice.LEAST_LOADED;
          case "CONTIGUOUS" -> Placing.NodeChoice.BEST_FIT;
          default -> Placing.NodeChoice.IN_ORDER;
        };
    site.set(Placing.NODE_CHOICE, choice, setting.place());
    if (!policy.matches("MINRESOURCE|CONTIGUOUS|FIRSTAVAILABLE")) {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.approximated(
                  choice == Placing.NodeChoice.LEAST_LOADED
                      ? "the node with the most free CPUs is taken"
                      : "nodes are taken by their Weight"));
    }
  }

  private static void nodeAccess(Written setting, SiteDraft draft) throws BadValue {
    switch (Values.upper(setting.value())) {
      case "SHARED" -> draft.site().unset(Placing.UNIT, setting.place());
      case "SINGLEJOB", "DEDICATED", "SINGLETASK" ->
          draft.site().set(Placing.UNIT, Placing.Unit.NODE, setting.place());
      case "SINGLEUSER", "UNIQUEUSER" -> {
        draft.queues().forEach(queue -> queue.set(Queue.ONE_USER_PER_NODE, true, setting.place()));
        draft
            .ledger()
            .ruleIfUnused(
                setting.place(),
                Verdict.dropped(
                    "the site's queues are not known", "Add ExclusiveUser=YES to each partition."));
      }
      default -> throw new BadValue("expected SHARED, SINGLEJOB, SINGLETASK or SINGLEUSER");
    }
  }

  private static void nodeMatch(Draft<Site> site, Written setting) {
    if (Values.upper(setting.value()).contains("EXACTNODE")) {
      site.set(Placing.EXACT_NODE_COUNTS, true, setting.place());
    } else {
      site.ledger()
          .rule(
              setting.place(),
              Verdict.dropped(
                  "a job may use a node with more CPUs than it asks for",
                  "Give each size of node a partition."));
    }
  }
}
