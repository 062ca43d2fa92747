package org.qferry.scheduler.queue;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/** At most one time for each key, soonest first. */
final class Alarms<K extends Comparable<K>> {
  private final Map<K, Instant> times = new HashMap<>();
  private final NavigableSet<Map.Entry<K, Instant>> soonestFirst =
      new TreeSet<>(
          Map.Entry.<K, Instant>comparingByValue().thenComparing(Map.Entry.comparingByKey()));

  void set(K key, Instant at) {
    clear(key);
    times.put(key, at);
    soonestFirst.add(Map.entry(key, at));
  }

  void clear(K key) {
    Instant at = times.remove(key);
    if (at != null) {
      soonestFirst.remove(Map.entry(key, at));
    }
  }

  Optional<Instant> next() {
    return soonestFirst.isEmpty() ? Optional.empty() : Optional.of(soonestFirst.first().getValue());
  }

  /** Removes and returns those whose time has come. */
  List<K> due(Instant now) {
    List<K> due = new ArrayList<>();
    while (!soonestFirst.isEmpty() && !soonestFirst.first().getValue().isAfter(now)) {
      K key = soonestFirst.first().getKey();
      clear(key);
      due.add(key);
    }
    return due;
  }
}
