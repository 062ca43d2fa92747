package org.qferry.slurm.policy;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** What Slurm holds of who manages the site, who is in which group, and what their jobs get. */
record UserMerge(Converted base, LiveSlurm live, Site read, OldNames names, boolean isHandWritten) {
  private static final List<Key<Party, ?>> OF_A_PARTY =
      List.of(
          Party.PRIORITY,
          Party.DEFAULT_QOS,
          Party.ALLOWED_QOS,
          Party.QOS_LIST,
          Party.DEFAULT_ACCOUNT);

  Settings<Site> into(Settings<Site> site) {
    Settings<Site> merged = site;
    if (live.users().isPresent()) {
      merged = withLevel(merged, Site.MANAGERS, SlurmUser.ADMINISTRATOR);
      merged = withLevel(merged, Site.OPERATORS, SlurmUser.OPERATOR);
    } else {
      merged = merged.without(Policy.SHARES).without(Policy.SHARES_OF_THE_REST);
    }
    if (site.has(Site.USER_GROUPS) || read.has(Site.USER_GROUPS)) {
      merged = Drift.set(merged, Site.USER_GROUPS, Optional.of(groups()));
    }
    return isHandWritten
        ? merged
        : Drift.set(merged, Policy.PARTIES, Optional.of(parties()).filter(all -> !all.isEmpty()));
  }

  /**
   * PrivateData shows a user only themselves, so the old list stands for those who are not seen.
   */
  private Settings<Site> withLevel(Settings<Site> site, Key<Site, List<String>> key, String level) {
    Map<String, SlurmUser> users = live.users().orElseThrow();
    boolean hidesUsers =
        live.policy().setting("PrivateData").contains("users") && users.size() <= 1;
    List<String> all = new ArrayList<>(site.list(key));
    all.removeIf(
        name ->
            !isHandWritten
                && !name.equals("root")
                && live.user(name)
                    .map(
                        user ->
                            !user.level().equals(level)
                                && !user.level().equals(SlurmUser.ADMINISTRATOR))
                    .orElse(!hidesUsers));
    users.forEach(
        (name, user) -> {
          if (user.level().equals(level) && !name.equals("root") && !all.contains(name)) {
            all.add(name);
          }
        });
    return all.equals(site.list(key)) ? site : site.with(key, List.copyOf(all), SlurmPolicy.SLURM);
  }

  /** Slurm has a group as a list of job_submit.lua, as an account, or not at all. */
  private Map<String, List<String>> groups() {
    Map<String, List<String>> groups =
        new LinkedHashMap<>(base.old().get(Site.USER_GROUPS).orElse(Map.of()));
    Map<String, String> accounts = base.accounts();
    groups.replaceAll(
        (group, members) -> {
          String account = SlurmNames.account(group);
          if (!accounts.containsValue(account)) {
            return members;
          }
          Set<String> now = new LinkedHashSet<>(members);
          live.users()
              .orElse(Map.of())
              .forEach(
                  (name, user) -> {
                    if (user.account().equals(account)) {
                      now.add(name);
                    } else if (account.equals(accounts.get(name))) {
                      now.remove(name);
                    }
                  });
          return List.copyOf(now);
        });
    groups.putAll(read.get(Site.USER_GROUPS).orElse(Map.of()));
    return groups;
  }

  private List<Party> parties() {
    Map<Scope, Party> converted = byName(base.queues().list(Policy.PARTIES));
    Map<Scope, Party> now = byName(read.list(Policy.PARTIES));
    Map<Scope, Party> all = byName(base.old().list(Policy.PARTIES));
    now.forEach(
        (name, party) ->
            all.putIfAbsent(
                name, new Party(party.kind(), party.name(), SlurmPolicy.SLURM, Settings.none())));
    all.replaceAll(
        (name, old) ->
            new Party(
                old.kind(),
                old.name(),
                old.origin(),
                new Drift<>(settings(converted.get(name)), settings(now.get(name)))
                    .followEach(old.settings(), OF_A_PARTY)));
    return List.copyOf(all.values());
  }

  private static Settings<Party> settings(@Nullable Party party) {
    return party == null ? Settings.none() : party.settings();
  }

  private Map<Scope, Party> byName(List<Party> parties) {
    Map<Scope, Party> byName = new LinkedHashMap<>();
    parties.forEach(
        party ->
            byName.put(Scope.of(party.kind(), names.inSlurm(party.kind(), party.name())), party));
    return byName;
  }
}
