package org.qferry.engine.dispatch;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.engine.demand.Demand;
import org.qferry.model.job.JobId;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Placing;

/**
 * The tickets, in lines within which none can start unless the one before it has. A pass therefore
 * looks only at the heads, however many jobs wait behind them.
 */
final class Lines {
  private final boolean anyMayPass;
  private final Map<List<Object>, NavigableSet<Ticket>> lines = new HashMap<>();
  private final NavigableSet<Ticket> heads = new TreeSet<>(Ticket.ORDER);
  private final NavigableSet<Ticket> all = new TreeSet<>(Ticket.ORDER);
  private final Map<JobId, List<Ticket>> byJob = new HashMap<>();

  Lines(Placing.Passing passing) {
    anyMayPass = passing == Placing.Passing.ALWAYS;
  }

  /** Where any job may pass, only a job just like it shows that one cannot start. */
  private List<Object> lineOf(Ticket ticket) {
    Demand demand = ticket.demand();
    Object party =
        ticket.policed() ? ticket.standing() : anyMayPass ? ticket.user() : ticket.queue();
    Object length = ticket.policed() && anyMayPass ? ticket.request().get(Limits.WALLTIME) : "";
    return anyMayPass
        ? List.of(party, demand, length)
        : List.of(party, demand.clusterWide(), ticket.namedNodes());
  }

  void add(JobId job, List<Ticket> tickets) {
    byJob.put(job, tickets);
    for (Ticket ticket : tickets) {
      all.add(ticket);
      NavigableSet<Ticket> line =
          lines.computeIfAbsent(lineOf(ticket), key -> new TreeSet<>(Ticket.ORDER));
      if (line.isEmpty() || Ticket.ORDER.compare(ticket, line.first()) < 0) {
        if (!line.isEmpty()) {
          heads.remove(line.first());
        }
        heads.add(ticket);
      }
      line.add(ticket);
    }
  }

  void remove(JobId job) {
    for (Ticket ticket : of(job)) {
      all.remove(ticket);
      NavigableSet<Ticket> line = Objects.requireNonNull(lines.get(lineOf(ticket)));
      line.remove(ticket);
      if (heads.remove(ticket) && !line.isEmpty()) {
        heads.add(line.first());
      }
      if (line.isEmpty()) {
        lines.remove(lineOf(ticket));
      }
    }
    byJob.remove(job);
  }

  List<Ticket> of(JobId job) {
    return byJob.getOrDefault(job, List.of());
  }

  Set<JobId> jobs() {
    return byJob.keySet();
  }

  Collection<Ticket> all() {
    return all;
  }

  Stream<Ticket> headsIn(String queue) {
    return heads.stream().filter(head -> head.queue().equals(queue));
  }

  Optional<Ticket> behind(Ticket ticket) {
    return Optional.ofNullable(lines.get(lineOf(ticket))).map(line -> line.higher(ticket));
  }

  boolean isHead(Ticket ticket) {
    return heads.contains(ticket);
  }

  Ticket headOf(Ticket ticket) {
    return Objects.requireNonNull(lines.get(lineOf(ticket))).first();
  }

  @Nullable Ticket headAfter(@Nullable Ticket previous) {
    return after(heads, previous);
  }

  @Nullable Ticket ticketAfter(@Nullable Ticket previous) {
    return after(all, previous);
  }

  private static @Nullable Ticket after(NavigableSet<Ticket> tickets, @Nullable Ticket previous) {
    if (previous != null) {
      return tickets.higher(previous);
    }
    return tickets.isEmpty() ? null : tickets.first();
  }
}
