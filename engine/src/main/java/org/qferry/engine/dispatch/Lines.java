package org.qferry.engine.dispatch;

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
import org.qferry.engine.demand.Demand;
import org.qferry.engine.policy.Priorities;
import org.qferry.model.job.JobId;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Placing;

/**
 * The tickets, in lines within which none can start unless the one before it has. A pass therefore
 * looks only at the heads, however many jobs wait behind them.
 */
final class Lines {
  private final boolean anyMayPass;
  private final Map<Likeness, Line> lines = new HashMap<>();
  private final Map<Ticket, Line> lineOf = new HashMap<>();
  private final InOrder heads = new InOrder();
  private final InOrder all = new InOrder();
  private final Map<JobId, List<Ticket>> byJob = new HashMap<>();
  private final Map<String, Integer> linesByQueue = new HashMap<>();

  /** How many tickets need so many idle CPUs. */
  private final NavigableMap<Long, Integer> sizes = new TreeMap<>();

  private record Likeness(Object party, Object need, Object detail) {}

  private record Line(Likeness likeness, NavigableSet<Ticket> tickets) {}

  Lines(Placing.Passing passing) {
    anyMayPass = passing == Placing.Passing.ALWAYS;
  }

  /** Where any job may pass, only a job just like it shows that one cannot start. */
  private Likeness likeness(Ticket ticket) {
    Demand demand = ticket.demand();
    Object party =
        ticket.policed() ? ticket.standing() : anyMayPass ? ticket.user() : ticket.queue();
    return anyMayPass
        ? new Likeness(party, demand, ticket.policed() ? ticket.request().get(Limits.WALLTIME) : "")
        : new Likeness(party, demand.clusterWide(), ticket.namedNodes());
  }

  void add(JobId job, List<Ticket> tickets) {
    byJob.put(job, tickets);
    for (Ticket ticket : tickets) {
      Line line =
          lines.computeIfAbsent(
              likeness(ticket), key -> new Line(key, new TreeSet<>(Ticket.ORDER)));
      if (line.tickets().isEmpty()) {
        count(linesByQueue, ticket.queue(), 1);
      }
      count(sizes, ticket.fewestIdleCpus(), 1);
      lineOf.put(ticket, line);
      enter(ticket, line.tickets());
    }
  }

  private void enter(Ticket ticket, NavigableSet<Ticket> line) {
    all.add(ticket);
    if (line.isEmpty() || Ticket.ORDER.compare(ticket, line.first()) < 0) {
      if (!line.isEmpty()) {
        heads.remove(line.first());
      }
      heads.add(ticket);
    }
    line.add(ticket);
  }

  void remove(JobId job) {
    for (Ticket ticket : Objects.requireNonNullElse(byJob.remove(job), List.<Ticket>of())) {
      all.remove(ticket);
      count(sizes, ticket.fewestIdleCpus(), -1);
      Line line = Objects.requireNonNull(lineOf.remove(ticket));
      boolean wasHead = line.tickets().first().equals(ticket);
      line.tickets().remove(ticket);
      if (wasHead) {
        heads.remove(ticket);
      }
      if (line.tickets().isEmpty()) {
        lines.remove(line.likeness());
        count(linesByQueue, ticket.queue(), -1);
      } else if (wasHead) {
        heads.add(line.tickets().first());
      }
    }
  }

  private static <K> void count(Map<K, Integer> counts, K key, int change) {
    counts.merge(key, change, (a, b) -> a + b == 0 ? null : a + b);
  }

  /** Gives every ticket its priority afresh. Returns whether that changed their order. */
  boolean prioritise(Priorities formula) {
    Ticket[] tickets = all.tickets.toArray(Ticket[]::new);
    boolean changed = false;
    for (int i = 0; i < tickets.length; i++) {
      tickets[i].prioritise(formula);
      changed |= i > 0 && Ticket.ORDER.compare(tickets[i - 1], tickets[i]) > 0;
    }
    if (changed) {
      all.clear();
      heads.clear();
      lines.values().forEach(line -> line.tickets().clear());
      for (Ticket ticket : tickets) {
        enter(ticket, line(ticket));
      }
    }
    return changed;
  }

  List<Ticket> of(JobId job) {
    return byJob.getOrDefault(job, List.of());
  }

  Collection<Ticket> all() {
    return all.tickets;
  }

  /** How many queues have a ticket. */
  int queues() {
    return linesByQueue.size();
  }

  /** Whether so many idle CPUs are too few for every ticket. */
  boolean allNeedMoreThan(long idleCpus) {
    return sizes.isEmpty() || sizes.firstKey() > idleCpus;
  }

  Stream<Ticket> headsIn(String queue) {
    return heads.tickets.stream().filter(head -> head.queue().equals(queue));
  }

  private NavigableSet<Ticket> line(Ticket ticket) {
    return Objects.requireNonNull(lineOf.get(ticket)).tickets();
  }

  Optional<Ticket> behind(Ticket ticket) {
    return Optional.ofNullable(line(ticket).higher(ticket));
  }

  boolean isHead(Ticket ticket) {
    return headOf(ticket).equals(ticket);
  }

  Ticket headOf(Ticket ticket) {
    return line(ticket).first();
  }

  @Nullable Ticket headAfter(@Nullable Ticket previous) {
    return heads.after(previous);
  }

  @Nullable Ticket ticketAfter(@Nullable Ticket previous) {
    return all.after(previous);
  }

  /** Tickets in order, through which a walk takes one step for each, and not a search. */
  private static final class InOrder {
    final NavigableSet<Ticket> tickets = new TreeSet<>(Ticket.ORDER);
    private @Nullable Iterator<Ticket> walk;
    private @Nullable Ticket last;

    void add(Ticket ticket) {
      tickets.add(ticket);
      walk = null;
    }

    void remove(Ticket ticket) {
      tickets.remove(ticket);
      walk = null;
    }

    void clear() {
      tickets.clear();
      walk = null;
    }

    @Nullable Ticket after(@Nullable Ticket previous) {
      if (walk == null || previous == null || !previous.equals(last)) {
        walk = (previous == null ? tickets : tickets.tailSet(previous, false)).iterator();
      }
      last = walk.hasNext() ? walk.next() : null;
      return last;
    }
  }
}
