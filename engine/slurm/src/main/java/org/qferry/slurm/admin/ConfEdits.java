package org.qferry.slurm.admin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.slurm.conf.ConfFiles;
import org.qferry.slurm.conf.ConfValues;
import org.qferry.slurm.policy.LiveSlurm;

/** Makes a plan's changes in slurm.conf and the files that it includes, in memory. */
record ConfEdits(ConfFiles files, ChangePlan plan, LiveSlurm live) {
  private static final List<String> TOPOLOGY =
      List.of("Boards", "SocketsPerBoard", "Sockets", "CoresPerSocket", "ThreadsPerCore");

  void make() throws IOException {
    for (Map.Entry<String, String> key : plan.cluster.entrySet()) {
      if (!areAlike(key.getKey(), files.cluster(), key.getValue())) {
        files.setForCluster(key.getKey(), key.getValue());
      }
    }
    for (Map.Entry<String, Map<String, String>> node : plan.nodes.entrySet()) {
      Map<String, String> keys = new LinkedHashMap<>(node.getValue());
      if (keys.containsKey("CPUs")) {
        TOPOLOGY.forEach(key -> keys.putIfAbsent(key, ""));
      }
      set(ConfFiles.NODE, node.getKey(), keys);
    }
    resumeNodes();
    for (String name : plan.removedPartitions) {
      files.remove(ConfFiles.PARTITION, name);
    }
    for (Map.Entry<String, Map<String, String>> partition : plan.partitions.entrySet()) {
      Map<String, String> keys = new LinkedHashMap<>();
      if (!files.all(ConfFiles.PARTITION).containsKey(partition.getKey())) {
        // One that scontrol made is written whole. A new one keeps the QOS of the lines above it.
        ConfValues.OF_PARTITION
            .keySet()
            .forEach(key -> keys.put(key, live.policy().setting(partition.getKey(), key)));
        keys.remove("QOS", "");
      }
      keys.putAll(partition.getValue());
      set(ConfFiles.PARTITION, partition.getKey(), keys);
    }
    removeNodes();
  }

  private void resumeNodes() throws IOException {
    Map<String, Map<String, String>> nodes = files.all(ConfFiles.NODE);
    for (String name : plan.resumedNodes) {
      files.removeFromDownNodes(name);
      if (startsOutOfService(nodes.getOrDefault(name, Map.of()))) {
        set(ConfFiles.NODE, name, new TreeMap<>(Map.of("State", "", "Reason", "")));
      }
    }
  }

  static boolean startsOutOfService(Map<String, String> node) {
    return node.getOrDefault("State", "").matches("(?i)DOWN|DRAIN.*|FAIL.*");
  }

  private void removeNodes() throws IOException {
    for (String name : plan.removedNodes) {
      files.remove(ConfFiles.NODE, name);
      files.removeFromDownNodes(name);
      for (Map.Entry<String, Map<String, String>> partition :
          files.all(ConfFiles.PARTITION).entrySet()) {
        List<String> own =
            new ArrayList<>(
                ConfValues.items(
                    "Nodes", partition.getValue().getOrDefault("Nodes", ""), List.of()));
        if (own.remove(name)) {
          set(ConfFiles.PARTITION, partition.getKey(), Map.of("Nodes", HostLists.compress(own)));
        }
      }
    }
  }

  private void set(String section, String name, Map<String, String> keys) throws IOException {
    if (!files.all(section).containsKey(name)) {
      files.add(section, name);
    }
    for (Map.Entry<String, String> key : keys.entrySet()) {
      Map<String, String> old = requireNonNull(files.all(section).get(name));
      if (!areAlike(key.getKey(), old, key.getValue())) {
        files.set(section, name, key.getKey(), key.getValue(), unset(section, key.getKey(), old));
      }
    }
  }

  /** The value that overrides a DEFAULT line's, and sets nothing. */
  private static String unset(String section, String key, Map<String, String> others) {
    if (section.equals(ConfFiles.NODE)) {
      return TOPOLOGY.contains(key) ? "1" : key.equals("State") ? "UNKNOWN" : "";
    }
    return key.equals("DefaultTime")
        ? others.getOrDefault("MaxTime", "UNLIMITED")
        : ConfValues.OF_PARTITION.getOrDefault(key, "NO");
  }

  private boolean areAlike(String key, Map<String, String> old, String value) {
    return ConfValues.areAlike(
        key, old.getOrDefault(key, ""), value, files.all(ConfFiles.NODE).keySet());
  }
}
