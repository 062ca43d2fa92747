package org.qferry.slurm.admin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.model.job.RefusedException;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.conf.ConfValues;
import org.qferry.slurm.conf.SiteTable;
import org.qferry.slurm.policy.LiveLimits;
import org.qferry.slurm.policy.LiveSlurm;
import org.qferry.slurm.policy.SlurmPolicy;
import org.qferry.slurm.site.AccountingQueries;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.site.Config;
import org.qferry.slurm.site.TableQuery;

/** Reads a change back from Slurm. */
record PlanCheck(Slurm slurm, ClusterSite site, ChangePlan plan) {
  void run(ControllerState wanted, ControllerState now, boolean hasReconfigured)
      throws IOException, RefusedException {
    List<String> lacking = new ArrayList<>();
    if (hasReconfigured) {
      lacking.addAll(clusterDifferences(Config.read(slurm)));
    }
    plan.partitions.forEach(
        (name, keys) ->
            now.differences(name, requireNonNull(wanted.partitions().get(name))).stream()
                .filter(keys::containsKey)
                .forEach(key -> lacking.add(key + " of partition " + name)));
    if (!plan.nodes.isEmpty() || !plan.removedNodes.isEmpty()) {
      lacking.addAll(nodeDifferences(runningNodes()));
    }
    if (!plan.table.isEmpty()) {
      // A network file system may show slurmctld the new script only after a while.
      lacking.addAll(slurm.persist(this::tableDifferences, some -> !some.isEmpty()));
    }
    if (!plan.limits.isEmpty()) {
      SlurmPolicy policy =
          new SlurmPolicy(Map.of(), now.partitions(), site.live().policy().table());
      LiveSlurm live =
          new LiveSlurm(
              policy,
              true,
              Optional.empty(),
              AccountingQueries.users(slurm, site.config()),
              AccountingQueries.limits(slurm, site.config(), PlanExecution.FOR_SLURMDBD),
              List.of());
      LiveLimits held = new LiveLimits(live, policy.read());
      plan.limits.forEach(
          (counter, most) -> {
            if (!held.inDatabase(counter).equals(most)) {
              lacking.add("limit on the " + counter);
            }
          });
    }
    if (!lacking.isEmpty()) {
      throw ChangePlan.refusal("Slurm has not taken up the " + String.join(", ", lacking));
    }
  }

  private List<String> nodeDifferences(Map<String, Map<String, String>> running) {
    List<String> lacking = new ArrayList<>();
    plan.removedNodes.stream()
        .filter(running::containsKey)
        .forEach(name -> lacking.add("removal of node " + name));
    plan.nodes.forEach(
        (name, keys) -> {
          Map<String, String> held = running.getOrDefault(name, Map.of());
          if (held.getOrDefault("State", "FUTURE").contains("FUTURE")) {
            lacking.add("node " + name + ", whose name must have an address");
            return;
          }
          Map.of("CPUs", "CPUTot", "Features", "AvailableFeatures", "RealMemory", "RealMemory")
              .forEach(
                  (key, shown) -> {
                    if (keys.containsKey(key)
                        && !ConfValues.areAlike(
                            key,
                            keys.getOrDefault(key, ""),
                            held.getOrDefault(shown, ""),
                            List.of())) {
                      lacking.add(key + " of node " + name);
                    }
                  });
        });
    return lacking;
  }

  List<String> clusterDifferences(Config now) {
    Map<String, String> held = now.settings();
    return plan.cluster.entrySet().stream()
        .filter(
            key ->
                !ConfValues.areAlike(
                    key.getKey(), held.getOrDefault(key.getKey(), ""), key.getValue(), List.of()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private List<String> tableDifferences() throws IOException {
    SiteTable held = TableQuery.ask(slurm, site.config(), "").table().orElse(SiteTable.EMPTY);
    return plan.table.entrySet().stream()
        .filter(entry -> !held.get(entry.getKey()).equals(entry.getValue()))
        .map(entry -> SiteTable.describe(entry.getKey()) + " of " + SiteTable.FILE)
        .toList();
  }

  /** The keys of each. sinfo would leave out those that are in no partition. */
  Map<String, Map<String, String>> runningNodes() throws IOException {
    Map<String, Map<String, String>> nodes = new HashMap<>();
    for (String line :
        slurm.ask("scontrol", "--all", "--future", "--oneliner", "show", "node").lines().toList()) {
      Map<String, String> keys = SlurmFields.pairs(line, " ");
      Optional.ofNullable(keys.get("NodeName")).ifPresent(name -> nodes.put(name, keys));
    }
    return nodes;
  }
}
