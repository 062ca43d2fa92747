package org.qferry.slurm.admin;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.qferry.model.site.Node;
import org.qferry.slurm.conf.ConfValues;

/**
 * What slurmctld forgets when it reads slurm.conf again.
 *
 * @param partitions the keys of each
 * @param features of each node
 */
record ControllerState(Map<String, Map<String, String>> partitions, Map<String, String> features) {
  static ControllerState of(Map<String, Map<String, String>> partitions, List<Node> nodes) {
    Map<String, String> features = new LinkedHashMap<>();
    nodes.forEach(node -> features.put(node.name(), String.join(",", node.list(Node.FEATURES))));
    return new ControllerState(partitions, features);
  }

  /**
   * The commands that make this state the wanted one. They delete no partition, and cannot take a
   * default time away.
   *
   * @param withNodes whether the partitions' nodes are among what is set
   */
  List<List<String>> commandsFor(ControllerState wanted, boolean withNodes) {
    List<List<String>> commands = new ArrayList<>();
    wanted.features.forEach(
        (node, list) -> {
          if (features.containsKey(node)
              && !ConfValues.areAlike("Features", features.get(node), list, List.of())) {
            commands.add(
                List.of(
                    "scontrol",
                    "update",
                    "NodeName=" + node,
                    "AvailableFeatures=" + list,
                    "ActiveFeatures=" + list));
          }
        });
    wanted.partitions.forEach(
        (name, keys) -> {
          boolean exists = partitions.containsKey(name);
          List<String> words =
              differences(name, keys).stream()
                  .filter(key -> withNodes || !exists || !key.equals("Nodes"))
                  .filter(key -> !key.equals("DefaultTime") || isSet(keys, key))
                  .sorted(Comparator.comparing(key -> isSet(keys, key)))
                  .map(key -> isSet(keys, key) ? key + "=" + keys.get(key) : unsetting(key))
                  .toList();
          if (!exists || !words.isEmpty()) {
            commands.add(
                Stream.concat(
                        Stream.of(
                            "scontrol", exists ? "update" : "create", "PartitionName=" + name),
                        words.stream())
                    .toList());
          }
        });
    return commands;
  }

  /** The keys of a partition that are not as wanted. */
  List<String> differences(String partition, Map<String, String> wanted) {
    Map<String, String> held = partitions.getOrDefault(partition, Map.of());
    return ConfValues.OF_PARTITION.keySet().stream()
        .filter(
            key ->
                !ConfValues.areAlike(
                    key,
                    held.getOrDefault(key, ""),
                    wanted.getOrDefault(key, ""),
                    features.keySet()))
        .toList();
  }

  static boolean isSet(Map<String, String> keys, String key) {
    return !ConfValues.isUnset(key, keys.getOrDefault(key, ""));
  }

  /** Slurm keeps both defaults for memory in one field. */
  private static String unsetting(String key) {
    return key.replace("DefMemPerCPU", "DefMemPerNode") + "=" + ConfValues.OF_PARTITION.get(key);
  }
}
