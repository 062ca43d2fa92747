package org.qferry.slurm.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/**
 * The limits on jobs together that Slurm enforces, in the old site's words where those still fit.
 */
final class QuotaMerge {
  private final Site old;
  private final OldNames names;
  private final LiveLimits live;
  private final Map<Counter, Long> converted = new LinkedHashMap<>();

  /** What Slurm holds, under its own names, with one entry for what each user or group has. */
  private final Map<Counter, Long> held = new LinkedHashMap<>();

  private final Map<List<Object>, String> oldNames = new HashMap<>();

  QuotaMerge(Converted base, OldNames names, LiveLimits live) {
    this.old = base.old();
    this.names = names;
    this.live = live;
    base.limits().forEach((counter, most) -> converted.put(names.inSlurm(counter), most));
    live.all().forEach((counter, most) -> held.merge(names.inSlurm(counter), most, Math::min));
    for (Quota.Measure measure : Quota.Measure.values()) {
      Stream.of(Scope.Dimension.USER, Scope.Dimension.GROUP)
          .forEach(party -> gather(new Counter(Scope.of(party, Scope.EACH), measure)));
    }
    Counter.limitsOf(old)
        .keySet()
        .forEach(counter -> counter.scope().names().forEach(this::noteName));
    old.queues().forEach(queue -> noteName(Scope.Dimension.QUEUE, queue.name()));
  }

  private void noteName(Scope.Dimension kind, String name) {
    oldNames.putIfAbsent(List.of(kind, names.inSlurm(kind, name)), name);
  }

  /** Slurm keeps a limit on each user with every one of them, so it is what most of them have. */
  private void gather(Counter each) {
    List<Counter> all = live.spelledOut(each);
    List<Counter> unnamed = all.stream().filter(one -> !converted.containsKey(one)).toList();
    Map<Long, Long> votes =
        unnamed.stream()
            .collect(
                Collectors.groupingBy(
                    one -> held.getOrDefault(one, Quota.NONE),
                    TreeMap::new,
                    Collectors.counting()));
    long before = converted.getOrDefault(each, Quota.NONE);
    long usual =
        votes.keySet().stream()
            .max(Comparator.<Long, Long>comparing(votes::get).thenComparing(most -> most == before))
            .filter(most -> before != Quota.NONE || (votes.size() == 1 && unnamed.size() > 1))
            .orElse(all.isEmpty() ? Quota.NONE : before);
    if (usual != Quota.NONE) {
      all.forEach(one -> held.putIfAbsent(one, Quota.NONE));
      unnamed.forEach(one -> held.remove(one, usual));
      held.put(each, usual);
    }
  }

  /** Those of the old site's limits that Slurm does not hold at any value. */
  List<Counter> missing() {
    return converted.entrySet().stream()
        .filter(limit -> limit.getValue() != Quota.NONE && !held.containsKey(limit.getKey()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * @param keepsQueueSizes whether the old sizes of a route's destinations stand
   */
  Site into(Site site, boolean keepsQueueSizes) {
    Map<Counter, Long> rest = new LinkedHashMap<>(held);
    List<Queue> queues = new ArrayList<>();
    for (Queue queue : site.queues()) {
      Settings<Queue> settings = queue.settings();
      for (Map.Entry<Key<Queue, Integer>, Counter> size :
          Counter.ofQueue(names.partition(queue.name())).entrySet()) {
        Optional<Integer> most =
            Optional.ofNullable(rest.remove(size.getValue()))
                .map(it -> (int) Math.min(it, Integer.MAX_VALUE));
        if (most.isPresent() || !keepsQueueSizes || !site.routesTo(queue)) {
          settings = Drift.set(settings, size.getKey(), most);
        }
      }
      queues.add(new Queue(queue.name(), queue.origin(), settings));
    }
    Map<Key<Site, List<Quota>>, List<Quota>> lists = new LinkedHashMap<>();
    Set<Counter> agreed = new HashSet<>();
    rest.forEach(
        (counter, most) -> {
          if (most.equals(converted.get(counter))) {
            agreed.add(counter);
          }
        });
    for (Key<Site, List<Quota>> key :
        List.of(Policy.QUOTAS, Policy.IMPLIED_QUOTAS, Policy.EXEMPTIONS)) {
      List<Quota> kept = new ArrayList<>();
      for (Quota quota : old.list(key)) {
        List<Counter> stated = stillStated(quota, agreed);
        if (!stated.isEmpty()) {
          // Slurm has no soft limits.
          kept.add(new Quota(quota.scope(), quota.measure(), quota.limit(), quota.origin()));
          stated.forEach(rest::remove);
        }
      }
      lists.put(key, kept);
    }
    rest.forEach(
        (counter, most) -> {
          Counter named =
              OldNames.renamed(
                  counter, (kind, name) -> oldNames.getOrDefault(List.of(kind, name), name));
          requireNonNull(lists.get(most == Quota.NONE ? Policy.EXEMPTIONS : Policy.QUOTAS))
              .add(new Quota(named.scope(), named.measure(), most, SlurmPolicy.SLURM));
        });
    Settings<Site> settings = site.settings();
    for (Map.Entry<Key<Site, List<Quota>>, List<Quota>> list : lists.entrySet()) {
      settings =
          Drift.set(
              settings,
              list.getKey(),
              Optional.of(List.copyOf(list.getValue())).filter(some -> !some.isEmpty()));
    }
    return new Site(site.dialect(), settings, site.nodes(), queues);
  }

  /** The counters that convert made of a quota, if Slurm still has them all as they were. */
  private List<Counter> stillStated(Quota quota, Set<Counter> agreed) {
    Counter own = names.inSlurm(Counter.of(quota));
    List<Counter> made =
        converted.containsKey(own)
            ? List.of(own)
            : converted.keySet().stream()
                .filter(
                    it ->
                        it.measure() == own.measure()
                            && it.scope().andWider().contains(own.scope()))
                .filter(it -> Objects.equals(converted.get(it), quota.limit()))
                .toList();
    return agreed.containsAll(made) ? made : List.of();
  }
}
