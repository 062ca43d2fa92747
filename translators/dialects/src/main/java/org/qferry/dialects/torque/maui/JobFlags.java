package org.qferry.dialects.torque.maui;

import java.util.LinkedHashMap;
import java.util.Map;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;

/** The flags that a credential gives its jobs. Of these, only a QOS's for preemption are read. */
final class JobFlags {
  private final SiteDraft draft;
  private final Map<Scope, Written> preemptors = new LinkedHashMap<>();
  private final Map<Scope, Written> preemptees = new LinkedHashMap<>();

  JobFlags(SiteDraft draft) {
    this.draft = draft;
  }

  void read(Scope holder, Written setting) {
    boolean ofQos = holder.name(Scope.Dimension.QOS).isPresent();
    for (String flag : MauiValues.list(SettingValues.upper(setting.value()))) {
      if (ofQos && flag.matches("PREEMPT(OR|EE)")) {
        (flag.equals("PREEMPTOR") ? preemptors : preemptees).put(holder, setting);
        draft
            .ledger()
            .ruleIfUnused(setting.place(), Verdict.notApplicable("no QOS has the matching flag"));
      } else {
        draft
            .ledger()
            .rule(
                setting.place(),
                Verdict.dropped(
                    "the flag " + flag + " is not converted",
                    "See Flags and Preempt under QOS in sacctmgr(1)."));
      }
    }
  }

  /** A QOS that has both flags is not preempted by its own jobs, or by another that has both. */
  void finish() {
    preemptors.forEach(
        (preemptor, flag) ->
            preemptees.forEach(
                (preemptee, other) -> {
                  if (preemptees.containsKey(preemptor) && preemptors.containsKey(preemptee)) {
                    draft
                        .ledger()
                        .rule(
                            flag.place(),
                            Verdict.approximated(
                                "jobs that are both preemptors and preemptees do not preempt each other"));
                  } else {
                    draft.policy().add(new Preemption(preemptor, preemptee, flag.place()));
                    draft
                        .site()
                        .offer(Policy.PREEMPT_BY_PRIORITY, true, new Origin.Default("Maui"));
                    draft.ledger().follows(other.place(), flag.place());
                  }
                }));
  }
}
