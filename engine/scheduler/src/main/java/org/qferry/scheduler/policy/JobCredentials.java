package org.qferry.scheduler.policy;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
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
            .map(name -> site.is(Policy.ASSOCIATIONS) ? name.toLowerCase(Locale.ROOT) : name)
            .filter(name -> !site.get(Policy.DEFAULT_PROJECT).equals(Optional.of(name)));
    JobCredentials bare =
        new JobCredentials(user, List.copyOf(groups), named, job.get(Labels.QOS), queue);
    Optional<String> account = named.or(() -> bare.defaultAccount(site));
    Optional<String> qos =
        QosAccess.granted(new JobCredentials(user, bare.groups, account, bare.qos, queue), site);
    if (!site.is(Policy.ASSOCIATIONS)) {
      return new JobCredentials(user, bare.groups, account, qos, queue);
    }
    // With associations, groups are accounts, and a job that is charged to one counts under that.
    Optional<String> charged =
        account
            .filter(
                name ->
                    site.get(Policy.CHARGED_ACCOUNTS).map(all -> all.contains(name)).orElse(true))
            .or(() -> bare.setting(site, Dimension.USER, Party.OWN_ACCOUNT));
    return new JobCredentials(
        user,
        Stream.concat(charged.stream(), bare.groups.stream()).distinct().toList(),
        account,
        qos.or(() -> Optional.of("normal")),
        queue);
  }

  /** What is said of its user or group comes before what is said of all users. */
  private Optional<String> defaultAccount(Site site) {
    return Stream.of(
            party(site, Dimension.USER),
            party(site, Dimension.GROUP),
            party(site, Dimension.USER, Scope.EACH),
            party(site, Dimension.GROUP, Scope.EACH))
        .flatMap(party -> party.flatMap(it -> it.get(Party.DEFAULT_ACCOUNT)).stream())
        .findFirst();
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
    return party(site, kind)
        .flatMap(own -> own.get(key))
        .or(() -> party(site, kind, Scope.EACH).flatMap(each -> each.get(key)));
  }

  /** Its own party of a kind, if the site names that. */
  Optional<Party> party(Site site, Dimension kind) {
    return name(kind).flatMap(name -> party(site, kind, name));
  }

  static Optional<Party> party(Site site, Dimension kind, String name) {
    return site.list(Policy.PARTIES).stream()
        .filter(party -> party.kind() == kind && party.name().equals(name))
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
      if (dimension == Dimension.QOS && name.isEmpty()) {
        // The jobs that have no QOS count together, as those of any other do.
        names.put(dimension, Party.NO_QOS);
      } else if (dimension != Dimension.HOST) {
        if (name.filter(n -> is(dimension, n)).isEmpty()) {
          return Optional.empty();
        }
        names.put(dimension, name.orElseThrow());
      }
    }
    return Optional.of(new Scope(names));
  }
}
