package org.qferry.slurm.site;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.slurm.command.Answer;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.conf.ConfValues;
import org.qferry.slurm.policy.SlurmPolicy;

/** Reads partitions and nodes, for anybody who may run sinfo. */
public final class SiteQueries {
  private static final Origin SLURM = SlurmPolicy.SLURM;

  /** Slurm drains no node without a reason. This one is no note of anybody's. */
  public static final String NO_REASON = "closed through qferry";

  private static final Pattern GRES =
      Pattern.compile("(?:^|,)([\\w-]+)(?::([^:,(]+))??(?::no_consume)?:(\\d+)(?=[,(KMG]|$)");

  private SiteQueries() {}

  /** The keys of each. Absent if PrivateData keeps them from the caller. */
  public static Optional<Map<String, Map<String, String>>> partitions(Slurm slurm, Config config)
      throws IOException {
    Optional<String> text =
        askIfAllowed(slurm, config, "scontrol", "--all", "--oneliner", "show", "partition");
    Map<String, Map<String, String>> partitions = new LinkedHashMap<>();
    for (String line : text.orElse("").lines().toList()) {
      Map<String, String> pairs = ConfValues.keys();
      pairs.putAll(SlurmFields.pairs(line, " "));
      if (line.startsWith("PartitionName=")
          && pairs.getOrDefault("State", "").matches("UP|DOWN|DRAIN|INACTIVE")
          && pairs.getOrDefault("PriorityTier", "").matches("\\d{1,9}")) {
        partitions.put(pairs.get("PartitionName"), pairs);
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

  /** Absent if PrivateData keeps them from the caller, or the partitions, which sinfo needs. */
  public static Optional<List<Node>> nodes(Slurm slurm, Config config) throws IOException {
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
