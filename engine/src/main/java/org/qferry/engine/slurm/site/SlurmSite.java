package org.qferry.engine.slurm.site;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.engine.slurm.command.Slurm;
import org.qferry.engine.slurm.command.Spellings;
import org.qferry.engine.slurm.command.Table;
import org.qferry.model.Dialect;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/** Reads partitions as queues, and nodes, for anybody who may run sinfo. */
final class SlurmSite {
  static final Origin SLURM = new Origin.Default("Slurm");

  /** Slurm drains no node without a reason. This one is no note of anybody's. */
  static final String NO_REASON = "closed through qferry";

  private static final Pattern GRES =
      Pattern.compile("(?:^|,)([\\w-]+)(?::([^:,(]+))??(?::no_consume)?:(\\d+)(?=[,(KMG]|$)");

  private SlurmSite() {}

  /** A partition, and whether jobs that name none go there. */
  record Partition(Queue queue, boolean isDefault) {}

  static Site of(Config config, List<Partition> partitions, List<Node> nodes) {
    Map<String, Long> licences = new HashMap<>();
    for (String item : config.values().getOrDefault("Licenses", "").split(",", -1)) {
      if (item.matches("[^:(]+(:\\d{1,9})?")) {
        String[] parts = item.split(":", -1);
        licences.put(parts[0], parts.length > 1 ? Long.parseLong(parts[1]) : 1);
      }
    }
    return new Site(
            Optional.of(Dialect.SLURM),
            Settings.none(),
            nodes,
            partitions.stream().map(Partition::queue).toList())
        .with(Site.CLUSTER_NAME, config.clusterName(), SLURM)
        .with(Site.SERVER_NAME, config.controller(), SLURM)
        .with(Site.COUNTED, licences, SLURM)
        .with(Site.MAX_ARRAY_INDEX, (int) config.number("MaxArraySize") - 1, SLURM)
        .with(
            Site.DEFAULT_QUEUES,
            partitions.stream().filter(Partition::isDefault).map(p -> p.queue().name()).toList(),
            SLURM);
  }

  static List<Partition> partitions(Slurm slurm) throws IOException {
    return slurm
        .ask("scontrol", "--all", "--oneliner", "show", "partition")
        .lines()
        .filter(line -> line.startsWith("PartitionName="))
        .map(line -> partition(Spellings.pairs(line, " ")))
        .toList();
  }

  private static Partition partition(Map<String, String> pairs) {
    UnaryOperator<String> value = key -> pairs.getOrDefault(key, "");
    String state = value.apply("State");
    Settings<Bounds> most = Settings.none();
    Optional<Duration> longest = Spellings.time(value.apply("MaxTime"));
    if (longest.isPresent()) {
      most = most.with(Bounds.WALLTIME, longest.get(), SLURM);
    }
    if (value.apply("MaxNodes").matches("\\d{1,9}")) {
      most = most.with(Bounds.NODES, Integer.parseInt(value.apply("MaxNodes")), SLURM);
    }
    Queue queue =
        new Queue(value.apply("PartitionName"), SLURM, Settings.none())
            .with(Queue.NODES, Spellings.hosts(value.apply("Nodes")), SLURM)
            .with(Queue.CLOSED, state.equals("DRAIN") || state.equals("INACTIVE"), SLURM)
            .with(Queue.STOPPED, state.equals("DOWN") || state.equals("INACTIVE"), SLURM)
            .with(Queue.TIER, Integer.parseInt(pairs.getOrDefault("PriorityTier", "1")), SLURM)
            .with(Queue.MAXIMUM, most, SLURM)
            .with(
                Queue.JOB_DEFAULTS,
                Spellings.time(value.apply("DefaultTime")).stream()
                    .map(time -> JobRequest.empty(Dialect.SLURM).with(Limits.WALLTIME, time, SLURM))
                    .toList(),
                SLURM);
    String groups = pairs.getOrDefault("AllowGroups", "ALL");
    return new Partition(
        groups.equals("ALL") ? queue : queue.with(Queue.GROUPS, List.of(groups.split(",")), SLURM),
        value.apply("Default").equals("YES"));
  }

  static List<Node> nodes(Slurm slurm) throws IOException {
    Table table =
        new Table(
            "NodeList StateLong CPUs Sockets Cores Threads Memory Disk Weight Features Gres Reason Comment");
    Map<String, Node> nodes =
        new TreeMap<>(Comparator.comparing(String::length).thenComparing(name -> name));
    // A node is listed once for each of its partitions.
    for (Table.Line line :
        table.read(slurm.ask("sinfo", "--all", "--noheader", "--Node", table.formatOption()))) {
      nodes.computeIfAbsent(line.raw("NodeList"), name -> node(name, line));
    }
    return List.copyOf(nodes.values());
  }

  private static Node node(String name, Table.Line line) {
    List<Node.Gpu> gpus = new ArrayList<>();
    Map<String, Long> counted = new HashMap<>();
    for (Matcher gres = GRES.matcher(line.text("Gres")); gres.find(); ) {
      long count = Long.parseLong(gres.group(3));
      if (gres.group(1).equals("gpu")) {
        Node.Gpu gpu = new Node.Gpu(Optional.ofNullable(gres.group(2)), List.of());
        gpus.addAll(Collections.nCopies((int) count, gpu));
      } else {
        counted.merge(gres.group(1), count, Long::sum);
      }
    }
    String features = line.text("Features");
    Node node =
        new Node(name, SLURM, Settings.none())
            .with(Node.CPUS, (int) line.number("CPUs"), SLURM)
            .with(
                Node.TOPOLOGY,
                new Node.Topology(
                    (int) line.number("Sockets"),
                    (int) line.number("Cores"),
                    (int) line.number("Threads")),
                SLURM)
            .with(Node.MEMORY, Memory.ofMegabytes(line.number("Memory")), SLURM)
            .with(Node.TEMPORARY_DISK, Memory.ofMegabytes(line.number("Disk")), SLURM)
            .with(
                Node.FEATURES, features.isEmpty() ? List.of() : List.of(features.split(",")), SLURM)
            .with(Node.GPUS, List.copyOf(gpus), SLURM)
            .with(Node.COUNTED, counted, SLURM)
            .with(Node.STATE, state(line.raw("StateLong")), SLURM);
    return Stream.of(line.text("Comment"), line.text("Reason"))
        .filter(note -> !note.isEmpty() && !note.equals(NO_REASON))
        .findFirst()
        .map(note -> node.with(Node.NOTE, note, SLURM))
        .orElse(node);
  }

  /** A star marks a node that does not answer. */
  private static Node.State state(String text) {
    if (text.endsWith("*") || text.matches("(down|future|unknown|inval).*")) {
      return Node.State.DOWN;
    }
    return text.matches("(drain|fail|maint).*") ? Node.State.DRAINED : Node.State.UP;
  }
}
