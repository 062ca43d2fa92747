package org.qferry.dialects.slurm.site;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.inventory.Hardware;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.model.source.Settings;

/** The NodeName, NodeSet and DownNodes lines of slurm.conf. */
final class SlurmNodes {
  private static final Map<String, Node.State> STATES =
      Map.of(
          "UNKNOWN", Node.State.UP,
          "IDLE", Node.State.UP,
          "CLOUD", Node.State.UP,
          "DRAIN", Node.State.DRAINED,
          "DRAINED", Node.State.DRAINED,
          "FAIL", Node.State.DRAINED,
          "FAILING", Node.State.DRAINED,
          "FUTURE", Node.State.DOWN,
          "DOWN", Node.State.DOWN);

  private static final Rules<SettingsDraft<Node>> RULES =
      new Rules<SettingsDraft<Node>>("a Slurm node")
          .on("Feature Features", Rules.set(Node.FEATURES, SettingValues::names))
          .on(
              "Weight",
              Rules.set(
                  Node.WEIGHT,
                  text -> (int) Math.min(SettingValues.whole(text), Integer.MAX_VALUE)))
          .on("State", Rules.set(Node.STATE, text -> SettingValues.choice(text, STATES)))
          .on("Reason", Rules.set(Node.NOTE, text -> text))
          .on(
              """
              CPUs Procs Boards Sockets SocketsPerBoard CoresPerSocket ThreadsPerCore RealMemory
              MemSpecLimit TmpDisk Gres NodeAddr NodeHostname BcastAddr Port CoreSpecCount CpuBind
              CpuSpecList TRESWeights RestrictedCoresPerGPU Topology Parameters GresConf SuspendTime
              """,
              SlurmSite.passedOn());

  private final SiteDraft draft;
  private final Ledger ledger;
  private final Map<String, List<Written>> sets = new HashMap<>();
  private final List<List<Written>> down = new ArrayList<>();
  private List<String> all = List.of();
  private Map<String, Written> defaults = Map.of();

  SlurmNodes(SiteDraft draft) {
    this.draft = draft;
    this.ledger = draft.ledger();
  }

  void define(List<Written> line) {
    Map<String, Written> settings = SlurmSite.over(defaults, line);
    Written head = line.get(0);
    // The line is read once, however many nodes it names.
    Hardware hardware = new Hardware(ledger);
    SettingsDraft<Node> model = new SettingsDraft<>(head.value(), head.place(), ledger);
    for (Written setting : settings.values()) {
      if (Hardware.RULES.knows(setting.name())) {
        Hardware.RULES.apply(hardware, setting, ledger);
      } else {
        RULES.apply(model, setting, ledger);
      }
    }
    if (head.value().equalsIgnoreCase("DEFAULT")) {
      defaults = settings;
    } else {
      hardware.offerTo(model);
      Rules.attempt(
          head,
          ledger,
          () -> create(head, model.settings(), Optional.ofNullable(settings.get("NODEADDR"))));
    }
  }

  private void create(Written head, Settings<Node> settings, Optional<Written> addresses)
      throws BadValue, SyntaxException {
    List<String> repeated = new ArrayList<>();
    List<SettingsDraft<Node>> made = new ArrayList<>();
    for (String name : draft.newNames(head.value())) {
      if (draft.hasNode(name)) {
        repeated.add(name);
      } else {
        made.add(draft.node(name, head.place()));
      }
    }
    made.forEach(node -> node.setAll(settings));
    if (repeated.isEmpty()) {
      addresses.ifPresent(list -> Rules.attempt(SlurmNodes::address, made, list, ledger));
    } else {
      ledger.reject(
          SiteCode.DEFINED_TWICE
              .error(head.place(), "node " + SiteDraft.someOf(repeated) + " is already defined")
              .withRemedy("Slurm does not start with both lines: remove one."));
    }
  }

  /** NodeAddr is a host list too, with one name for each node in turn. */
  private static void address(List<SettingsDraft<Node>> nodes, Written list)
      throws SyntaxException {
    List<String> addresses = HostLists.expand(list.value());
    for (int n = 0; n < Math.min(nodes.size(), addresses.size()); n++) {
      nodes.get(n).set(Node.ADDRESS, addresses.get(n), list.place());
    }
  }

  void defineSet(List<Written> line) {
    sets.put(line.get(0).value(), line.subList(1, line.size()));
  }

  void markDown(List<Written> line) {
    down.add(line);
  }

  /** The nodes that a list of hosts and node sets stands for. */
  List<String> resolve(Written list) throws SyntaxException {
    if (list.value().equalsIgnoreCase("ALL")) {
      // Lists are resolved once all nodes are defined, so many partitions can share this one.
      all = all.isEmpty() ? draft.nodes().stream().map(SettingsDraft::name).toList() : all;
      return all;
    }
    List<String> names = new ArrayList<>();
    for (String name : HostLists.expand(list.value())) {
      if (!sets.containsKey(name)) {
        names.add(name);
      }
      for (Written member : sets.getOrDefault(name, List.of())) {
        names.addAll(
            member.name().equalsIgnoreCase("Feature")
                ? withFeature(member.value())
                : HostLists.expand(member.value()));
      }
    }
    return draft.knownNodes(names, list.place());
  }

  private List<String> withFeature(String feature) {
    return draft.nodes().stream()
        .filter(n -> n.list(Node.FEATURES).contains(feature))
        .map(SettingsDraft::name)
        .toList();
  }

  void finish() {
    for (List<Written> line : down) {
      Rules.attempt(line.get(0), ledger, () -> applyDown(line));
    }
    for (SettingsDraft<Node> node : draft.nodes()) {
      node.offer(Node.CPUS, 1, SlurmSite.DEFAULT);
      node.offer(Node.MEMORY, Memory.ofMegabytes(1), SlurmSite.DEFAULT);
    }
  }

  private void applyDown(List<Written> line) throws SyntaxException {
    for (String name : resolve(line.get(0))) {
      SettingsDraft<Node> node = draft.findNode(name).orElseThrow();
      node.set(Node.STATE, Node.State.DOWN, line.get(0).place());
      line.stream().skip(1).forEach(setting -> RULES.apply(node, setting, ledger));
    }
  }
}
