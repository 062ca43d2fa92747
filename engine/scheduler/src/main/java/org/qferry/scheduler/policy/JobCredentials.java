package org.qferry.scheduler.policy;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.model.source.Key;
import org.qferry.model.user.Account;

/**
 * Whom a job counts towards.
 *
 * @param groups its own first, then its owner's other Unix groups and the site's user groups
 */
public record JobCredentials(
    String user,
    List<String> groups,
    Optional<String> account,
    Optional<String> qos,
    String queue) {
  /**
   * @param owner absent for a job of nobody in particular
   */
  static JobCredentials of(JobRequest job, Optional<Account> owner, String queue, Site site) {
    String user = owner.map(Account::user).orElse("");
    Set<String> groups = new LinkedHashSet<>();
    job.get(Labels.GROUP).or(() -> owner.map(Account::group)).ifPresent(groups::add);
    owner.ifPresent(account -> groups.addAll(account.groups()));
    site.get(Site.USER_GROUPS)
        .orElse(Map.of())
        .forEach(
            (group, members) -> {
              if (members.contains(user)) {
                groups.add(group);
              }
            });
    job.get(Labels.USER_GROUP)
        .filter(groups::contains)
        .ifPresent(
            chosen -> {
              List<String> others = List.copyOf(groups);
              groups.clear();
              groups.add(chosen);
              groups.addAll(others);
            });
    Optional<String> named =
        job.get(Labels.ACCOUNT)
            .filter(name -> !site.get(Policy.DEFAULT_PROJECT).equals(Optional.of(name)));
    JobCredentials bare =
        new JobCredentials(user, List.copyOf(groups), named, job.get(Labels.QOS), queue);
    if (!site.has(Policy.PARTIES) && !site.is(Policy.ASSOCIATIONS)) {
      return bare;
    }
    Optional<String> account =
        bare.account.or(() -> bare.setting(site, Dimension.USER, Party.DEFAULT_ACCOUNT));
    JobCredentials charged = new JobCredentials(user, bare.groups, account, bare.qos, queue);
    Optional<String> qos =
        bare.qos.or(
            () ->
                Stream.of(Dimension.values())
                    .flatMap(kind -> charged.setting(site, kind, Party.DEFAULT_QOS).stream())
                    .findFirst());
    Optional<String> usual = Optional.of("normal").filter(name -> site.is(Policy.ASSOCIATIONS));
    // With associations, groups are accounts, and a job that is charged to one counts under that.
    Stream<String> charge = account.filter(name -> site.is(Policy.ASSOCIATIONS)).stream();
    return new JobCredentials(
        user,
        Stream.concat(charge, bare.groups.stream()).distinct().toList(),
        account,
        qos.or(() -> usual),
        queue);
  }

  /** Without its other groups. */
  JobCredentials inOwnGroupOnly() {
    return new JobCredentials(user, groups.stream().limit(1).toList(), account, qos, queue);
  }

  /** Its own name in a dimension. */
  public Optional<String> name(Dimension dimension) {
    return switch (dimension) {
      case USER -> Optional.of(user);
      case GROUP -> groups.stream().findFirst();
      case ACCOUNT -> account;
      case QOS -> qos;
      case QUEUE -> Optional.of(queue);
      case HOST -> Optional.empty();
    };
  }

  boolean is(Dimension dimension, String name) {
    return dimension == Dimension.GROUP
        ? groups.contains(name)
        : name(dimension).equals(Optional.of(name));
  }

  /**
   * What the site says of its user, group, account, QOS or queue, or else of all that it does not
   * name.
   */
  <T> Optional<T> setting(Site site, Dimension kind, Key<Party, T> key) {
    return Stream.concat(name(kind).stream(), Stream.of(Scope.EACH))
        .flatMap(
            name ->
                site.list(Policy.PARTIES).stream()
                    .filter(p -> p.kind() == kind && p.name().equals(name)))
        .flatMap(party -> party.get(key).stream())
        .findFirst();
  }

  /**
   * The scope with its own names in place of "each", if it falls within it. Hosts are left as they
   * are.
   */
  Optional<Scope> within(Scope scope) {
    Map<Dimension, String> names = new HashMap<>(scope.names());
    for (Map.Entry<Dimension, String> part : scope.names().entrySet()) {
      Dimension dimension = part.getKey();
      Optional<String> name =
          part.getValue().equals(Scope.EACH) ? name(dimension) : Optional.of(part.getValue());
      if (dimension != Dimension.HOST) {
        if (name.filter(n -> is(dimension, n)).isEmpty()) {
          return Optional.empty();
        }
        names.put(dimension, name.orElseThrow());
      }
    }
    return Optional.of(new Scope(names));
  }
}
