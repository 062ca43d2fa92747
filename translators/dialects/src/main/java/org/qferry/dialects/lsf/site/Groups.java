package org.qferry.dialects.lsf.site;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.text.Wildcard;

/**
 * The groups of hosts or of users, and the lists that name them: {@code all ~rack1 n[01-04] gpu*}.
 */
final class Groups {
  /**
   * @param everyone the list says {@code all}, and all cannot be listed
   */
  record Members(List<String> names, List<String> excluded, boolean everyone) {}

  private static final int MOST_MEMBERS = 20_000_000;

  private final SiteDraft draft;
  private final Key<Site, Map<String, List<String>>> key;
  private final Map<String, Members> groups = new HashMap<>();
  private final Set<String> inAnyGroup = new HashSet<>();
  private long members;

  private Groups(SiteDraft draft, Key<Site, Map<String, List<String>>> key) {
    this.draft = draft;
    this.key = key;
  }

  static Groups ofHosts(SiteDraft draft) {
    return new Groups(draft, Site.HOST_GROUPS);
  }

  static Groups ofUsers(SiteDraft draft) {
    return new Groups(draft, Site.USER_GROUPS);
  }

  boolean has(String name) {
    return groups.containsKey(name);
  }

  boolean hasMember(String name) {
    return inAnyGroup.contains(name);
  }

  /** A group may name only groups that stand before it, so there can be no loop. */
  void define(ConfigSection section) {
    Ledger ledger = draft.ledger();
    Map<String, List<String>> all = new LinkedHashMap<>(draft.site().get(key).orElse(Map.of()));
    List<ConfigSection.Row> rows = section.rows("GROUP_NAME", ledger);
    for (ConfigSection.Row row : rows) {
      ledger.rule(
          row.key().place(), Verdict.carried("its members are written out wherever it is named"));
      for (ConfigSection.Entry entry : row.entries()) {
        if (entry.setting().name().equalsIgnoreCase("GROUP_MEMBER")) {
          Rules.attempt(
              (table, s) -> table.put(s.subject(), defineGroup(entry)),
              all,
              entry.setting(),
              ledger);
        } else if (entry.setting().name().equalsIgnoreCase("USER_SHARES")) {
          Rules.attempt(
              (scope, s) -> LsfLimits.shares(scope, s, this, draft),
              Scope.of(Scope.Dimension.GROUP, row.key().value()),
              entry.setting(),
              ledger);
        } else {
          ledger.rule(
              entry.setting().place(),
              Verdict.dropped("it is not converted", "Carry it over by hand."));
        }
      }
    }
    if (!rows.isEmpty()) {
      draft
          .site()
          .set(
              key,
              Collections.unmodifiableMap(all),
              draft.site().origin(key).orElse(rows.get(0).key().place()));
    }
  }

  private List<String> defineGroup(ConfigSection.Entry entry) throws BadValue, SyntaxException {
    Written setting = entry.setting();
    draft
        .ledger()
        .rule(
            setting.place(),
            entry.words().equals(List.of("!"))
                ? Verdict.dropped(
                    "its members come from a program, egroup", "List them here, and convert again.")
                : Verdict.carried("its members are written out wherever it is named"));
    Members group =
        resolve(entry.words().stream().filter(word -> !word.equals("!")).toList(), setting.place());
    members += group.names().size();
    if (members > MOST_MEMBERS) {
      throw new BadValue("all groups together can have at most " + MOST_MEMBERS + " members");
    }
    groups.put(setting.subject(), group);
    inAnyGroup.addAll(group.names());
    return group.names();
  }

  Members resolve(List<String> words, Origin place) throws SyntaxException {
    boolean ofHosts = key.equals(Site.HOST_GROUPS);
    Set<String> names = new LinkedHashSet<>();
    Set<String> excluded = new LinkedHashSet<>();
    boolean everyone = false;
    for (String word : words) {
      String name = word.replaceFirst("^~", "");
      Members group = groups.get(name);
      boolean isAll =
          name.equals("all") || name.equals("others") || (group != null && group.everyone());
      everyone |= isAll && !ofHosts;
      Set<String> side = word.startsWith("~") ? excluded : names;
      if (group != null) {
        side.addAll(group.names());
        excluded.addAll(ofHosts ? List.of() : group.excluded());
      } else if (ofHosts) {
        side.addAll(hosts(isAll ? "*" : name, place));
      } else if (!isAll) {
        side.add(name);
      }
    }
    names.removeAll(excluded);
    return new Members(List.copyOf(names), List.copyOf(excluded), everyone);
  }

  private List<String> hosts(String pattern, Origin place) throws SyntaxException {
    if (pattern.contains("*")) {
      return draft.nodes().stream()
          .map(SettingsDraft::name)
          .filter(new Wildcard(pattern)::matches)
          .toList();
    }
    return pattern.equals("none")
        ? List.of()
        : draft.knownNodes(
            pattern.contains("[") ? HostLists.expand(pattern) : List.of(pattern), place);
  }
}
