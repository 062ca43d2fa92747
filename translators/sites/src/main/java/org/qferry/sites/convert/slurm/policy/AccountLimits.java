package org.qferry.sites.convert.slurm.policy;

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
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.source.Origin;
import org.qferry.sites.convert.output.Output;

/** The values that sacctmgr.sh is to set. */
final class AccountLimits {
  /** The values of one holder. */
  record Values(Map<String, Set<String>> byKey, List<Origin> origins) {}

  private final Output out;
  private final Map<Holder, Values> values = new TreeMap<>(Holder.ORDER);
  private final Map<String, String> qosByQueue = new HashMap<>();
  private final Set<String> qosNames;

  /**
   * @param qualities the names that the QOS of partitions must not have
   */
  AccountLimits(Output out, Set<String> qualities) {
    this.out = out;
    this.qosNames = new HashSet<>(qualities);
    qosNames.add(AccountsScript.QOS_WITHOUT_LIMITS);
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

  /** The QOS of a queue's partition, which is made if it has none. */
  String qosFor(String queue) {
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
}
