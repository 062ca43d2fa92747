package org.qferry.sites.convert.slurm.policy;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Preemption;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Key;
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
  private final AccountTree tree;
  private final Map<Holder.Kind, Map<String, Long>> targets = new EnumMap<>(Holder.Kind.class);

  private final boolean needEnforcing;

  Associations(
      Output out,
      List<Queue> queues,
      PriorityWeights priorities,
      AccountTree tree,
      LicenceCounters counters) {
    this.out = out;
    this.site = out.site();
    this.priorities = priorities;
    this.tree = tree;
    this.limits = new AccountLimits(out, qualities());
    new QuotaPlacement(out, tree, limits, counters).place(queues);
    site.list(Policy.SHARES).forEach(this::share);
    site.list(Policy.PREEMPTIONS).forEach(this::preemption);
    // Before the administrators, whose levels hold with or without enforcement.
    needEnforcing =
        !limits.all().isEmpty() || !tree.qualities().isEmpty() || site.has(Policy.COUNTED_PER_USER);
    administrators(Site.OPERATORS, "Operator");
    administrators(Site.MANAGERS, "Administrator");
  }

  AccountLimits limits() {
    return limits;
  }

  /** Every QOS that a job can have, under Slurm's name. */
  NavigableSet<String> qualities() {
    return Stream.concat(Stream.of(Party.NO_QOS), tree.qualities().stream())
        .map(tree::qos)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The shares that stand for targets, by the holder's name. */
  Map<Holder.Kind, Map<String, Long>> targets() {
    return targets;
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
    } else if (party.get().getKey() == Scope.Dimension.ACCOUNT && !tree.chargesProjects()) {
      out.dropped(
          share.origin(),
          "Slurm ranks a job by one account, and that is its owner's group, so that no project is a way round the limits on users and groups",
          "Give the share to the project's users, or give the project a priority in job_submit.lua.");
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

  /** That between queues is the partitions' affair. */
  private void preemption(Preemption preemption) {
    preemption
        .preemptor()
        .name(Scope.Dimension.QOS)
        .ifPresent(
            qos ->
                limits.set(
                    Holder.of(Scope.Dimension.QOS, tree.qos(qos)),
                    "Preempt",
                    tree.qos(preemption.preemptee().name(Scope.Dimension.QOS).orElseThrow()),
                    preemption.origin()));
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
