package org.qferry.dialects.site.reading;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;

/** A site's quotas, shares, parties and reservations under construction. The last word counts. */
public final class PolicyDraft {
  private record Counter(Scope scope, Quota.Measure measure) {}

  private record Name(Scope.Dimension kind, String name) {}

  private final Ledger ledger;
  private final Map<Counter, Quota> quotas = new LinkedHashMap<>();
  private final Map<Scope, Share> shares = new LinkedHashMap<>();
  private final Map<Name, SettingsDraft<Party>> parties = new LinkedHashMap<>();
  private final Map<String, SettingsDraft<Reservation>> reservations = new LinkedHashMap<>();

  PolicyDraft(Ledger ledger) {
    this.ledger = ledger;
  }

  public void add(Quota quota) {
    Quota old = quotas.put(new Counter(quota.scope(), quota.measure()), quota);
    if (old != null) {
      ledger.replaced(old.origin(), quota.origin());
    }
  }

  /** For a limit that holds beside any other on the same jobs, so that the lower one counts. */
  public void tighten(Quota quota) {
    Quota old = quotas.get(new Counter(quota.scope(), quota.measure()));
    if (old == null || quota.limit() <= old.limit()) {
      add(quota);
    } else {
      ledger.replaced(quota.origin(), old.origin());
    }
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
    setAll(site, Policy.QUOTAS, List.copyOf(quotas.values()), Quota::origin);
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
