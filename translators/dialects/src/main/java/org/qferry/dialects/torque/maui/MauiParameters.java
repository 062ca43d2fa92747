package org.qferry.dialects.torque.maui;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;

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

  /** Torque cannot checkpoint most jobs, which are then requeued. */
  private static final Map<String, Preemption.Action> PREEMPT_ACTIONS =
      Map.of(
          "REQUEUE", Preemption.Action.REQUEUE,
          "CHECKPOINT", Preemption.Action.REQUEUE,
          "SUSPEND", Preemption.Action.SUSPEND,
          "CANCEL", Preemption.Action.CANCEL);

  private MauiParameters() {}

  /** What maui.cfg calls a weight. */
  public static String nameOf(Key<Weights, Long> weight) {
    return WEIGHTS.stream()
        .filter(entry -> entry.getValue().equals(weight))
        .map(entry -> SettingValues.names(entry.getKey()).get(0) + "WEIGHT")
        .findAny()
        .orElse(weight.id());
  }

  static Rules<SettingsDraft<Site>> rules(SiteDraft draft) {
    Rules<SettingsDraft<Site>> rules = UnusedParameters.rules();
    addWeights(rules);
    addOldLimits(rules, draft);
    return rules
        .on("SERVERHOST", (site, s) -> site.offer(Site.SERVER_NAME, s.value(), s.place()))
        .on(
            "ADMIN1",
            (site, s) -> site.add(Site.MANAGERS, SettingValues.names(s.value()), s.place()))
        .on(
            "ADMIN2",
            (site, s) -> site.add(Site.OPERATORS, SettingValues.names(s.value()), s.place()))
        .on(
            "ENABLENEGJOBPRIORITY",
            (site, s) ->
                site.setSwitch(
                    Policy.NEGATIVE_PRIORITIES, SettingValues.truth(s.value()), s.place()))
        .on("RESOURCELIMITPOLICY", MauiParameters::enforcement)
        .on("FSPOLICY", MauiParameters::fairshare)
        .on("FSDEPTH", Rules.set(Policy.USAGE_WINDOWS_KEPT, SettingValues::count))
        .on("FSINTERVAL", Rules.set(Policy.USAGE_WINDOW, MauiValues::time))
        .on("FSDECAY", Rules.set(Policy.USAGE_DECAY, SettingValues::decimal))
        .on("JOBMAXOVERRUN", Rules.set(Policy.OVERRUN, MauiValues::time))
        .on("BACKFILLPOLICY BACKFILLTYPE", PlacementPolicies::backfill)
        .on(
            "BACKFILLDEPTH",
            unlessZero(Rules.set(Placing.BACKFILL_CANDIDATES, SettingValues::count)))
        .on("RESERVATIONDEPTH", Rules.set(Placing.BACKFILL_DEPTH, SettingValues::count))
        .on("RESERVATIONPOLICY", PlacementPolicies::reservationPolicy)
        .on("NODEALLOCATIONPOLICY", PlacementPolicies::nodeChoice)
        .on("NODEACCESSPOLICY", (site, s) -> PlacementPolicies.nodeAccess(s, draft))
        .on("JOBNODEMATCHPOLICY", PlacementPolicies::nodeMatch)
        .on(
            "SYSTEMMAXPROCPERJOB",
            unlessZero(
                (site, s) ->
                    limitEachJob(Quota.Measure.CPUS, SettingValues.count(s.value()), s, draft)))
        .on(
            "SYSTEMMAXJOBWALLTIME",
            unlessZero(
                (site, s) ->
                    limitEachJob(
                        Quota.Measure.WALLTIME_SECONDS,
                        MauiValues.time(s.value()).toSeconds(),
                        s,
                        draft)))
        .on(
            "PREEMPTPOLICY PREEMPTIONPOLICY",
            Rules.set(Policy.PREEMPT_ACTION, text -> SettingValues.choice(text, PREEMPT_ACTIONS)))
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
                        SettingValues.truth(s.value())
                            ? Verdict.dropped(
                                "Slurm's priorities are never negative",
                                "Keep those users out with an access list.")
                            : Verdict.SLURM_DEFAULT));
  }

  /** Torque takes a job that is over it, whatever the queue, and Maui never starts that job. */
  private static void limitEachJob(
      Quota.Measure measure, long most, Written setting, SiteDraft draft) {
    draft.policy().limitEachJob(new Quota(new Scope(Map.of()), measure, most, setting.place()));
  }

  private static void addWeights(Rules<SettingsDraft<Site>> rules) {
    for (Map.Entry<String, Key<Weights, Long>> weight : WEIGHTS) {
      for (String stem : SettingValues.names(weight.getKey())) {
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
  }

  /** {@code MAXJOBPERUSER} and its kin, which came before USERCFG[DEFAULT]. */
  private static void addOldLimits(Rules<SettingsDraft<Site>> rules, SiteDraft draft) {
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
  }

  /** A decaying window is in force only under a policy. */
  static void finish(SiteDraft draft) {
    SettingsDraft<Site> site = draft.site();
    if (site.has(Policy.USAGE)) {
      site.offer(Policy.USAGE_WINDOW, Duration.ofHours(12), MauiConfig.DEFAULT);
      site.offer(Policy.USAGE_WINDOWS_KEPT, 8, MauiConfig.DEFAULT);
      site.offer(Policy.USAGE_DECAY, 1.0, MauiConfig.DEFAULT);
    }
    draft
        .policy()
        .limitOfEachJob(Quota.Measure.WALLTIME_SECONDS)
        .ifPresent(cap -> draft.queues().forEach(queue -> capDefaultTime(queue, site, cap)));
  }

  /** A job that has no walltime gets the most that Maui allows. */
  private static void capDefaultTime(
      SettingsDraft<Queue> queue, SettingsDraft<Site> site, Quota cap) {
    Duration most = Duration.ofSeconds(cap.limit());
    boolean hasDefault =
        Stream.concat(
                queue.list(Queue.JOB_DEFAULTS).stream(), site.list(Site.JOB_DEFAULTS).stream())
            .anyMatch(fallback -> fallback.has(Limits.WALLTIME));
    boolean isShorter =
        Stream.of(queue.get(Queue.MAXIMUM), site.get(Placing.MAXIMUM))
            .flatMap(bounds -> bounds.flatMap(it -> it.get(Bounds.WALLTIME)).stream())
            .limit(1)
            .anyMatch(own -> own.compareTo(most) <= 0);
    if (!hasDefault && !isShorter && !queue.has(Queue.ROUTES)) {
      queue.addDefault(
          Queue.JOB_DEFAULTS,
          JobRequest.of(Dialect.PBS, Limits.WALLTIME, most, cap.origin()),
          cap.origin());
    }
  }

  private static Rules.Action<SettingsDraft<Site>> unlessZero(
      Rules.Action<SettingsDraft<Site>> action) {
    return (site, setting) -> {
      if (setting.value().matches("[0:.]+|-1")) {
        site.asSlurmDoes(setting.place());
      } else {
        action.apply(site, setting);
      }
    };
  }

  /** {@code MEM:ALWAYS:CANCEL}, for each of several resources. */
  private static void enforcement(SettingsDraft<Site> site, Written setting) throws BadValue {
    List<String> policies = SettingValues.names(SettingValues.upper(setting.value()));
    if (policies.isEmpty()) {
      throw new BadValue("expected RESOURCE:POLICY:ACTION");
    }
    for (String policy : policies) {
      if (policy.startsWith("MEM:")) {
        site.set(Policy.MEMORY_IS_ENFORCED, true, setting.place());
      } else if (policy.contains(":")) {
        site.ledger()
            .rule(
                setting.place(),
                Verdict.dropped(
                    "only the use of memory ends a job", "cgroup.conf keeps a job to its CPUs."));
      }
    }
    site.ledger().ruleIfUnused(setting.place(), Verdict.notApplicable("it names no resource"));
  }

  private static void fairshare(SettingsDraft<Site> site, Written setting) throws BadValue {
    if (SettingValues.upper(setting.value()).matches("\\[?NONE\\]?|OFF")) {
      site.unset(Policy.USAGE, setting.place());
      return;
    }
    site.set(
        Policy.USAGE,
        SettingValues.choice(setting.value().replace("%", ""), USAGES),
        setting.place());
    if (setting.value().endsWith("%")) {
      site.set(Policy.RELATIVE_SHARES, true, setting.place());
    }
  }
}
