package org.qferry.migration.verify.check;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.migration.verify.live.ProbeSender;
import org.qferry.migration.verify.live.Reply;
import org.qferry.migration.verify.live.SlurmReservation;
import org.qferry.migration.verify.probe.OldSystem;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.policy.JobSize;
import org.qferry.scheduler.policy.ReservationCalendar;

/** Compares the nodes on which jobs may start: by their queue, and by reservations over a week. */
public final class PlacementCheck {
  private static final Duration WEEK = Duration.ofDays(7);

  /** Slurm counts minutes, so both are looked at a little after each change. */
  private static final Duration MARGIN = Duration.ofSeconds(90);

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("EEEE HH:mm", Locale.ENGLISH).withZone(ZoneId.systemDefault());

  private final OldSystem old;
  private final LiveCluster cluster;
  private final ProbeSender sender;
  private final ProbeWriter writer;
  private final Differences differences;
  private final SiteIndex index;
  private final ReservationCalendar calendar;

  /** The same reservations, shut even to short jobs. */
  private final ReservationCalendar strict;

  private final Map<String, Integer> bySlurmName = new HashMap<>();
  private final Map<SlurmReservation, BitSet> reserved = new HashMap<>();

  /** The nodes that a queue's jobs may have in each system. */
  private record Usable(BitSet old, BitSet slurm) {}

  public PlacementCheck(
      OldSystem old,
      LiveCluster cluster,
      ProbeSender sender,
      ProbeWriter writer,
      Differences differences) {
    this.old = old;
    this.cluster = cluster;
    this.sender = sender;
    this.writer = writer;
    this.differences = differences;
    index = old.index();
    calendar = new ReservationCalendar(index);
    List<Reservation> shut =
        reservations()
            .map(
                it ->
                    new Reservation(
                        it.name(), it.origin(), it.settings().without(Reservation.MAX_WALLTIME)))
            .toList();
    strict =
        new ReservationCalendar(
            new SiteIndex(
                old.site().with(Policy.RESERVATIONS, shut, new Origin.Default("verify"))));
    index.machines().forEach(node -> bySlurmName.put(SlurmNames.node(node.name()), node.index()));
    cluster.reservations().forEach(each -> reserved.put(each, indexes(each.nodes())));
  }

  private Stream<Reservation> reservations() {
    return old.site().list(Policy.RESERVATIONS).stream();
  }

  private BitSet indexes(List<String> slurmNames) {
    BitSet nodes = new BitSet();
    slurmNames.stream().map(bySlurmName::get).filter(Objects::nonNull).forEach(nodes::set);
    return nodes;
  }

  public void check(List<Observation> jobs) throws IOException {
    NavigableSet<Instant> moments = moments();
    Map<String, Usable> byQueue = new HashMap<>();
    for (Observation job : jobs) {
      Usable usable = byQueue.get(job.old().queue());
      if (usable == null) {
        usable = usable(job);
        byQueue.put(job.old().queue(), usable);
      }
      compare(job, usable, moments);
    }
  }

  /** Each system is asked once for each set of nodes that are alike in both. */
  private Usable usable(Observation job) throws IOException {
    BitSet eligible = new BitSet();
    old.nodesFor(job.old()).forEach(node -> eligible.set(index.indexOf(node.name())));
    BitSet inPartition =
        indexes(
            cluster
                .site()
                .queue(job.slurm().partition())
                .map(it -> it.list(Queue.NODES))
                .orElse(List.of()));
    List<String> wanted = List.of(job.slurm().field("Features").split("[^\\w.-]+"));
    Map<List<Object>, BitSet> alike = new LinkedHashMap<>();
    for (Node node : cluster.site().nodes()) {
      Integer at = bySlurmName.get(node.name());
      if (at != null
          && node.state() == Node.State.UP
          && (eligible.get(at) || inPartition.get(at))) {
        List<Object> kind =
            List.of(
                eligible.get(at),
                inPartition.get(at),
                node.cpus(),
                node.get(Node.MEMORY).map(size -> size.megabytes() / 1024),
                node.list(Node.GPUS),
                wanted.stream().filter(node.list(Node.FEATURES)::contains).toList());
        alike.computeIfAbsent(kind, unused -> new BitSet()).set(at);
      }
    }
    Usable usable = new Usable(new BitSet(), new BitSet());
    for (BitSet nodes : alike.values()) {
      if (old.fitsWithout(
          job.old(),
          index.machines().stream()
              .filter(it -> !nodes.get(it.index()))
              .map(Machine::name)
              .toList())) {
        usable.old().or(nodes);
      }
      List<String> others =
          cluster.site().nodes().stream()
              .map(Node::name)
              .filter(name -> !bySlurmName.containsKey(name) || !nodes.get(bySlurmName.get(name)))
              .toList();
      List<String> options = new ArrayList<>(writer.plain(old.read(job.probe()).orElseThrow()));
      if (!others.isEmpty()) {
        options.add("--exclude=" + HostLists.compress(others));
      }
      if (sender.forecast(job.probe().user(), options, false) instanceof Reply.Taken) {
        usable.slurm().or(nodes);
      }
    }
    return usable;
  }

  /** Now, and just after each start and end of a reservation in either system. */
  private NavigableSet<Instant> moments() {
    Instant now = old.now();
    NavigableSet<Instant> changes = new TreeSet<>(List.of(now));
    for (Instant at = now;
        at.isBefore(now.plus(WEEK));
        at = calendar.nextEnd(at).orElse(Instant.MAX)) {
      calendar
          .windows(at)
          .forEach(
              window ->
                  Stream.concat(window.start().stream(), window.end().stream())
                      .forEach(changes::add));
    }
    cluster.reservations().stream()
        .flatMap(each -> each.stretchesAround(now).stream())
        .forEach(stretch -> changes.addAll(List.of(stretch.from(), stretch.to())));
    return changes.subSet(now, true, now.plus(WEEK), false).stream()
        .map(at -> at.plus(MARGIN))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void compare(Observation job, Usable usable, NavigableSet<Instant> moments) {
    List<SlurmReservation> shut = cluster.reservationsShutTo(job.slurm(), job.probe().user());
    Duration length = Duration.ofSeconds(JobSize.asked(job.old().request()).seconds());
    boolean anyNodesWillDo =
        reservations().anyMatch(it -> it.has(Reservation.NODE_COUNT) || !it.has(Reservation.NODES));
    for (Instant at : moments) {
      // A node is shut if a reservation is in force on it, and does not take a job of this length.
      BitSet before = (BitSet) usable.old().clone();
      BitSet takenByLength = (BitSet) before.clone();
      strict.keepOut(before, job.old().credentials(), at, at.plusSeconds(1));
      calendar.keepOut(takenByLength, job.old().credentials(), at, at.plus(length));
      before.or(takenByLength);

      BitSet after = (BitSet) usable.slurm().clone();
      shut.stream()
          .filter(
              each ->
                  each.stretchesAround(at).stream()
                      .anyMatch(it -> !it.from().isAfter(at) && it.to().isAfter(at)))
          .forEach(each -> after.andNot(reserved.get(each)));
      boolean asMany =
          anyNodesWillDo
              && usable.old().equals(usable.slurm())
              && before.cardinality() == after.cardinality();
      if (!before.equals(after) && !asMany) {
        report(job, usable, before, after, at);
        return;
      }
    }
  }

  private void report(Observation job, Usable usable, BitSet before, BitSet after, Instant at) {
    BitSet nodes = (BitSet) after.clone();
    nodes.andNot(before);
    boolean gained = !nodes.isEmpty();
    if (!gained) {
      nodes.or(before);
      nodes.andNot(after);
    }
    List<String> names = index.machines(nodes).map(Machine::name).toList();
    List<Reservation> kept =
        calendar.windows(at).stream()
            .filter(window -> !Collections.disjoint(window.nodes(), names))
            .map(Schedule.Window::reservation)
            .toList();
    boolean byQueue =
        nodes.stream().anyMatch(node -> usable.old().get(node) != usable.slurm().get(node));
    Queue queue = old.site().queue(job.old().queue()).orElseThrow();
    List<Origin> rules = new ArrayList<>();
    List<Citation> lines = new ArrayList<>();
    if (byQueue) {
      RuleOrigins.nodes(queue).forEach(rules::add);
      lines.addAll(differences.ofPartition(job.slurm().partition(), RuleOrigins::nodes));
    }
    for (Reservation reservation : kept) {
      reservation.settings().entries().values().forEach(setting -> rules.add(setting.origin()));
      rules.add(reservation.origin());
    }
    cluster.reservations().stream()
        .filter(each -> nodes.intersects(reserved.get(each)))
        .forEach(
            each ->
                lines.add(
                    new Citation("slurmctld", "scontrol update ReservationName=" + each.name())));
    if (lines.isEmpty()) {
      lines.add(new Citation("slurmctld", "has no reservation on " + HostLists.compress(names)));
    }
    String where =
        " start on "
            + HostLists.compress(names)
            + (byQueue ? "" : " on " + TIME.format(at.minus(MARGIN)));
    differences.add(
        new Differences.Sighting(
            Difference.Area.PLACEMENT,
            "queue " + queue.name(),
            rules.isEmpty() ? List.of(queue.origin()) : rules,
            Optional.of(job.example()),
            (gained ? "may not" : "may") + where,
            (gained ? "may" : "may not") + where,
            lines));
  }
}
