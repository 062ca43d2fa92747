package org.qferry.dialects.site.reading;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.QuotaSets;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;

/** A site's quotas, shares, parties and reservations under construction. The last word counts. */
public final class PolicyDraft {

  private record Name(Scope.Dimension kind, String name) {}

  private final Ledger ledger;
  private final QuotaSets quotas;
  private final List<Quota> implied = new ArrayList<>();
  private final Map<List<Object>, Quota> jobLimits = new LinkedHashMap<>();
  private final List<Preemption> preemptions = new ArrayList<>();
  private final Map<Scope, Share> shares = new LinkedHashMap<>();
  private final Map<Name, SettingsDraft<Party>> parties = new LinkedHashMap<>();
  private final Map<String, SettingsDraft<Reservation>> reservations = new LinkedHashMap<>();

  PolicyDraft(Ledger ledger) {
    this.ledger = ledger;
    quotas = new QuotaSets((loser, winner) -> ledger.replaced(loser.origin(), winner.origin()));
  }

  public QuotaSets quotas() {
    return quotas;
  }

  /** See {@link Policy#IMPLIED_QUOTAS}. */
  public void imply(Quota quota) {
    implied.add(quota);
  }

  /** See {@link Policy#JOB_LIMITS}. */
  public void limitEachJob(Quota quota) {
    Quota old = jobLimits.put(List.of(quota.scope(), quota.measure()), quota);
    if (old != null) {
      ledger.replaced(old.origin(), quota.origin());
    }
  }

  /** The one that holds for all jobs. */
  public Optional<Quota> limitOfEachJob(Quota.Measure measure) {
    return Optional.ofNullable(jobLimits.get(List.of(new Scope(Map.of()), measure)));
  }

  public void add(Preemption preemption) {
    preemptions.add(preemption);
  }

  public void forgetPreemptions() {
    preemptions.clear();
  }

  public void add(Share share) {
    Share old = shares.put(share.scope(), share);
    if (old != null) {
      ledger.replaced(old.origin(), share.origin());
    }
  }

  public SettingsDraft<Party> party(Scope.Dimension kind, String name, Origin origin) {
    return parties.computeIfAbsent(
        new Name(kind, name), unused -> new SettingsDraft<>(name, origin, ledger));
  }

  public SettingsDraft<Reservation> reservation(String name, Origin origin) {
    return reservations.computeIfAbsent(name, unused -> new SettingsDraft<>(name, origin, ledger));
  }

  void addTo(SettingsDraft<Site> site) {
    List<Party> named = new ArrayList<>();
    parties.forEach(
        (key, party) ->
            named.add(new Party(key.kind(), key.name(), party.origin(), party.settings())));
    List<Quota> merged = quotas.merged();
    setAll(
        site,
        Policy.QUOTAS,
        merged.stream().filter(quota -> !quota.exempts()).toList(),
        Quota::origin);
    setAll(site, Policy.EXEMPTIONS, merged.stream().filter(Quota::exempts).toList(), Quota::origin);
    setAll(site, Policy.IMPLIED_QUOTAS, List.copyOf(implied), Quota::origin);
    setAll(site, Policy.JOB_LIMITS, List.copyOf(jobLimits.values()), Quota::origin);
    setAll(site, Policy.PREEMPTIONS, List.copyOf(preemptions), Preemption::origin);
    setAll(site, Policy.SHARES, List.copyOf(shares.values()), Share::origin);
    setAll(site, Policy.PARTIES, List.copyOf(named), Party::origin);
    setAll(
        site,
        Policy.RESERVATIONS,
        reservations.values().stream()
            .map(draft -> new Reservation(draft.name(), draft.origin(), draft.settings()))
            .toList(),
        Reservation::origin);
  }

  private static <T> void setAll(
      SettingsDraft<Site> site, Key<Site, List<T>> key, List<T> rules, Function<T, Origin> origin) {
    if (!rules.isEmpty()) {
      site.set(key, rules, origin.apply(rules.get(0)));
    }
  }
}
