package org.qferry.model.site.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/**
 * The terms of a job's priority: the sum, over components, of the component's weight times the
 * weighted sum of its factors. A component that is not set weighs 1, and a factor 0.
 */
public final class Weights {
  public static final Key<Weights, Long> STANDING = new Key<>("standing");
  public static final Key<Weights, Long> USER = new Key<>("user");
  public static final Key<Weights, Long> GROUP = new Key<>("group");
  public static final Key<Weights, Long> ACCOUNT = new Key<>("account");
  public static final Key<Weights, Long> QOS = new Key<>("qos");
  public static final Key<Weights, Long> QUEUE = new Key<>("queue");

  public static final Key<Weights, Long> FAIRSHARE = new Key<>("fairshare");
  public static final Key<Weights, Long> USER_SHARE = new Key<>("user_share");
  public static final Key<Weights, Long> GROUP_SHARE = new Key<>("group_share");
  public static final Key<Weights, Long> ACCOUNT_SHARE = new Key<>("account_share");
  public static final Key<Weights, Long> QOS_SHARE = new Key<>("qos_share");
  public static final Key<Weights, Long> QUEUE_SHARE = new Key<>("queue_share");

  public static final Key<Weights, Long> SERVICE = new Key<>("service");

  /** In minutes. */
  public static final Key<Weights, Long> WAIT = new Key<>("wait");

  /** Wait and walltime together, over walltime. */
  public static final Key<Weights, Long> EXPANSION = new Key<>("expansion");

  /** How often later jobs have been started first. */
  public static final Key<Weights, Long> PASSED_OVER = new Key<>("passed_over");

  public static final Key<Weights, Long> RESOURCES = new Key<>("resources");
  public static final Key<Weights, Long> NODES = new Key<>("nodes");
  public static final Key<Weights, Long> CPUS = new Key<>("cpus");

  /** In MB. */
  public static final Key<Weights, Long> MEMORY = new Key<>("memory");

  /** In seconds. */
  public static final Key<Weights, Long> WALLTIME = new Key<>("walltime");

  public static final Key<Weights, Long> CPU_SECONDS = new Key<>("cpu_seconds");
  public static final Key<Weights, Long> CPU_EQUIVALENTS = new Key<>("cpu_equivalents");

  /** The job's fraction of the cluster. */
  public static final Key<Weights, Long> SIZE = new Key<>("size");

  /** The factors of each component. */
  public static final Map<Key<Weights, Long>, List<Key<Weights, Long>>> COMPONENTS =
      Map.of(
          STANDING, List.of(USER, GROUP, ACCOUNT, QOS, QUEUE),
          FAIRSHARE, List.of(USER_SHARE, GROUP_SHARE, ACCOUNT_SHARE, QOS_SHARE, QUEUE_SHARE),
          SERVICE, List.of(WAIT, EXPANSION, PASSED_OVER),
          RESOURCES, List.of(NODES, CPUS, MEMORY, WALLTIME, CPU_SECONDS, CPU_EQUIVALENTS, SIZE));

  private Weights() {}

  public static Key<Weights, Long> componentOf(Key<Weights, Long> factor) {
    return COMPONENTS.entrySet().stream()
        .filter(component -> component.getValue().contains(factor))
        .findAny()
        .orElseThrow()
        .getKey();
  }

  /** The factor that a party's own priority counts by. Hosts have none. */
  public static Optional<Key<Weights, Long>> standingOf(Scope.Dimension kind) {
    return Optional.ofNullable(
        switch (kind) {
          case USER -> USER;
          case GROUP -> GROUP;
          case ACCOUNT -> ACCOUNT;
          case QOS -> QOS;
          case QUEUE -> QUEUE;
          case HOST -> null;
        });
  }

  /** The factor that a party's distance from its share counts by. Hosts have none. */
  public static Optional<Key<Weights, Long>> shareOf(Scope.Dimension kind) {
    return Optional.ofNullable(
        switch (kind) {
          case USER -> USER_SHARE;
          case GROUP -> GROUP_SHARE;
          case ACCOUNT -> ACCOUNT_SHARE;
          case QOS -> QOS_SHARE;
          case QUEUE -> QUEUE_SHARE;
          case HOST -> null;
        });
  }

  /** The points for one unit of a factor. */
  public static double effective(Settings<Weights> weights, Key<Weights, Long> factor) {
    return (double) weights.get(componentOf(factor)).orElse(1L) * weights.get(factor).orElse(0L);
  }
}
