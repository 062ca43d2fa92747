package org.qferry.slurm.policy;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Scope;

/** The old names of what Slurm holds. What the old site never had keeps Slurm's. */
record OldNames(Site old, Set<String> partitions) {
  /** A hand-written Slurm may have a name that convert would have changed. */
  String partition(String queue) {
    return partitions.contains(queue) ? queue : SlurmNames.partition(queue);
  }

  String queue(String partition) {
    return old.queues().stream()
        .map(Queue::name)
        .filter(name -> partition(name).equals(partition))
        .findFirst()
        .orElse(partition);
  }

  String inSlurm(Scope.Dimension kind, String name) {
    if (name.equals(Scope.EACH)) {
      return name;
    }
    return switch (kind) {
      case QUEUE -> partition(name);
      case USER, HOST -> name;
      case QOS -> name.equals(Party.NO_QOS) ? "normal" : SlurmNames.account(name);
      case GROUP, ACCOUNT -> SlurmNames.account(name);
    };
  }

  Counter inSlurm(Counter counter) {
    return renamed(counter, this::inSlurm);
  }

  static Counter renamed(Counter counter, BiFunction<Scope.Dimension, String, String> name) {
    Map<Scope.Dimension, String> names = new HashMap<>(counter.scope().names());
    names.replaceAll(name);
    return new Counter(new Scope(names), counter.measure());
  }
}
