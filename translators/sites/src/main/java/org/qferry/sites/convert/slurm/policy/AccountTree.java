package org.qferry.sites.convert.slurm.policy;

import static org.qferry.model.site.policy.Scope.Dimension.ACCOUNT;
import static org.qferry.model.site.policy.Scope.Dimension.GROUP;
import static org.qferry.model.site.policy.Scope.Dimension.QOS;
import static org.qferry.model.site.policy.Scope.Dimension.USER;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.Dialect;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;

/**
 * Which of the old groups and projects are accounts.
 *
 * <p>Slurm counts a job under one account, and a user's jobs apart in each of theirs. So each user
 * has one account, that of their group, and a project is an account only if no limit can be escaped
 * by naming it.
 */
public final class AccountTree {
  private final Site site;
  private final NavigableSet<String> projects = new TreeSet<>();
  private final NavigableSet<String> qualities = new TreeSet<>();
  private final Map<String, List<String>> members = new LinkedHashMap<>();
  private final boolean chargesProjects;

  AccountTree(Site site, PriorityWeights priorities) {
    this.site = site;
    List<Scope> limited =
        Stream.of(Policy.QUOTAS, Policy.IMPLIED_QUOTAS)
            .flatMap(key -> site.list(key).stream())
            .map(Quota::scope)
            .toList();
    List<Scope> shared =
        site.list(Policy.SHARES).stream().filter(priorities::counts).map(Share::scope).toList();
    List<Scope> all = Stream.concat(limited.stream(), shared.stream()).toList();
    collectNames(all);
    chargesProjects =
        !site.has(Policy.COUNTED_PER_USER)
            && limited.stream()
                .noneMatch(scope -> scope.isBy(USER) || scope.name(GROUP).isPresent())
            && (shared.isEmpty()
                || shared.stream().anyMatch(scope -> scope.name(ACCOUNT).isPresent()));

    Set<String> groups =
        all.stream().flatMap(scope -> scope.name(GROUP).stream()).collect(Collectors.toSet());
    Set<String> placed = new HashSet<>();
    userGroups()
        .forEach(
            (group, users) -> {
              if (groups.contains(group)) {
                members.put(group, users.stream().filter(placed::add).toList());
              }
            });
  }

  private void collectNames(List<Scope> scopes) {
    List<Scope> named = new ArrayList<>(scopes);
    site.list(Policy.EXEMPTIONS).forEach(quota -> named.add(quota.scope()));
    site.list(Policy.PREEMPTIONS)
        .forEach(it -> named.addAll(List.of(it.preemptor(), it.preemptee())));
    for (Party party : site.list(Policy.PARTIES)) {
      named.add(Scope.of(party.kind(), party.name()));
      party.get(Party.DEFAULT_ACCOUNT).ifPresent(projects::add);
      qualities.addAll(party.qualities());
    }
    for (Scope scope : named) {
      scope.name(ACCOUNT).ifPresent(projects::add);
      scope.name(QOS).ifPresent(qualities::add);
    }
    for (Queue queue : site.withAQueue().queues()) {
      JobRequest defaults =
          JobRequest.empty(Dialect.SLURM)
              .withDefaults(queue.list(Queue.JOB_DEFAULTS))
              .withDefaults(site.list(Site.JOB_DEFAULTS));
      defaults.get(Labels.ACCOUNT).ifPresent(projects::add);
      defaults.get(Labels.QOS).ifPresent(qualities::add);
    }
    projects.remove(Scope.EACH);
    qualities.removeAll(Set.of(Scope.EACH, Party.NO_QOS));
  }

  /** Every project that the site's files name. */
  NavigableSet<String> projects() {
    return projects;
  }

  /** Those of the projects that are accounts, under Slurm's names. */
  public List<String> projectAccounts() {
    return chargesProjects
        ? projects.stream().map(SlurmNames::account).distinct().toList()
        : List.of();
  }

  boolean chargesProjects() {
    return chargesProjects;
  }

  /** Every QOS that the site's files name. */
  public NavigableSet<String> qualities() {
    return qualities;
  }

  /** The QOS of the jobs that had none. It is Slurm's own, unless the site had one of that name. */
  public String plainQos() {
    return qualities.stream().anyMatch("normal"::equalsIgnoreCase) ? "default" : "normal";
  }

  /** Under Slurm's name. */
  public String qos(String name) {
    return name.equals(Party.NO_QOS) || name.equals(Scope.EACH)
        ? plainQos()
        : SlurmNames.account(name);
  }

  /** For each of the site's own groups that is an account, the users whose account it is. */
  Map<String, List<String>> members() {
    return members;
  }

  /** Whether the jobs of the group's account are all those that counted towards it. */
  boolean hasAccountFor(String group) {
    return !site.is(Policy.ALL_GROUPS_COUNT)
        || (members.containsKey(group) && members.get(group).equals(userGroups().get(group)));
  }

  private Map<String, List<String>> userGroups() {
    return site.get(Site.USER_GROUPS).orElse(Map.of());
  }
}
