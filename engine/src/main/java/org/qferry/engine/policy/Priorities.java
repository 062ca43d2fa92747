package org.qferry.engine.policy;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.engine.capacity.SiteIndex;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.request.JobRequest;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Policy;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Scope.Dimension;
import org.qferry.model.site.policy.Share;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** A site's priority formula, with the clock and everyone's past use stopped at one moment. */
public final class Priorities {
  /** A manager's priority counts from here, above any that the formula gives. */
  private static final double MANAGERS_BASE = 1e15;

  private final SiteIndex index;
  private final Site site;
  private final Settings<Weights> weights;
  private final Map<Scope, Double> usage;
  private final Instant at;

  public Priorities(SiteIndex index, Map<Scope, Double> usage, Instant at) {
    this.index = index;
    this.usage = usage;
    this.at = at;
    site = index.site();
    weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
  }

  /** Whether the formula can put jobs in another order than that of their arrival. */
  public static boolean reorder(Site site) {
    Settings<Weights> weights = site.get(Policy.WEIGHTS).orElse(Settings.none());
    return Weights.COMPONENTS.values().stream()
        .flatMap(List::stream)
        .anyMatch(
            factor -> {
              double weight = Weights.effective(weights, factor);
              return factor.equals(Weights.WAIT) ? weight < 0 : weight != 0;
            });
  }

  /** What a manager's priority counts for in the order of jobs. */
  public static double ofManager(long priority) {
    return MANAGERS_BASE + priority;
  }

  public Instant at() {
    return at;
  }

  public Schedule.Priority of(JobRequest job, Standing standing, Instant submitted) {
    Map<Key<Weights, Long>, Double> factors = factors(Extent.asked(job), standing, submitted);
    double total = 0;
    // In a fixed order, so that rounding is the same on every run.
    for (Key<Weights, Long> component :
        List.of(Weights.STANDING, Weights.FAIRSHARE, Weights.SERVICE, Weights.RESOURCES)) {
      double sum = 0;
      for (Key<Weights, Long> factor : Weights.COMPONENTS.getOrDefault(component, List.of())) {
        sum += weights.get(factor).orElse(0L) * capped(factor, factors.getOrDefault(factor, 0.0));
      }
      total += weights.get(component).orElse(1L) * capped(component, sum);
    }
    return new Schedule.Priority(
        site.is(Policy.NEGATIVE_PRIORITIES) ? total : Math.max(1, total), factors, false);
  }

  private double capped(Key<Weights, Long> term, double value) {
    return site.get(Policy.CAPS)
        .flatMap(caps -> caps.get(term))
        .map(cap -> Math.min(value, (double) cap))
        .orElse(value);
  }

  private boolean isScaled(Key<Weights, Long> factor) {
    return site.list(Policy.SCALED).contains(factor);
  }

  private Map<Key<Weights, Long>, Double> factors(
      Extent extent, Standing standing, Instant submitted) {
    Map<Key<Weights, Long>, Double> factors = new HashMap<>();
    party(factors, standing, Dimension.USER, Weights.USER, Weights.USER_SHARE);
    party(factors, standing, Dimension.GROUP, Weights.GROUP, Weights.GROUP_SHARE);
    party(factors, standing, Dimension.ACCOUNT, Weights.ACCOUNT, Weights.ACCOUNT_SHARE);
    party(factors, standing, Dimension.QOS, Weights.QOS, Weights.QOS_SHARE);
    party(factors, standing, Dimension.QUEUE, Weights.QUEUE, Weights.QUEUE_SHARE);
    double wait = (double) Math.max(0, Duration.between(submitted, at).toSeconds());
    long fullWait = Math.max(1, site.get(Policy.FULL_WAIT).orElse(Duration.ofDays(7)).toSeconds());
    factors.put(Weights.WAIT, isScaled(Weights.WAIT) ? Math.min(1, wait / fullWait) : wait / 60);
    factors.put(Weights.EXPANSION, 1 + wait / Math.max(1, extent.seconds()));
    factors.put(Weights.NODES, (double) extent.nodes());
    factors.put(Weights.CPUS, (double) extent.cpus());
    factors.put(Weights.MEMORY, (double) extent.megabytes());
    factors.put(Weights.WALLTIME, (double) extent.seconds());
    factors.put(Weights.CPU_SECONDS, (double) extent.cpus() * extent.seconds());
    factors.put(Weights.CPU_EQUIVALENTS, extent.cpuEquivalents(index));
    double size = Math.min(1, (double) extent.cpus() / Math.max(1, index.cpus()));
    factors.put(Weights.SIZE, site.is(Policy.FAVOUR_SMALL) ? 1 - size : size);
    return factors;
  }

  private void party(
      Map<Key<Weights, Long>, Double> factors,
      Standing standing,
      Dimension kind,
      Key<Weights, Long> own,
      Key<Weights, Long> share) {
    Optional<Long> ofQueue =
        index
            .pool(standing.queue())
            .filter(pool -> kind == Dimension.QUEUE)
            .flatMap(pool -> pool.queue().get(Queue.PRIORITY))
            .map(Integer::longValue);
    double priority = standing.setting(site, kind, Party.PRIORITY).or(() -> ofQueue).orElse(0L);
    factors.put(own, isScaled(own) ? priority / Math.max(1, highest(kind)) : priority);
    factors.put(share, standing.name(kind).map(name -> shareTerm(kind, name)).orElse(0.0));
  }

  private long highest(Dimension kind) {
    Stream<Long> parties =
        site.list(Policy.PARTIES).stream()
            .filter(party -> party.kind() == kind)
            .flatMap(party -> party.get(Party.PRIORITY).stream());
    Stream<Long> queues =
        site.queues().stream()
            .filter(queue -> kind == Dimension.QUEUE)
            .flatMap(queue -> queue.get(Queue.PRIORITY).stream())
            .map(Integer::longValue);
    return Stream.concat(parties, queues).max(Comparator.naturalOrder()).orElse(1L);
  }

  /** Positive for a party that has had less than its share. */
  private double shareTerm(Dimension kind, String name) {
    List<Share> shares =
        site.list(Policy.SHARES).stream().filter(share -> share.scope().isBy(kind)).toList();
    Share share =
        Stream.of(name, Scope.EACH)
            .flatMap(n -> shares.stream().filter(s -> s.scope().equals(Scope.of(kind, n))))
            .findFirst()
            .orElse(null);
    double used = usage.getOrDefault(Scope.of(kind, name), 0.0);
    if (!site.has(Policy.USAGE) || share == null || share.amount() <= 0) {
      return 0;
    }
    double term =
        site.is(Policy.RELATIVE_SHARES) ? 1 - used / share.amount() : share.amount() - used;
    return switch (share.kind()) {
      case TARGET -> term;
      case FLOOR -> Math.max(0, term);
      case CEILING -> Math.min(0, term);
      // 1 with no use, and a half when its use matches its parts.
      case PARTS ->
          Math.pow(
              2, -used / (100 * share.amount() / shares.stream().mapToDouble(Share::amount).sum()));
    };
  }
}
