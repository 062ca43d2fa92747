package org.qferry.sites.convert.slurm.nodes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.ledger.Verdict.Outcome;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.sites.convert.output.Conf;
import org.qferry.sites.convert.output.Output;

/** The NodeName lines. Nodes that are alike share one. */
public final class NodeLines {

  private record Attribute(String key, String value, List<Origin> origins) {}

  private record Size(int gpus, long gigabytes, int cpus) {}

  private final Output out;
  private final Machines machines;
  private final List<Node> nodes;
  private final Map<String, List<String>> hostGroups = new HashMap<>();
  private final Map<Size, Integer> sizeRanks =
      new TreeMap<>(
          Comparator.comparingInt(Size::gpus)
              .thenComparingLong(Size::gigabytes)
              .thenComparingInt(Size::cpus));
  private final int lightest;

  public NodeLines(Output out, Machines machines) {
    this.out = out;
    this.machines = machines;
    this.nodes = machines.all();
    out.site().get(Site.HOST_GROUPS).orElse(Map.of()).forEach(this::addGroup);
    nodes.forEach(node -> sizeRanks.put(size(node), 0));
    int rank = 0;
    for (Map.Entry<Size, Integer> size : sizeRanks.entrySet()) {
      size.setValue(++rank);
    }
    lightest = nodes.stream().mapToInt(node -> node.get(Node.WEIGHT).orElse(0)).min().orElse(0);
  }

  private void addGroup(String group, List<String> hosts) {
    hosts.forEach(host -> hostGroups.computeIfAbsent(host, unused -> new ArrayList<>()).add(group));
  }

  public void write(Conf conf) {
    conf.heading("Nodes");
    reportGaps(conf);
    Map<List<String>, List<Node>> alike = new LinkedHashMap<>();
    Map<List<String>, List<Origin>> sources = new HashMap<>();
    for (Node node : nodes) {
      List<Attribute> attributes = attributes(node);
      List<String> pairs = attributes.stream().map(it -> it.key() + "=" + it.value()).toList();
      alike.computeIfAbsent(pairs, unused -> new ArrayList<>()).add(node);
      List<Origin> origins = sources.computeIfAbsent(pairs, unused -> new ArrayList<>());
      origins.add(node.origin());
      ruleOnName(node);
      for (Attribute attribute : attributes) {
        origins.addAll(attribute.origins());
        attribute
            .origins()
            .forEach(from -> out.carried(from, "slurm.conf: the node's " + attribute.key()));
      }
    }
    alike.forEach(
        (pairs, group) -> {
          conf.comment(out.trace(requireNonNull(sources.get(pairs))));
          conf.line(
              ("NodeName=" + Machines.hostList(group) + " " + String.join(" ", pairs)).strip());
        });
    for (Node node : out.site().nodes()) {
      machines.among(List.of(node.name())).stream()
          .filter(declared -> declared.cpus() < node.cpus())
          .forEach(declared -> ruleOnSlots(node, declared.cpus()));
      Verdict unused =
          Verdict.notApplicable(
              node.cpus() == 0
                  ? "the host takes no jobs, so it is not a Slurm node"
                  : "Slurm has no use for it");
      out.ledger().ruleIfUnused(node.origin(), unused);
      if (node.cpus() == 0) {
        node.settings()
            .entries()
            .values()
            .forEach(value -> out.ledger().ruleIfUnused(value.origin(), unused));
      }
    }
  }

  private void ruleOnSlots(Node node, int real) {
    out.ledger()
        .rule(
            node.origin(Node.CPUS).orElseThrow(),
            Verdict.approximated(
                    "the node gets the %d CPUs that it has, not %d slots: Slurm would take it out of service"
                        .formatted(real, node.cpus()),
                    Outcome.NODES)
                .withRemedy(
                    "To keep the slots, raise CPUs and set SlurmdParameters=config_overrides."));
  }

  private void ruleOnName(Node node) {
    String name = SlurmNames.node(node.name());
    if (name.equals(node.name())) {
      out.carried(node.origin(), "slurm.conf: NodeName");
    } else {
      out.approximated(node.origin(), "Slurm cannot take the name, so the node is called " + name);
    }
  }

  private void reportGaps(Conf conf) {
    String command = Profiles.names(out.site()).nodeListing();
    String remedy =
        "Add the output of "
            + (Profiles.has(out.site(), Trait.LEGACY) ? command + ", or of " : "")
            + "slurmd -C on each node";
    List<String> unknown =
        nodes.stream().filter(node -> !node.has(Node.MEMORY)).map(Node::name).toList();
    if (nodes.isEmpty()) {
      conf.comment(
          "None is known, and slurmctld does not start without one. Put the first line of each");
      conf.comment(
          "node's slurmd -C here, or add the output of " + command + " and convert again.");
      out.missing(
          "the files name no node that takes jobs, so Slurm cannot start yet", remedy + ".");
    } else if (!unknown.isEmpty()) {
      String effect =
          machines.tracksMemory()
              ? "State=DRAIN is set until RealMemory is"
              : "memory is not tracked";
      conf.comment(
          "The memory of " + SiteDraft.someOf(unknown) + " is not known, so " + effect + ".");
      out.ledger()
          .report(
              SiteCode.MEMORY_NOT_DECLARED
                  .warning(
                      machines.among(unknown).get(0).origin(),
                      "the memory of " + SiteDraft.someOf(unknown) + " is not known, so " + effect)
                  .withRemedy(remedy + ", and convert again."));
    }
    if (nodes.stream().anyMatch(node -> node.has(Node.MEMORY))) {
      conf.comment(
          "Slurm drains a node that has less than its RealMemory: check with slurmd -C after any upgrade.");
    }
    if (sizeRanks.size() > 1) {
      conf.comment(
          "Lighter nodes fill first, which keeps GPUs and large memory free for the jobs that need them.");
    }
  }

  private List<Attribute> attributes(Node node) {
    List<Attribute> all = new ArrayList<>();
    node.sourced(Node.CPUS)
        .filter(cpus -> !(cpus.origin() instanceof Origin.Default))
        .ifPresent(cpus -> all.add(attribute("CPUs", cpus.value(), cpus.origin())));
    node.sourced(Node.TOPOLOGY).ifPresent(shape -> all.addAll(topology(node.cpus(), shape)));
    node.sourced(Node.MEMORY)
        .ifPresent(
            size ->
                all.add(
                    attribute(
                        "RealMemory",
                        Math.max(1, Machines.megabytes(size.value())),
                        size.origin())));
    node.sourced(Node.TEMPORARY_DISK)
        .ifPresent(
            size -> all.add(attribute("TmpDisk", Machines.megabytes(size.value()), size.origin())));
    String gres = GresFile.declaration(node);
    if (!gres.isEmpty()) {
      all.add(new Attribute("Gres", gres, origins(node, List.of(Node.GPUS, Node.COUNTED))));
    }
    features(node).ifPresent(all::add);
    if (sizeRanks.size() > 1 || lightest != 0 || node.has(Node.WEIGHT)) {
      long preference = (long) node.get(Node.WEIGHT).orElse(0) - lightest;
      long weight =
          Math.min(
              Integer.MAX_VALUE,
              preference * sizeRanks.size() + requireNonNull(sizeRanks.get(size(node))));
      all.add(new Attribute("Weight", Long.toString(weight), origins(node, List.of(Node.WEIGHT))));
    }
    all.addAll(state(node));
    return all;
  }

  /** Slurm hands out whole cores, so it is told of threads only where they were not slots. */
  private List<Attribute> topology(int cpus, Sourced<Node.Topology> sourced) {
    Node.Topology shape = sourced.value();
    if (cpus != shape.cores()) {
      out.approximated(
          sourced.origin(),
          "the node's slots are not its cores, so only their number is declared: Slurm would hand out whole cores");
      return List.of();
    }
    return List.of(
        attribute("Sockets", shape.sockets(), sourced.origin()),
        attribute("CoresPerSocket", shape.coresPerSocket(), sourced.origin()),
        attribute("ThreadsPerCore", shape.threadsPerCore(), sourced.origin()));
  }

  private Optional<Attribute> features(Node node) {
    Set<String> names = new TreeSet<>(node.list(Node.FEATURES));
    node.get(Node.ARCH).ifPresent(names::add);
    node.get(Node.FACTS)
        .orElse(Map.of())
        .forEach(
            (fact, value) -> {
              if (!fact.equals("cpuf")) {
                names.add(value);
              }
            });
    names.addAll(hostGroups.getOrDefault(node.name(), List.of()));
    List<Origin> origins = origins(node, List.of(Node.FEATURES, Node.ARCH, Node.FACTS));
    for (String name : names) {
      if (!SlurmNames.isPlain(name)) {
        origins.forEach(
            from ->
                out.approximated(
                    from,
                    "Slurm cannot take the name "
                        + name
                        + ", so the feature is "
                        + SlurmNames.feature(name)));
      }
    }
    if (names.isEmpty()) {
      origins.forEach(from -> out.notApplicable(from, "it is empty"));
      return Optional.empty();
    }
    return Optional.of(
        new Attribute(
            "Features", names.stream().map(SlurmNames::feature).collect(joining(",")), origins));
  }

  private List<Attribute> state(Node node) {
    List<Origin> origins = origins(node, List.of(Node.STATE, Node.NOTE));
    boolean lacksMemory = machines.tracksMemory() && !node.has(Node.MEMORY);
    if (node.state() != Node.State.DRAINED && !lacksMemory) {
      origins.forEach(
          from ->
              out.notApplicable(
                  from,
                  "Slurm finds out by itself whether a node is up, and keeps no note on one that is"));
      return List.of();
    }
    String reason =
        Stream.concat(
                Stream.of("RealMemory is not known").filter(text -> lacksMemory),
                node.get(Node.NOTE).stream())
            .collect(joining("; "));
    String quoted =
        '"'
            + (reason.isBlank()
                ? "offline before the move"
                : reason.replaceAll("[\"#\\\\\\p{Cntrl}]", "'"))
            + '"';
    return List.of(
        new Attribute("State", "DRAIN", origins), new Attribute("Reason", quoted, List.of()));
  }

  private static Attribute attribute(String key, Object value, Origin from) {
    return new Attribute(key, value.toString(), List.of(from));
  }

  private static List<Origin> origins(Node node, List<Key<Node, ?>> keys) {
    return keys.stream().flatMap(key -> node.origin(key).stream()).toList();
  }

  private static Size size(Node node) {
    return new Size(
        GresFile.gpus(node).size(),
        node.get(Node.MEMORY)
            .map(memory -> Math.round(Machines.megabytes(memory) / 4096.0) * 4)
            .orElse(0L),
        node.cpus());
  }
}
