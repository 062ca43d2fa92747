package org.qferry.model.site.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Merges sets of quotas that hold together, such as Torque's and Maui's. Within a set, a quota that
 * names a party takes the place of the one for "each"; between sets, the lowest counts.
 */
public final class QuotaSets {
  private record Counter(Scope scope, Quota.Measure measure) {}

  /** For each counter, what each set says of it, by the set's number. */
  private final Map<Counter, Map<Integer, Quota>> stated = new LinkedHashMap<>();

  private final BiConsumer<Quota, Quota> onGivingWay;
  private int set;

  /**
   * @param onGivingWay is told of each quota that has no effect, and of the one that counts instead
   */
  public QuotaSets(BiConsumer<Quota, Quota> onGivingWay) {
    this.onGivingWay = onGivingWay;
  }

  /** What is added from now on holds beside all that has been. */
  public void startSet() {
    set++;
  }

  /** Takes the place of any that this set has for the same jobs. */
  public void add(Quota quota) {
    Quota old = saidOf(quota).put(set, quota);
    if (old != null) {
      onGivingWay.accept(old, quota);
    }
  }

  /** The same, unless that one is lower. */
  public void tighten(Quota quota) {
    Quota old = saidOf(quota).get(set);
    if (old == null || quota.limit() <= old.limit()) {
      add(quota);
    } else {
      onGivingWay.accept(quota, old);
    }
  }

  private Map<Integer, Quota> saidOf(Quota quota) {
    return stated.computeIfAbsent(
        new Counter(quota.scope(), quota.measure()), unused -> new TreeMap<>());
  }

  /** One set that means the same. It exempts a party only from a quota that is in it. */
  public List<Quota> merged() {
    List<Quota> merged = new ArrayList<>();
    stated.forEach(
        (counter, own) -> {
          Quota lowest = lowest(counter);
          own.values().stream()
              .filter(quota -> !quota.equals(lowest))
              .forEach(quota -> onGivingWay.accept(quota, lowest));
          boolean differs =
              andWider(counter).skip(1).anyMatch(wider -> lowest(wider).limit() != lowest.limit());
          if (differs || (own.containsValue(lowest) && !lowest.exempts())) {
            merged.add(lowest.on(counter.scope()));
          }
        });
    return merged;
  }

  private Quota lowest(Counter counter) {
    Map<Integer, Quota> bySet = new TreeMap<>();
    andWider(counter)
        .forEach(wider -> requireNonNull(stated.get(wider)).forEach(bySet::putIfAbsent));
    return Collections.min(bySet.values(), Comparator.comparingLong(Quota::limit));
  }

  private Stream<Counter> andWider(Counter counter) {
    return counter.scope().andWider().stream()
        .map(scope -> new Counter(scope, counter.measure()))
        .filter(stated::containsKey);
  }
}
