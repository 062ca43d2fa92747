package org.qferry.sites.convert.slurm.policy;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Output;

/**
 * What Slurm's database is to hold, gathered from the site's quotas, shares, parties and managers.
 */
final class Associations {
  /** Shares are whole numbers, so a target is written in tenths of a percent. */
  static final int SHARES_IN_ALL = 1000;

  private final Output out;
  private final Site site;
  private final PriorityWeights priorities;
  private final AccountLimits limits;
  private final Set<String> qualities = new TreeSet<>();
  private final Map<String, Set<String>> members = new TreeMap<>();
  private final Map<Holder.Kind, Map<String, Long>> targets = new EnumMap<>(Holder.Kind.class);
  private final Map<String, Sourced<String>> defaultAccounts = new TreeMap<>();
  private final boolean needEnforcing;

  Associations(Output out, List<Queue> queues, PriorityWeights priorities) {
    this.out = out;
    this.site = out.site();
    this.priorities = priorities;
    this.limits = new AccountLimits(out, queues);
    limits.addQuotas();
    site.list(Policy.SHARES).forEach(this::share);
    site.list(Policy.PARTIES).forEach(this::party);
    for (Queue queue : queues) {
      Stream.concat(queue.list(Queue.JOB_DEFAULTS).stream(), site.list(Site.JOB_DEFAULTS).stream())
          .flatMap(defaults -> defaults.sourced(Labels.QOS).stream())
          .findFirst()
          .ifPresent(this::allowToAll);
    }
    // Before the administrators, whose levels hold with or without enforcement.
    needEnforcing = !limits.all().isEmpty() || !members.isEmpty();
    administrators(Site.OPERATORS, "Operator");
    administrators(Site.MANAGERS, "Administrator");
  }

  AccountLimits limits() {
    return limits;
  }

  /** Every QOS that a party or a default names. */
  Set<String> qualities() {
    return qualities;
  }

  /** The users of each account that has a list of them. */
  Map<String, Set<String>> members() {
    return members;
  }

  /** The shares that stand for targets, by the holder's name. */
  Map<Holder.Kind, Map<String, Long>> targets() {
    return targets;
  }

  /** By user. */
  Map<String, Sourced<String>> defaultAccounts() {
    return defaultAccounts;
  }

  boolean needEnforcing() {
    return needEnforcing;
  }

  private void share(Share share) {
    Map<Scope.Dimension, String> names = new TreeMap<>(share.scope().names());
    String queue = names.remove(Scope.Dimension.QUEUE);
    Optional<Map.Entry<Scope.Dimension, String>> party = names.entrySet().stream().findFirst();
    if (!priorities.counts(share)) {
      out.notApplicable(share.origin(), "it had no effect, being of zero weight");
    } else if (party.isEmpty() || party.get().getKey() == Scope.Dimension.QOS) {
      out.dropped(
          share.origin(),
          "Slurm's shares are for users and accounts, not for queues or QOS",
          "Use the partition's PriorityJobFactor, or GrpTRES on its QOS.");
    } else if (share.kind() == Share.Kind.PARTS) {
      Holder holder = Holder.of(party.get().getKey(), party.get().getValue());
      limits.set(
          holder,
          "Fairshare",
          Long.toString(Math.max(1, Math.round(share.amount()))),
          share.origin());
      out.approximated(
          share.origin(),
          "shares weigh past use among the users of one account, where they divided the free slots"
              + (queue == null ? "" : "; and they hold in every partition"));
    } else {
      Holder holder = Holder.of(party.get().getKey(), party.get().getValue());
      long shares = Math.max(1, Math.round(share.amount() * SHARES_IN_ALL / 100));
      limits.set(holder, "Fairshare", Long.toString(shares), share.origin());
      targets.computeIfAbsent(holder.kind(), unused -> new TreeMap<>()).put(holder.name(), shares);
      out.approximated(
          share.origin(),
          "a target"
              + (share.kind() == Share.Kind.TARGET ? "" : ", even a floor or a ceiling,")
              + " becomes a number of shares, and those with no target divide the rest; Slurm ranks accounts first, then their users");
    }
  }

  private void party(Party party) {
    party.get(Party.DEFAULT_QOS).map(SlurmNames::account).ifPresent(qualities::add);
    party.list(Party.ALLOWED_QOS).stream().map(SlurmNames::account).forEach(qualities::add);
    // A queue's default QOS is in job_submit.lua, and everyone must be allowed to have it.
    boolean ofQueue = party.kind() == Scope.Dimension.QUEUE;
    Holder holder =
        ofQueue
            ? Holder.of(Scope.Dimension.USER, Scope.EACH)
            : Holder.of(party.kind(), party.name());
    priorities
        .points(party)
        .ifPresent(
            points ->
                limits.set(
                    holder,
                    "Priority",
                    points.toString(),
                    party.origin(Party.PRIORITY).orElseThrow()));
    if (holder.kind() == Holder.Kind.QOS) {
      party
          .settings()
          .entries()
          .values()
          .forEach(
              value ->
                  out.ledger()
                      .ruleIfUnused(
                          value.origin(), Verdict.notApplicable("it means nothing for a QOS")));
      return;
    }
    allowQualities(party, holder);
    accounts(party, holder);
  }

  /** For a QOS that job_submit.lua gives to jobs. */
  private void allowToAll(Sourced<String> qos) {
    String name = SlurmNames.account(qos.value());
    qualities.add(name);
    limits.set(Holder.of(Scope.Dimension.USER, Scope.EACH), "QOS+", name, qos.origin());
  }

  private void allowQualities(Party party, Holder holder) {
    party
        .sourced(Party.ALLOWED_QOS)
        .ifPresent(
            list ->
                list.value()
                    .forEach(
                        qos -> limits.set(holder, "QOS+", SlurmNames.account(qos), list.origin())));
    party
        .sourced(Party.DEFAULT_QOS)
        .ifPresent(
            qos -> limits.set(holder, "QOS+", SlurmNames.account(qos.value()), qos.origin()));
    if (party.kind() == Scope.Dimension.QUEUE) {
      party
          .origin(Party.ALLOWED_QOS)
          .ifPresent(
              from -> out.approximated(from, "anyone may ask for these QOS, in any partition"));
    } else {
      party
          .sourced(Party.DEFAULT_QOS)
          .ifPresent(
              qos ->
                  limits.set(holder, "DefaultQOS", SlurmNames.account(qos.value()), qos.origin()));
    }
  }

  private void accounts(Party party, Holder holder) {
    for (Origin from :
        Stream.of(Party.ACCOUNTS, Party.DEFAULT_ACCOUNT)
            .flatMap(key -> party.origin(key).stream())
            .toList()) {
      if (party.kind() != Scope.Dimension.USER || !SlurmNames.isPlain(holder.name())) {
        out.dropped(
            from,
            "accounts are carried over for named users only",
            "Add the users to the account with sacctmgr.");
        return;
      }
      out.carried(from, "sacctmgr.sh: the user's accounts");
    }
    Stream.concat(party.list(Party.ACCOUNTS).stream(), party.get(Party.DEFAULT_ACCOUNT).stream())
        .forEach(
            account ->
                members
                    .computeIfAbsent(SlurmNames.account(account), unused -> new TreeSet<>())
                    .add(party.name()));
    party
        .sourced(Party.DEFAULT_ACCOUNT)
        .ifPresent(account -> defaultAccounts.put(party.name(), account.map(SlurmNames::account)));
  }

  private void administrators(Key<Site, List<String>> key, String level) {
    site.sourced(key)
        .ifPresent(
            users -> {
              out.carried(users.origin(), "root may do everything");
              users.value().stream()
                  .filter(
                      user ->
                          !user.equals("root")
                              && (key.equals(Site.MANAGERS)
                                  || !site.list(Site.MANAGERS).contains(user)))
                  .forEach(
                      user ->
                          limits.set(
                              Holder.of(Scope.Dimension.USER, user.replace(Scope.EACH, "* ")),
                              "AdminLevel",
                              level,
                              users.origin()));
            });
  }
}
