package org.qferry.slurm.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.source.Settings;

/** The nodes that Slurm has, with what only the old site knows of them. */
final class NodeMerge {
  /** A node that declares no memory has this much. */
  private static final Memory UNKNOWN = Memory.ofMegabytes(1);

  private final Converted base;
  private final LiveSlurm live;
  private final Set<String> arches = new LinkedHashSet<>();

  /** The types and models of the old site's hosts, by the features that stand for them. */
  private final Map<String, Map.Entry<String, String>> knownFacts = new HashMap<>();

  NodeMerge(Converted base, LiveSlurm live) {
    this.base = base;
    this.live = live;
    for (Node node : base.old().nodes()) {
      node.get(Node.ARCH).ifPresent(arches::add);
      node.get(Node.FACTS)
          .orElse(Map.of())
          .entrySet()
          .forEach(fact -> knownFacts.put(SlurmNames.feature(fact.getValue()), fact));
    }
  }

  List<Node> nodes() {
    if (live.nodes().isEmpty()) {
      // Slurm judges a job whose submitter may not know which nodes are up.
      return base.old().nodes().stream()
          .map(node -> node.with(Node.STATE, Node.State.UP, SlurmPolicy.SLURM))
          .toList();
    }
    Map<String, Node> others = byName(live.nodes().get());
    Map<String, Node> converted = byName(base.inSlurm().nodes());
    List<Node> nodes = new ArrayList<>();
    for (Node old : base.old().nodes()) {
      String name = SlurmNames.node(old.name());
      Node now = others.remove(name);
      if (now != null) {
        nodes.add(merge(old, converted.getOrDefault(name, old), now));
      } else if (old.cpus() == 0) {
        nodes.add(old);
      }
    }
    for (Node added : others.values()) {
      Node blank = new Node(added.name(), added.origin(), Settings.none());
      nodes.add(merge(blank, blank, added));
    }
    return nodes;
  }

  /**
   * convert makes each a feature of its hosts. A Slurm that has no such feature keeps the old ones.
   */
  Map<String, List<String>> hostGroups(List<Node> nodes) {
    Map<String, Node> inSlurm = byName(live.nodes().orElse(List.of()));
    Map<String, List<String>> groups = new LinkedHashMap<>(hostGroups(base.old()));
    groups.replaceAll(
        (group, old) -> {
          Set<String> members = new LinkedHashSet<>();
          for (Node node : nodes) {
            Node now = inSlurm.get(SlurmNames.node(node.name()));
            if (now == null
                ? old.contains(node.name())
                : now.list(Node.FEATURES).contains(SlurmNames.feature(group))) {
              members.add(node.name());
            }
          }
          return members.isEmpty()
              ? old
              : Stream.concat(old.stream().filter(members::contains), members.stream())
                  .distinct()
                  .toList();
        });
    return groups;
  }

  private static Map<String, List<String>> hostGroups(Site site) {
    return site.get(Site.HOST_GROUPS).orElse(Map.of());
  }

  private static Map<String, Node> byName(List<Node> nodes) {
    Map<String, Node> byName = new LinkedHashMap<>();
    nodes.forEach(node -> byName.put(node.name(), node));
    return byName;
  }

  private Node merge(Node old, Node converted, Node now) {
    Settings<Node> merged =
        new Drift<>(hardware(converted), hardware(now))
            .followEach(old.settings(), List.of(Node.MEMORY, Node.COUNTED, Node.TEMPORARY_DISK));
    if (converted.list(Node.GPUS).size() != now.list(Node.GPUS).size()) {
      merged = Drift.set(merged, Node.GPUS, now.get(Node.GPUS));
    }
    if (old.cpus() != now.cpus() || !old.has(Node.CPUS)) {
      merged =
          Drift.set(
              Drift.set(merged, Node.CPUS, now.get(Node.CPUS)),
              Node.TOPOLOGY,
              now.get(Node.TOPOLOGY));
    }
    merged =
        Drift.set(merged, Node.NOTE, now.get(Node.NOTE))
            .with(Node.STATE, now.state(), SlurmPolicy.SLURM);
    return new Node(old.name(), old.origin(), withFeatures(merged, now.list(Node.FEATURES)));
  }

  /** Without the values that only say that nothing is declared. */
  private static Settings<Node> hardware(Node node) {
    Settings<Node> known = node.settings();
    known =
        Drift.set(known, Node.MEMORY, node.get(Node.MEMORY).filter(size -> size.exceeds(UNKNOWN)));
    known =
        Drift.set(
            known,
            Node.TEMPORARY_DISK,
            node.get(Node.TEMPORARY_DISK).filter(size -> size.exceeds(Memory.ZERO)));
    return Drift.set(known, Node.COUNTED, node.get(Node.COUNTED).filter(all -> !all.isEmpty()));
  }

  /** Slurm's features also stand for a node's arch, type, model and groups. */
  private Settings<Node> withFeatures(Settings<Node> node, List<String> features) {
    Set<String> rest = new LinkedHashSet<>(features);
    List<String> own = new ArrayList<>(node.list(Node.FEATURES));
    own.removeIf(feature -> !rest.remove(SlurmNames.feature(feature)));
    Optional<String> arch =
        node.get(Node.ARCH)
            .filter(old -> features.contains(SlurmNames.feature(old)))
            .or(
                () ->
                    arches.stream().filter(it -> rest.contains(SlurmNames.feature(it))).findFirst())
            .or(() -> node.get(Node.ARCH));
    Map<String, String> facts = new LinkedHashMap<>(node.get(Node.FACTS).orElse(Map.of()));
    knownFacts.forEach(
        (feature, fact) -> {
          if (rest.contains(feature)) {
            facts.putIfAbsent(fact.getKey(), fact.getValue());
          }
        });
    Stream.of(arch.stream(), facts.values().stream(), hostGroups(base.old()).keySet().stream())
        .flatMap(names -> names)
        .map(SlurmNames::feature)
        .forEach(rest::remove);
    own.addAll(rest);
    Settings<Node> merged = Drift.set(node, Node.ARCH, arch);
    merged = facts.isEmpty() ? merged : Drift.set(merged, Node.FACTS, Optional.of(facts));
    return own.equals(node.list(Node.FEATURES))
        ? merged
        : Drift.set(merged, Node.FEATURES, Optional.of(List.copyOf(own)));
  }
}
