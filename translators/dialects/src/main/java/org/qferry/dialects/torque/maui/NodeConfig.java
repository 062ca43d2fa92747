package org.qferry.dialects.torque.maui;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Key;

/** NODECFG. */
final class NodeConfig {
  private final SiteDraft draft;
  private final Rules<SettingsDraft<Node>> rules;

  NodeConfig(SiteDraft draft) {
    this.draft = draft;
    this.rules =
        new Rules<SettingsDraft<Node>>("NODECFG")
            .on(
                "FEATURES FEATURES+",
                (node, s) -> node.add(Node.FEATURES, MauiValues.list(s.value()), s.place()))
            .on("ARCH", Rules.set(Node.ARCH, text -> text))
            .on("PRIORITY", Rules.set(Node.WEIGHT, text -> -SettingValues.integer(text)))
            .on("GRES", (node, s) -> count(node, Node.COUNTED, s))
            .on("MAXJOB", (node, s) -> Credentials.limit(host(s), "MAXJOB", s, draft))
            .on(
                "MAXJOBPERUSER",
                (node, s) ->
                    Credentials.limit(
                        host(s).and(Scope.Dimension.USER, Scope.EACH), "MAXJOB", s, draft))
            .on(
                "MAXPROCPERUSER",
                (node, s) ->
                    Credentials.limit(
                        host(s).and(Scope.Dimension.USER, Scope.EACH), "MAXPROC", s, draft))
            .notApplicable("it only describes the node", "OS RACK SLOT FRAME NODETYPE")
            .dropped(
                "MAXLOAD",
                "Slurm counts CPUs, and does not look at load",
                "Confine jobs to their CPUs with TaskPlugin=task/cgroup.")
            .dropped(
                "SPEED PROCSPEED PRIORITYF",
                "Slurm chooses nodes by a fixed Weight",
                "Adjust the weights in slurm.conf.")
            .dropped(
                "PARTITION",
                "Maui's partitions are not converted",
                "To keep each job within one, describe them in topology.conf.")
            .dropped(
                "ACCESS MAXPE* MAXPROC CHARGERATE",
                "Slurm has no such setting for one node",
                "Give the node a partition of its own.");
  }

  void apply(Written setting) {
    Ledger ledger = draft.ledger();
    if (setting.subject().equals("GLOBAL") && setting.name().equalsIgnoreCase("GRES")) {
      Rules.attempt((site, s) -> count(site, Site.COUNTED, s), draft.site(), setting, ledger);
      return;
    }
    Collection<SettingsDraft<Node>> nodes =
        setting.subject().equals("DEFAULT")
            ? draft.nodes()
            : draft.knownNodes(List.of(setting.subject()), setting.place()).stream()
                .flatMap(name -> draft.findNode(name).stream())
                .toList();
    nodes.forEach(node -> rules.apply(node, setting, ledger));
    if (nodes.isEmpty()) {
      ledger.rule(
          setting.place(),
          Verdict.dropped(
              "the site's files have no such node",
              "Add the output of pbsnodes -a, or remove the line."));
    }
  }

  private static Scope host(Written setting) {
    return Scope.of(
        Scope.Dimension.HOST, setting.subject().equals("DEFAULT") ? Scope.EACH : setting.subject());
  }

  /** {@code matlab:4,tape} */
  private static <O> void count(
      SettingsDraft<O> owner, Key<O, Map<String, Long>> key, Written setting) throws BadValue {
    for (String resource : SettingValues.names(setting.value().replace('+', ','))) {
      String[] fields = resource.split(":", 2);
      owner.put(
          key,
          fields[0],
          fields.length == 1 ? 1L : SettingValues.count(fields[1]),
          setting.place());
    }
  }
}
