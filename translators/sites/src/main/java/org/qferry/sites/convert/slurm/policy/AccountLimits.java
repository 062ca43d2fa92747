package org.qferry.sites.convert.slurm.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Output;

/** The values that sacctmgr.sh is to set, and where in Slurm's database each quota belongs. */
final class AccountLimits {
  /** The values of one holder. */
  record Values(Map<String, Set<String>> byKey, List<Origin> origins) {}

  /** Slurm's keys for a measure: for all of a holder's jobs, and for those of each user. */
  private record Keys(String together, String each, String resource) {}

  private static final Map<Quota.Measure, Keys> KEYS =
      Map.of(
          Quota.Measure.JOBS, new Keys("GrpJobs", "MaxJobs", ""),
          Quota.Measure.UNFINISHED_JOBS, new Keys("GrpSubmitJobs", "MaxSubmitJobs", ""),
          Quota.Measure.ELIGIBLE_JOBS, new Keys("GrpJobsAccrue", "MaxJobsAccrue", ""),
          Quota.Measure.CPUS, new Keys("GrpTRES", "MaxTRES", "cpu="),
          Quota.Measure.CPU_EQUIVALENTS, new Keys("GrpTRES", "MaxTRES", "cpu="),
          Quota.Measure.NODES, new Keys("GrpTRES", "MaxTRES", "node="),
          Quota.Measure.MEGABYTES, new Keys("GrpTRES", "MaxTRES", "mem="),
          Quota.Measure.CPU_SECONDS, new Keys("GrpTRESRunMins", "", "cpu="));

  private final Output out;
  private final List<Queue> queues;
  private final Map<Holder, Values> values = new TreeMap<>(Holder.ORDER);
  private final Map<String, String> qosByQueue = new HashMap<>();
  private final Set<String> qosNames = new HashSet<>(Set.of(AccountsScript.QOS_WITHOUT_LIMITS));

  AccountLimits(Output out, List<Queue> queues) {
    this.out = out;
    this.queues = queues;
  }

  Map<Holder, Values> all() {
    return values;
  }

  Optional<String> qosOf(String queue) {
    return Optional.ofNullable(qosByQueue.get(queue));
  }

  boolean limitsPartitions() {
    return !qosByQueue.isEmpty();
  }

  void set(Holder holder, String key, String value, Origin from) {
    if (holder.kind() == Holder.Kind.USER
        && !holder.isEvery()
        && !SlurmNames.isPlain(holder.name())) {
      out.dropped(
          from, "sacctmgr cannot take the name " + holder.name(), "Correct it, and convert again.");
      return;
    }
    Values own =
        values.computeIfAbsent(
            holder, unused -> new Values(new LinkedHashMap<>(), new ArrayList<>()));
    own.byKey().computeIfAbsent(key, unused -> new LinkedHashSet<>()).add(value);
    own.origins().add(from);
    out.carried(from, "sacctmgr.sh: " + key + "=" + value + ", once accounting is on");
  }

  void addQuotas() {
    List<Quota> quotas = new ArrayList<>(out.site().list(Policy.QUOTAS));
    for (Queue queue : queues) {
      Scope scope = Scope.of(Scope.Dimension.QUEUE, queue.name());
      queue.sourced(Queue.MAX_QUEUED).ifPresent(most -> quotas.add(unfinished(scope, most)));
      queue
          .sourced(Queue.MAX_QUEUED_PER_USER)
          .ifPresent(
              most -> quotas.add(unfinished(scope.and(Scope.Dimension.USER, Scope.EACH), most)));
    }
    Set<List<Object>> stated =
        quotas.stream()
            .map(quota -> List.<Object>of(quota.scope(), quota.measure()))
            .collect(Collectors.toSet());
    Map<String, Queue> byName =
        queues.stream().collect(Collectors.toMap(Queue::name, queue -> queue));
    for (Quota quota : quotas) {
      Optional<String> queue = quota.scope().name(Scope.Dimension.QUEUE);
      if (queue.equals(Optional.of(Scope.EACH))) {
        queues.stream()
            .filter(each -> !each.routes())
            .map(each -> quota.scope().and(Scope.Dimension.QUEUE, each.name()))
            .filter(scope -> !stated.contains(List.<Object>of(scope, quota.measure())))
            .forEach(scope -> add(quota, scope));
        out.ledger().ruleIfUnused(quota.origin(), Verdict.notApplicable("every queue has its own"));
      } else if (queue.isPresent()
          && Optional.ofNullable(byName.get(queue.get())).filter(it -> !it.routes()).isEmpty()) {
        out.dropped(
            quota.origin(),
            "no job stays in a partition " + queue.get(),
            "Put the limit on the partitions that run the jobs.");
      } else {
        add(quota, quota.scope());
      }
    }
    warnOfOverrides(quotas);
    warnOfSeparateCounts(quotas);
  }

  /** Slurm counts a job under one account, and under one of its owner's associations. */
  private void warnOfSeparateCounts(List<Quota> quotas) {
    Set<String> limitedInPartitions =
        values.keySet().stream()
            .filter(holder -> holder.partition().isPresent())
            .map(Holder::name)
            .collect(Collectors.toSet());
    boolean hasProjects =
        quotas.stream().anyMatch(quota -> quota.scope().isBy(Scope.Dimension.ACCOUNT))
            || out.site().list(Policy.PARTIES).stream()
                .anyMatch(
                    party ->
                        party.kind() == Scope.Dimension.ACCOUNT
                            || party.has(Party.ACCOUNTS)
                            || party.has(Party.DEFAULT_ACCOUNT))
            || out.site().list(Policy.SHARES).stream()
                .anyMatch(share -> share.scope().isBy(Scope.Dimension.ACCOUNT));
    for (Quota quota : quotas) {
      Scope scope = quota.scope();
      String user = scope.name(Scope.Dimension.USER).orElse("");
      if (scope.isBy(Scope.Dimension.USER)
          && (user.equals(Scope.EACH)
              ? !limitedInPartitions.isEmpty()
              : limitedInPartitions.contains(user))) {
        out.approximated(
            quota.origin(),
            "jobs in a partition where the user has a limit of their own are counted apart");
      } else if (hasProjects
          && (scope.isBy(Scope.Dimension.USER) || scope.isBy(Scope.Dimension.GROUP))) {
        out.approximated(quota.origin(), "jobs that name another account are counted apart");
      } else if (scope.equals(Scope.of(Scope.Dimension.ACCOUNT, Scope.EACH))) {
        out.approximated(quota.origin(), "it holds for the accounts that stand for groups too");
      }
    }
  }

  private static Quota unfinished(Scope scope, Sourced<Integer> most) {
    return new Quota(scope, Quota.Measure.UNFINISHED_JOBS, most.value(), most.origin());
  }

  private void add(Quota quota, Scope scope) {
    Keys keys = KEYS.get(quota.measure());
    if (keys == null || !place(quota, scope, keys)) {
      out.dropped(
          quota.origin(),
          "Slurm has no such limit" + (scope.names().isEmpty() ? "" : " for " + scope),
          "See the limits of associations and QOS in sacctmgr(1).");
    } else if (quota.softLimit().isPresent()) {
      out.approximated(
          quota.origin(),
          "Slurm has no soft limits, so only the hard one, " + quota.limit() + ", holds");
    } else if (quota.measure() == Quota.Measure.CPU_EQUIVALENTS) {
      out.approximated(
          quota.origin(), "only CPUs are counted, not the memory that stands for them");
    } else if (quota.measure() == Quota.Measure.ELIGIBLE_JOBS) {
      out.approximated(quota.origin(), "further jobs gain no priority from waiting, but may start");
    }
  }

  private boolean place(Quota quota, Scope scope, Keys keys) {
    String amount =
        keys.resource()
            + (quota.measure() == Quota.Measure.CPU_SECONDS
                ? Math.max(1, quota.limit() / 60)
                : quota.limit());
    Map<Scope.Dimension, String> rest = new TreeMap<>(scope.names());
    String queue = rest.remove(Scope.Dimension.QUEUE);
    String qos = queue == null ? rest.remove(Scope.Dimension.QOS) : null;
    Optional<Map.Entry<Scope.Dimension, String>> party = rest.entrySet().stream().findFirst();
    if (rest.size() > 1
        || rest.containsKey(Scope.Dimension.HOST)
        || rest.containsKey(Scope.Dimension.QOS)) {
      return false;
    }
    boolean ofUser = rest.containsKey(Scope.Dimension.USER);
    // A QOS's limit overrides a user's own of the same key, so counts of jobs go by a rarer one.
    String ownKey = ofUser && keys.resource().isEmpty() ? keys.each() : keys.together();
    if (queue == null && qos == null) {
      Holder holder =
          party
              .map(it -> Holder.of(it.getKey(), it.getValue()))
              .orElse(Holder.of(Scope.Dimension.ACCOUNT, "root"));
      set(holder, ownKey, amount, quota.origin());
    } else if (party.isEmpty()
        || (party.get().getValue().equals(Scope.EACH) && !keys.each().isEmpty())) {
      String key =
          party.isEmpty() ? keys.together() : keys.each() + (ofUser ? "PerUser" : "PerAccount");
      set(
          Holder.of(Scope.Dimension.QOS, queue != null ? qosFor(queue) : requireNonNull(qos)),
          key,
          amount,
          quota.origin());
    } else if (queue != null && ofUser && !party.get().getValue().equals(Scope.EACH)) {
      set(
          Holder.of(Scope.Dimension.USER, party.get().getValue()).in(queue),
          ownKey,
          amount,
          quota.origin());
    } else {
      return false;
    }
    return true;
  }

  private String qosFor(String queue) {
    return qosByQueue.computeIfAbsent(
        queue,
        unused -> {
          // The database knows no case, and queues do.
          String name = "part_" + SlurmNames.account(queue);
          while (!qosNames.add(name)) {
            name += "_";
          }
          return name;
        });
  }

  /** In a partition whose QOS limits the same thing, Slurm looks only at the QOS. */
  private void warnOfOverrides(List<Quota> quotas) {
    Map<String, Set<String>> partitionsByLimit = new HashMap<>();
    qosByQueue.forEach(
        (queue, qos) ->
            limits(requireNonNull(values.get(Holder.of(Scope.Dimension.QOS, qos))))
                .forEach(
                    limit ->
                        partitionsByLimit
                            .computeIfAbsent(
                                limit.replace("JobsPerUser", "Jobs"), unused -> new TreeSet<>())
                            .add(queue)));
    for (Quota quota : quotas) {
      Keys keys = KEYS.get(quota.measure());
      if (keys != null
          && quota.scope().names().size() == 1
          && quota
              .scope()
              .name(Scope.Dimension.QUEUE)
              .or(() -> quota.scope().name(Scope.Dimension.QOS))
              .isEmpty()) {
        boolean ofUser = quota.scope().isBy(Scope.Dimension.USER);
        Set<String> overriding =
            partitionsByLimit.get(
                (ofUser && keys.resource().isEmpty() ? keys.each() : keys.together())
                    + keys.resource());
        if (overriding != null) {
          out.approximated(
              quota.origin(),
              "a job in "
                  + SiteDraft.someOf(List.copyOf(overriding))
                  + " is held only to that partition's own limit of this kind");
        }
      }
    }
  }

  private static Stream<String> limits(Values values) {
    return values.byKey().entrySet().stream()
        .flatMap(
            key ->
                key.getValue().stream().map(value -> key.getKey() + value.replaceAll("[0-9]", "")));
  }
}
