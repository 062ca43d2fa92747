package org.qferry.migration.verify.probe;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.user.Account;

/** The names that a site's rules mention, and what the rules say of each. */
public final class Mentions {
  /** By kind and name: what is said, in words that leave the name out. */
  private final Map<Scope.Dimension, Map<String, List<String>>> said =
      new EnumMap<>(Scope.Dimension.class);

  private final Map<Scope, List<Origin>> origins = new HashMap<>();
  private final Site site;

  public Mentions(Site site) {
    this.site = site;
    for (Queue queue : site.queues()) {
      note(queue, queue.name(), Queue.USERS, Scope.Dimension.USER);
      note(queue, queue.name(), Queue.DENIED_USERS, Scope.Dimension.USER);
      note(queue, queue.name(), Queue.GROUPS, Scope.Dimension.GROUP);
    }
    for (Reservation kept : site.list(Policy.RESERVATIONS)) {
      note(kept, kept.name(), Reservation.USERS, Scope.Dimension.USER);
      note(kept, kept.name(), Reservation.GROUPS, Scope.Dimension.GROUP);
      note(kept, kept.name(), Reservation.ACCOUNTS, Scope.Dimension.ACCOUNT);
      note(kept, kept.name(), Reservation.QOS, Scope.Dimension.QOS);
    }
    for (Party party : site.list(Policy.PARTIES)) {
      note(party.kind(), party.name(), party.settings().toString(), party.origin());
      note(party, "", Party.ALLOWED_QOS, Scope.Dimension.QOS);
      party
          .sourced(Party.DEFAULT_QOS)
          .ifPresent(qos -> note(Scope.Dimension.QOS, qos.value(), "", qos.origin()));
    }
    Stream.of(Policy.QUOTAS, Policy.JOB_LIMITS, Policy.EXEMPTIONS)
        .flatMap(key -> site.list(key).stream())
        .forEach(this::note);
    site.sourced(Site.USER_GROUPS)
        .ifPresent(
            groups ->
                groups
                    .value()
                    .forEach(
                        (group, members) ->
                            members.forEach(
                                user -> note(Scope.Dimension.USER, user, group, groups.origin()))));
    site.sourced(Policy.DEFAULT_PROJECT)
        .ifPresent(project -> note(Scope.Dimension.ACCOUNT, project.value(), "", project.origin()));
  }

  private void note(Quota quota) {
    quota
        .scope()
        .names()
        .forEach(
            (kind, name) ->
                note(
                    kind,
                    name,
                    quota.scope().and(kind, "") + " " + quota.measure() + quota.limit(),
                    quota.origin()));
  }

  private <O> void note(
      HasSettings<O> holder, String name, Key<O, List<String>> list, Scope.Dimension kind) {
    holder
        .sourced(list)
        .ifPresent(
            names ->
                names.value().forEach(each -> note(kind, each, name + " " + list, names.origin())));
  }

  private void note(Scope.Dimension kind, String name, String what, Origin origin) {
    if (!name.equals(Scope.EACH)) {
      said.computeIfAbsent(kind, unused -> new TreeMap<>())
          .computeIfAbsent(name, unused -> new ArrayList<>())
          .add(what);
      origins.computeIfAbsent(Scope.of(kind, name), unused -> new ArrayList<>()).add(origin);
    }
  }

  public Set<String> names(Scope.Dimension kind) {
    return said.getOrDefault(kind, Map.of()).keySet();
  }

  /** Those that are not the site's own groups. */
  public Set<String> unixGroups() {
    Set<String> groups = new TreeSet<>(names(Scope.Dimension.GROUP));
    groups.removeAll(site.get(Site.USER_GROUPS).orElse(Map.of()).keySet());
    return groups;
  }

  List<Origin> origins(Scope.Dimension kind, String name) {
    return origins.getOrDefault(Scope.of(kind, name), List.of());
  }

  /** For each user, the first of those whom the rules cannot tell from them. */
  Map<Account, Account> kindsOf(List<Account> users) {
    Set<String> groups = new HashSet<>(names(Scope.Dimension.GROUP));
    names(Scope.Dimension.USER).stream().filter(site::mayBeUnixGroup).forEach(groups::add);
    Map<List<Object>, Account> firsts = new HashMap<>();
    Map<Account, Account> kinds = new LinkedHashMap<>();
    for (Account user : users) {
      List<Object> kind =
          List.of(
              said.getOrDefault(Scope.Dimension.USER, Map.of())
                  .getOrDefault(user.user(), List.of()),
              groups.contains(user.group()),
              user.groups().stream().filter(groups::contains).toList());
      kinds.put(user, firsts.computeIfAbsent(kind, unused -> user));
    }
    return kinds;
  }
}
