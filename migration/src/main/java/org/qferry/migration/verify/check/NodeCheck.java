package org.qferry.migration.verify.check;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.migration.verify.live.LiveCluster;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.model.text.English;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.Amounts;
import org.qferry.scheduler.policy.ReservationCalendar;

/** Compares what takes no job to see: nodes, licences, and whether queues start jobs. */
public final class NodeCheck {
  /** A later kernel keeps a little more memory for itself. */
  private static final double LEAST_PART_OF_MEMORY = 0.95;

  private static final Origin SLURM = new Origin.Default("Slurm");

  private final Site old;
  private final LiveCluster cluster;
  private final Differences differences;
  private final List<Schedule.Window> reserved;
  private final Map<String, Node> live = new HashMap<>();

  public NodeCheck(Site old, LiveCluster cluster, Differences differences) {
    this.old = old;
    this.cluster = cluster;
    this.differences = differences;
    reserved = new ReservationCalendar(new SiteIndex(old)).windows(Instant.now());
    cluster.site().nodes().forEach(node -> live.put(node.name(), node));
  }

  /**
   * Returns the old site with its nodes' states and sizes as Slurm has them, so that what is
   * reported of a node does not come again with every job that needs it.
   */
  public Site check() {
    old.queues().forEach(this::checkStarted);
    old.sourced(Site.COUNTED).ifPresent(this::checkLicences);
    return new Site(
        old.dialect(),
        old.settings(),
        old.nodes().stream().map(this::check).toList(),
        old.queues());
  }

  private Node check(Node node) {
    Node now = live.get(SlurmNames.node(node.name()));
    boolean worked = node.cpus() > 0 && node.state() == Node.State.UP;
    if (now == null) {
      if (worked && old.queues().stream().anyMatch(queue -> runsJobsOn(queue, node))) {
        add(node, Optional.empty(), "up", "not in any partition");
      }
      return node.with(Node.STATE, Node.State.DOWN, SLURM);
    }
    if (worked && now.state() != Node.State.UP) {
      add(
          node,
          Optional.empty(),
          "up",
          English.of(now.state()) + now.get(Node.NOTE).map(note -> ": " + note).orElse(""));
    } else if (node.state() == Node.State.DRAINED && now.state() == Node.State.UP) {
      add(node, Node.STATE, "closed to jobs", "up");
    }
    if (now.cpus() != node.cpus()) {
      add(node, Node.CPUS, Amounts.of(node.cpus(), "CPU"), Amounts.of(now.cpus(), "CPU"));
    }
    Node result = node.with(Node.STATE, now.state(), SLURM).with(Node.CPUS, now.cpus(), SLURM);
    for (Key<Node, Memory> size : List.of(Node.MEMORY, Node.TEMPORARY_DISK)) {
      Memory had = node.get(size).orElse(Memory.ZERO);
      Memory has = now.get(size).orElse(Memory.ZERO);
      String what = " of " + size.id().replace('_', ' ');
      if ((double) has.bytes() < LEAST_PART_OF_MEMORY * (double) had.bytes()) {
        add(node, size, Amounts.of(had) + what, Amounts.of(has) + what);
      }
      // Slurm gives 1 MB to a node whose memory it was not told.
      result = had.exceeds(has) && has.megabytes() > 1 ? result.with(size, has, SLURM) : result;
    }
    checkCounted(node, now);
    List<String> lost =
        Stream.concat(node.list(Node.FEATURES).stream(), node.get(Node.ARCH).stream())
            .filter(feature -> !now.list(Node.FEATURES).contains(SlurmNames.feature(feature)))
            .toList();
    if (!lost.isEmpty()) {
      add(
          node,
          Node.FEATURES,
          "has " + String.join(", ", lost),
          "lacks " + String.join(", ", lost));
    }
    return result;
  }

  private boolean runsJobsOn(Queue queue, Node node) {
    return !queue.routes()
        && queue.get(Queue.NODES).map(names -> names.contains(node.name())).orElse(true)
        && reserved.stream()
            .filter(window -> window.nodes().contains(node.name()))
            .map(Schedule.Window::reservation)
            .filter(Reservation::isForItsQueuesAlone)
            .allMatch(kept -> kept.list(Reservation.QUEUES).contains(queue.name()));
  }

  private void checkCounted(Node node, Node now) {
    Map<String, Long> had = counted(node, SlurmNames::gres);
    Map<String, Long> has = counted(now, name -> name);
    had.forEach(
        (name, count) -> {
          if (!count.equals(has.getOrDefault(name, 0L))) {
            add(
                node,
                name.equals("gpu") && node.has(Node.GPUS) ? Node.GPUS : Node.COUNTED,
                count + " of " + name,
                has.getOrDefault(name, 0L) + " of " + name);
          }
        });
  }

  private static Map<String, Long> counted(Node node, UnaryOperator<String> naming) {
    Map<String, Long> counted = new TreeMap<>(Map.of("gpu", (long) node.list(Node.GPUS).size()));
    node.get(Node.COUNTED)
        .orElse(Map.of())
        .forEach((name, count) -> counted.merge(naming.apply(name), count, Math::max));
    return counted;
  }

  private void add(Node node, Key<Node, ?> setting, String before, String after) {
    add(node, node.origin(setting), before, after);
  }

  private void add(Node node, Optional<Origin> rule, String before, String after) {
    differences.add(
        new Differences.Sighting(
            Difference.Area.NODES,
            "node " + node.name(),
            List.of(rule.orElse(node.origin())),
            Optional.empty(),
            before,
            after,
            differences.ofNode(SlurmNames.node(node.name()))));
  }

  private void checkLicences(Sourced<Map<String, Long>> counted) {
    Map<String, Long> held = cluster.site().get(Site.COUNTED).orElse(Map.of());
    new TreeMap<>(counted.value())
        .forEach(
            (name, count) -> {
              long now = held.getOrDefault(SlurmNames.licence(name), 0L);
              if (now != count) {
                differences.add(
                    new Differences.Sighting(
                        Difference.Area.NODES,
                        "licence " + name,
                        List.of(counted.origin()),
                        Optional.empty(),
                        count + " of " + name,
                        now + " of " + name,
                        differences.ofSetting("Licenses")));
              }
            });
  }

  private void checkStarted(Queue queue) {
    String partition = SlurmNames.partition(queue.name());
    boolean stopped = queue.is(Queue.STOPPED) || old.is(Site.STOPPED);
    Function<Boolean, String> words = it -> it ? "starts no jobs" : "starts jobs";
    if (!queue.routes()
        && cluster
            .site()
            .queue(partition)
            .filter(now -> now.is(Queue.STOPPED) != stopped)
            .isPresent()) {
      differences.add(
          new Differences.Sighting(
              Difference.Area.ADMISSION,
              "queue " + queue.name(),
              List.of(
                  (old.is(Site.STOPPED) ? old.origin(Site.STOPPED) : queue.origin(Queue.STOPPED))
                      .orElse(queue.origin())),
              Optional.empty(),
              words.apply(stopped),
              words.apply(!stopped),
              differences.ofPartition(partition, it -> Stream.empty())));
    }
  }
}
