package org.qferry.slurm.admin;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.conf.ConfFiles;
import org.qferry.slurm.conf.LuaValue;
import org.qferry.slurm.conf.SiteTable;
import org.qferry.slurm.policy.Counter;

/**
 * All that one of a manager's commands is to change, in Slurm's terms. An empty value unsets a key.
 */
public final class ChangePlan {
  /**
   * A command whose effect lasts.
   *
   * @param undo empty if there is nothing to undo
   */
  record Order(List<String> words, List<String> undo) {}

  final Map<String, String> cluster = new LinkedHashMap<>();
  final Map<String, Map<String, String>> partitions = new LinkedHashMap<>();
  final Map<String, Map<String, String>> nodes = new LinkedHashMap<>();
  final Set<String> removedPartitions = new LinkedHashSet<>();
  final Set<String> removedNodes = new LinkedHashSet<>();

  /** Those that slurm.conf must not take out of service again. */
  final Set<String> resumedNodes = new LinkedHashSet<>();

  final Map<List<String>, Optional<LuaValue>> table = new LinkedHashMap<>();

  /** They come first, since slurm.conf may name a QOS only once it exists. */
  final List<Order> ofDatabase = new ArrayList<>();

  final List<Order> ofController = new ArrayList<>();

  /** What the database is to hold afterwards. */
  final Map<Counter, Optional<Long>> limits = new HashMap<>();

  /**
   * The limits that sacctmgr.sh is to give to the users and accounts that it enrols from now on.
   */
  final List<NewcomersLimit> ofNewcomers = new ArrayList<>();

  /** The new text of the file of qmgr's commands. */
  Optional<List<String>> commands = Optional.empty();

  Map<String, String> partition(String name) {
    return partitions.computeIfAbsent(name, unused -> new LinkedHashMap<>());
  }

  Map<String, String> node(String name) {
    return nodes.computeIfAbsent(name, unused -> new LinkedHashMap<>());
  }

  /** A key of slurm.conf that belongs to no node or partition. */
  public void set(String key, String value) {
    cluster.put(key, value);
  }

  /** An entry of job_submit.lua's table. */
  public void set(List<String> path, LuaValue value) {
    table.put(path, Optional.of(value));
  }

  /** For a Slurm that has no table. Returns whether there were any. */
  public boolean dropTableEdits() {
    boolean any = !table.isEmpty();
    table.clear();
    return any;
  }

  /** Whether it needs slurm.conf. */
  boolean editsConf() {
    return Stream.of(
            cluster.keySet(), partitions.keySet(), nodes.keySet(), removedPartitions, removedNodes)
        .anyMatch(some -> !some.isEmpty());
  }

  /**
   * What an admin would do by hand, a step on each line.
   *
   * @param applying the step that has slurmctld read slurm.conf
   */
  public String steps(Path conf, String applying) {
    List<String> steps = new ArrayList<>();
    ofDatabase.forEach(order -> steps.add(typed(order.words())));
    String in = "in " + conf + ": ";
    cluster.forEach((key, value) -> steps.add(in + edit(Map.of(key, value))));
    nodes.forEach(
        (name, keys) ->
            steps.add(in + "on a line of its own for NodeName=" + name + ", " + edit(keys)));
    removedNodes.forEach(
        name ->
            steps.add(
                in + "take " + name + " out of its NodeName line, and out of each partition"));
    resumedNodes.forEach(
        name -> steps.add(in + "take any State= and Reason= off NodeName=" + name));
    partitions.forEach(
        (name, keys) -> steps.add(in + "on the line PartitionName=" + name + ", " + edit(keys)));
    removedPartitions.forEach(name -> steps.add(in + "remove the line PartitionName=" + name));
    table.forEach(
        (path, value) ->
            steps.add(
                "in "
                    + conf.resolveSibling(SiteTable.FILE)
                    + ": "
                    + value
                        .map(it -> "set " + SiteTable.describe(path) + " = " + it.text())
                        .orElse("remove " + SiteTable.describe(path))));
    ofNewcomers.forEach(
        limit ->
            steps.add("in " + conf.resolveSibling(NewcomersLimit.SCRIPT) + ": " + limit.line()));
    if (editsConf()) {
      steps.add(applying);
    }
    ofController.forEach(order -> steps.add(typed(order.words())));
    return steps.stream().map(step -> "\n  " + step).collect(joining());
  }

  private static String edit(Map<String, String> keys) {
    String set =
        keys.entrySet().stream()
            .filter(key -> !key.getValue().isEmpty())
            .map(key -> " " + key.getKey() + "=" + ConfFiles.quoted(key.getValue()))
            .collect(joining());
    String unset =
        keys.keySet().stream()
            .filter(key -> "".equals(keys.get(key)))
            .map(key -> " " + key + "=")
            .collect(joining());
    return Stream.of("set" + set, "remove" + unset)
        .filter(part -> part.contains("="))
        .collect(joining(", and "));
  }

  static String typed(List<String> words) {
    return Slurm.commandLine(words.stream().map(Bytes::of).toList()).text().strip();
  }

  /** For a change that Slurm has no way to make. */
  static RefusedException refusal(String why) {
    return new RefusedException(new Refusal.Unavailable(why));
  }
}
