package org.qferry.scheduler.dispatch;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.JobId;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Placing;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.policy.Priorities;

/**
 * The queue entries, in lines within which none can start unless the one before it has. A pass
 * therefore looks only at the heads, however many jobs wait behind them.
 */
final class PendingLists {
  private final boolean anyMayPass;
  private final Map<Likeness, Line> lines = new HashMap<>();
  private final Map<QueueEntry, Line> lineOf = new HashMap<>();
  private final InOrder heads = new InOrder();
  private final InOrder all = new InOrder();
  private final Map<JobId, List<QueueEntry>> byJob = new HashMap<>();
  private final Map<String, Integer> linesByQueue = new HashMap<>();

  /** How many queue entries need so many idle CPUs. */
  private final NavigableMap<Long, Integer> sizes = new TreeMap<>();

  private record Likeness(Object party, Object need, Object detail) {}

  private record Line(Likeness likeness, NavigableSet<QueueEntry> queueEntries) {}

  PendingLists(Placing.Passing passing) {
    anyMayPass = passing == Placing.Passing.ALWAYS;
  }

  /** Where any job may pass, only a job just like it shows that one cannot start. */
  private Likeness likeness(QueueEntry queueEntry) {
    Demand demand = queueEntry.demand();
    Object party =
        queueEntry.policed()
            ? queueEntry.credentials()
            : anyMayPass ? queueEntry.user() : queueEntry.queue();
    return anyMayPass
        ? new Likeness(
            party, demand, queueEntry.policed() ? queueEntry.request().get(Limits.WALLTIME) : "")
        : new Likeness(party, demand.clusterWide(), queueEntry.namedNodes());
  }

  void add(JobId job, List<QueueEntry> queueEntries) {
    byJob.put(job, queueEntries);
    for (QueueEntry queueEntry : queueEntries) {
      Line line =
          lines.computeIfAbsent(
              likeness(queueEntry), key -> new Line(key, new TreeSet<>(QueueEntry.ORDER)));
      if (line.queueEntries().isEmpty()) {
        count(linesByQueue, queueEntry.queue(), 1);
      }
      count(sizes, queueEntry.fewestIdleCpus(), 1);
      lineOf.put(queueEntry, line);
      enter(queueEntry, line.queueEntries());
    }
  }

  private void enter(QueueEntry queueEntry, NavigableSet<QueueEntry> line) {
    all.add(queueEntry);
    if (line.isEmpty() || QueueEntry.ORDER.compare(queueEntry, line.first()) < 0) {
      if (!line.isEmpty()) {
        heads.remove(line.first());
      }
      heads.add(queueEntry);
    }
    line.add(queueEntry);
  }

  void remove(JobId job) {
    for (QueueEntry queueEntry :
        Objects.requireNonNullElse(byJob.remove(job), List.<QueueEntry>of())) {
      all.remove(queueEntry);
      count(sizes, queueEntry.fewestIdleCpus(), -1);
      Line line = Objects.requireNonNull(lineOf.remove(queueEntry));
      boolean wasHead = line.queueEntries().first().equals(queueEntry);
      line.queueEntries().remove(queueEntry);
      if (wasHead) {
        heads.remove(queueEntry);
      }
      if (line.queueEntries().isEmpty()) {
        lines.remove(line.likeness());
        count(linesByQueue, queueEntry.queue(), -1);
      } else if (wasHead) {
        heads.add(line.queueEntries().first());
      }
    }
  }

  private static <K> void count(Map<K, Integer> counts, K key, int change) {
    counts.merge(key, change, (a, b) -> a + b == 0 ? null : a + b);
  }

  /** Gives every queue entry its priority afresh. Returns whether that changed their order. */
  boolean prioritise(Priorities formula) {
    QueueEntry[] queueEntries = all.queueEntries.toArray(QueueEntry[]::new);
    boolean changed = false;
    for (int i = 0; i < queueEntries.length; i++) {
      queueEntries[i].prioritise(formula);
      changed |= i > 0 && QueueEntry.ORDER.compare(queueEntries[i - 1], queueEntries[i]) > 0;
    }
    if (changed) {
      all.clear();
      heads.clear();
      lines.values().forEach(line -> line.queueEntries().clear());
      for (QueueEntry queueEntry : queueEntries) {
        enter(queueEntry, line(queueEntry));
      }
    }
    return changed;
  }

  List<QueueEntry> of(JobId job) {
    return byJob.getOrDefault(job, List.of());
  }

  Collection<QueueEntry> all() {
    return all.queueEntries;
  }

  /** How many queues have a queue entry. */
  int queues() {
    return linesByQueue.size();
  }

  /** Whether so many idle CPUs are too few for every queue entry. */
  boolean allNeedMoreThan(long idleCpus) {
    return sizes.isEmpty() || sizes.firstKey() > idleCpus;
  }

  Stream<QueueEntry> headsIn(String queue) {
    return heads.queueEntries.stream().filter(head -> head.queue().equals(queue));
  }

  private NavigableSet<QueueEntry> line(QueueEntry queueEntry) {
    return Objects.requireNonNull(lineOf.get(queueEntry)).queueEntries();
  }

  Optional<QueueEntry> behind(QueueEntry queueEntry) {
    return Optional.ofNullable(line(queueEntry).higher(queueEntry));
  }

  boolean isHead(QueueEntry queueEntry) {
    return headOf(queueEntry).equals(queueEntry);
  }

  QueueEntry headOf(QueueEntry queueEntry) {
    return line(queueEntry).first();
  }

  @Nullable QueueEntry headAfter(@Nullable QueueEntry previous) {
    return heads.after(previous);
  }

  @Nullable QueueEntry queueEntryAfter(@Nullable QueueEntry previous) {
    return all.after(previous);
  }

  /** Queue entries in order, through which a walk takes one step for each, and not a search. */
  private static final class InOrder {
    final NavigableSet<QueueEntry> queueEntries = new TreeSet<>(QueueEntry.ORDER);
    private @Nullable Iterator<QueueEntry> walk;
    private @Nullable QueueEntry last;

    void add(QueueEntry queueEntry) {
      queueEntries.add(queueEntry);
      walk = null;
    }

    void remove(QueueEntry queueEntry) {
      queueEntries.remove(queueEntry);
      walk = null;
    }

    void clear() {
      queueEntries.clear();
      walk = null;
    }

    @Nullable QueueEntry after(@Nullable QueueEntry previous) {
      if (walk == null || previous == null || !previous.equals(last)) {
        walk = (previous == null ? queueEntries : queueEntries.tailSet(previous, false)).iterator();
      }
      last = walk.hasNext() ? walk.next() : null;
      return last;
    }
  }
}
