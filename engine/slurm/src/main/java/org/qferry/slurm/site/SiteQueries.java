package org.qferry.slurm.site;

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
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;

/** Reads partitions as queues, and nodes, for anybody who may run sinfo. */
final class SiteQueries {
  static final Origin SLURM = new Origin.Default("Slurm");

  /** Slurm drains no node without a reason. This one is no note of anybody's. */
  static final String NO_REASON = "closed through qferry";

  private static final Pattern GRES =
      Pattern.compile("(?:^|,)([\\w-]+)(?::([^:,(]+))??(?::no_consume)?:(\\d+)(?=[,(KMG]|$)");

  private SiteQueries() {}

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

  /** Absent if PrivateData keeps them from the caller. */
  static Optional<List<Partition>> partitions(Slurm slurm, Config config) throws IOException {
    Optional<String> text =
        askIfAllowed(slurm, config, "scontrol", "--all", "--oneliner", "show", "partition");
    List<Partition> partitions = new ArrayList<>();
    for (String line : text.orElse("").lines().toList()) {
      Map<String, String> pairs = SlurmFields.pairs(line, " ");
      if (line.startsWith("PartitionName=")
          && pairs.getOrDefault("State", "").matches("UP|DOWN|DRAIN|INACTIVE")
          && pairs.getOrDefault("PriorityTier", "").matches("\\d{1,9}")) {
        partitions.add(partition(pairs));
      } else if (!line.isBlank() && !line.startsWith("No partitions")) {
        throw Table.unreadable(line);
      }
    }
    return text.map(given -> partitions);
  }

  private static Optional<String> askIfAllowed(Slurm slurm, Config config, String... words)
      throws IOException {
    Answer answer = slurm.tryAsking(List.of(words));
    if (answer.says("Access/permission denied") && config.hidesSite()) {
      return Optional.empty();
    } else if (!answer.succeeded()) {
      throw new IOException(answer.cause());
    }
    return Optional.of(answer.text());
  }

  private static Partition partition(Map<String, String> pairs) {
    UnaryOperator<String> value = key -> pairs.getOrDefault(key, "");
    String state = value.apply("State");
    Settings<Bounds> most = Settings.none();
    Optional<Duration> longest = SlurmFields.time(value.apply("MaxTime"));
    if (longest.isPresent()) {
      most = most.with(Bounds.WALLTIME, longest.get(), SLURM);
    }
    if (value.apply("MaxNodes").matches("\\d{1,9}")) {
      most = most.with(Bounds.NODES, Integer.parseInt(value.apply("MaxNodes")), SLURM);
    }
    Queue queue =
        new Queue(value.apply("PartitionName"), SLURM, Settings.none())
            .with(Queue.NODES, SlurmFields.hosts(value.apply("Nodes")), SLURM)
            .with(Queue.CLOSED, state.equals("DRAIN") || state.equals("INACTIVE"), SLURM)
            .with(Queue.STOPPED, state.equals("DOWN") || state.equals("INACTIVE"), SLURM)
            .with(Queue.TIER, Integer.parseInt(pairs.getOrDefault("PriorityTier", "1")), SLURM)
            .with(Queue.MAXIMUM, most, SLURM)
            .with(
                Queue.JOB_DEFAULTS,
                SlurmFields.time(value.apply("DefaultTime")).stream()
                    .map(time -> JobRequest.empty(Dialect.SLURM).with(Limits.WALLTIME, time, SLURM))
                    .toList(),
                SLURM);
    String groups = pairs.getOrDefault("AllowGroups", "ALL");
    return new Partition(
        groups.equals("ALL") ? queue : queue.with(Queue.GROUPS, List.of(groups.split(",")), SLURM),
        value.apply("Default").equals("YES"));
  }

  /** Absent if PrivateData keeps them from the caller, or the partitions, which sinfo needs. */
  static Optional<List<Node>> nodes(Slurm slurm, Config config) throws IOException {
    Table table =
        new Table(
            "NodeList StateLong CPUs Sockets Cores Threads Memory Disk Weight Features Gres Reason Comment");
    Map<String, Node> nodes =
        new TreeMap<>(Comparator.comparing(String::length).thenComparing(name -> name));
    // A node is listed once for each of its partitions.
    Optional<String> text =
        askIfAllowed(
            slurm,
            config,
            "sinfo",
            "--all",
            "--noheader",
            "--noconvert",
            "--Node",
            table.formatOption());
    for (Table.Line line : table.read(text.orElse(""))) {
      String name = line.raw("NodeList");
      if (!nodes.containsKey(name)) {
        nodes.put(name, node(name, line));
      }
    }
    return text.map(given -> List.copyOf(nodes.values()));
  }

  private static Node node(String name, Table.Line line) throws IOException {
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
            .with(Node.STATE, state(line), SLURM);
    return Stream.of(line.text("Comment"), line.text("Reason"))
        .filter(note -> !note.isEmpty() && !note.equals(NO_REASON))
        .findFirst()
        .map(note -> node.with(Node.NOTE, note, SLURM))
        .orElse(node);
  }

  /** Signs follow the state's word. A star marks a node that does not answer. */
  private static Node.State state(Table.Line line) throws IOException {
    String text = line.raw("StateLong");
    Node.State state =
        switch (text.replaceFirst("[^a-z_].*", "")) {
          case "down", "future", "unknown", "inval", "invalid", "invalid_reg" -> Node.State.DOWN;
          case "drain", "drained", "draining", "fail", "failing", "maint" -> Node.State.DRAINED;
          case "idle",
              "mixed",
              "allocated",
              "completing",
              "planned",
              "reserved",
              "blocked",
              "perfctrs",
              "cloud",
              "external",
              "reboot",
              "reboot_issued",
              "reboot_requested",
              "power_down",
              "power_up",
              "powered_down",
              "powering_down",
              "powering_up" ->
              Node.State.UP;
          default -> throw line.unreadable("StateLong");
        };
    return text.endsWith("*") ? Node.State.DOWN : state;
  }
}
