package org.qferry.dialects.torque.site;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.qferry.dialects.site.inventory.Hardware;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.dialects.torque.script.TorqueValues;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/** What a Torque node's attributes mean. */
final class NodeAttributes {
  private static final Pattern GPU_MODEL = Pattern.compile("gpu_product_name=([^;,]+)");
  private static final List<String> SHAPE =
      List.of("total_sockets", "total_cores", "total_threads");

  private static final Rules<SettingsDraft<Node>> RULES =
      new Rules<SettingsDraft<Node>>("a Torque node")
          .on("np", Rules.set(Node.CPUS, SettingValues::perNode))
          .on("properties", NodeAttributes::properties)
          .on("gpus", NodeAttributes::gpus)
          .on("note", Rules.set(Node.NOTE, text -> text))
          .on("state", NodeAttributes::state)
          .on("status", NodeAttributes::status)
          .on(
              "gpu_status total_sockets total_cores total_threads",
              (node, s) ->
                  node.ledger()
                      .ruleIfUnused(
                          s.place(), Verdict.notApplicable("it does not describe the node fully")))
          .rule(
              "jobs power_state dedicated_* total_numa_nodes mic_status requestid",
              Verdict.ONLY_STATE)
          .notApplicable("Slurm's nodes are all of one kind", "ntype")
          .notApplicable("a port of Torque's daemons", "mom_service_port mom_manager_port")
          .dropped(
              "num_node_boards num_numa_nodes numa_board_str numa_gpu_node_str",
              "Slurm does not split a host into several nodes",
              "Add the output of slurmd -C, which gives the host's sockets.")
          .dropped(
              "mics",
              "Slurm no longer manages Xeon Phi cards",
              "Declare them as a Gres of your own.")
          .dropped("ttl acl", "Slurm has no such rule for one node", "Use a reservation.");

  private NodeAttributes() {}

  static void apply(ServerState.Entity entity, SiteDraft draft) {
    SettingsDraft<Node> node = draft.sameNode(entity.name(), entity.origin());
    entity.attributes().forEach(attribute -> RULES.apply(node, attribute, draft.ledger()));
    entity.get("gpu_status").ifPresent(status -> nameGpus(node, status));
    List<Written> shape = SHAPE.stream().flatMap(name -> entity.get(name).stream()).toList();
    if (shape.size() == SHAPE.size()) {
      Rules.attempt(shape.get(0), draft.ledger(), () -> shape(node, shape));
    }
  }

  private static void properties(SettingsDraft<Node> node, Written setting) {
    node.add(Node.FEATURES, SettingValues.names(setting.value()), setting.place());
  }

  private static void gpus(SettingsDraft<Node> node, Written setting) throws BadValue {
    int count = SettingValues.perNode(setting.value());
    if (count == 0) {
      node.unset(Node.GPUS, setting.place());
    } else {
      node.set(
          Node.GPUS,
          Collections.nCopies(count, new Node.Gpu(Optional.empty(), List.of())),
          setting.place());
    }
  }

  private static void state(SettingsDraft<Node> node, Written setting) {
    List<String> states = SettingValues.names(setting.value());
    if (states.contains("offline")) {
      node.set(Node.STATE, Node.State.DRAINED, setting.place());
    } else if (states.contains("down")) {
      node.set(Node.STATE, Node.State.DOWN, setting.place());
    } else {
      node.ledger().rule(setting.place(), Verdict.ONLY_STATE);
    }
  }

  /** What the mom reports. The figures of its jobs, in parentheses, use other names. */
  private static void status(SettingsDraft<Node> node, Written setting)
      throws BadValue, SyntaxException {
    Span place = setting.place();
    node.ledger().ruleIfUnused(place, Verdict.ONLY_STATE);
    for (String item : setting.value().split(",")) {
      String[] pair = item.strip().split("=", 2);
      String value = pair.length == 2 ? pair[1].strip() : "";
      switch (value.isEmpty() ? "" : pair[0]) {
        case "physmem" -> node.set(Node.MEMORY, TorqueValues.size(value), place);
        case "ncpus" -> Hardware.reportCpus(node, SettingValues.perNode(value), place);
        case "arch" -> node.set(Node.ARCH, value, place);
        default -> {}
      }
    }
  }

  private static void nameGpus(SettingsDraft<Node> node, Written status) {
    List<String> models =
        GPU_MODEL
            .matcher(status.value())
            .results()
            .map(found -> found.group(1).strip())
            .distinct()
            .toList();
    if (models.size() == 1 && node.has(Node.GPUS)) {
      String type = models.get(0).toLowerCase(Locale.ROOT).replace(' ', '_');
      Origin count = node.origin(Node.GPUS).orElseThrow();
      node.set(
          Node.GPUS,
          Collections.nCopies(
              node.list(Node.GPUS).size(), new Node.Gpu(Optional.of(type), List.of())),
          count);
      node.ledger().follows(status.place(), count);
    }
  }

  private static void shape(SettingsDraft<Node> node, List<Written> totals) throws BadValue {
    int sockets = SettingValues.perNode(totals.get(0).value());
    int cores = SettingValues.perNode(totals.get(1).value());
    int threads = SettingValues.perNode(totals.get(2).value());
    if (sockets > 0 && cores > 0 && threads > 0 && cores % sockets == 0 && threads % cores == 0) {
      node.set(
          Node.TOPOLOGY,
          new Node.Topology(sockets, cores / sockets, threads / cores),
          totals.get(0).place());
      totals.forEach(total -> node.ledger().follows(total.place(), totals.get(0).place()));
    }
  }
}
