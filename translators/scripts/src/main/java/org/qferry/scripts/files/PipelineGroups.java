package org.qferry.scripts.files;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Sorts a tree's files into pipelines: those that submit, source, generate or run each other. */
public final class PipelineGroups {
  private PipelineGroups() {}

  /**
   * A file that has nothing old, and leads to nothing old, joins no others, unless a caller names
   * it: then it may be a job's script, or hold the caller's options.
   *
   * @return the locations of each pipeline's files, in the order given
   */
  public static List<List<String>> of(List<FileOutline> files, FileNames names) {
    Map<String, FileOutline> byLocation = new HashMap<>();
    files.forEach(file -> byLocation.put(file.location(), file));
    Map<String, List<FileOutline>> namers = new HashMap<>();
    for (FileOutline file : files) {
      for (String named :
          file.named(
              names, other -> byLocation.containsKey(other) && byLocation.get(other).isJob())) {
        namers.computeIfAbsent(named, any -> new ArrayList<>()).add(file);
      }
    }
    Map<String, String> leaders = new HashMap<>();
    Deque<FileOutline> open = new ArrayDeque<>(files.stream().filter(FileOutline::isOld).toList());
    Set<String> seen =
        open.stream().map(FileOutline::location).collect(Collectors.toCollection(HashSet::new));
    while (!open.isEmpty()) {
      String file = open.remove().location();
      for (FileOutline namer : namers.getOrDefault(file, List.of())) {
        leaders.put(leader(leaders, namer.location()), leader(leaders, file));
        if (seen.add(namer.location())) {
          open.add(namer);
        }
      }
    }
    Map<String, List<String>> groups = new LinkedHashMap<>();
    for (FileOutline file : files) {
      for (FileOutline namer : namers.getOrDefault(file.location(), List.of())) {
        if (namer.submits() && file.isShell()) {
          leaders.put(leader(leaders, file.location()), leader(leaders, namer.location()));
        }
      }
    }
    files.forEach(
        file ->
            groups
                .computeIfAbsent(leader(leaders, file.location()), any -> new ArrayList<>())
                .add(file.location()));
    return List.copyOf(groups.values());
  }

  private static String leader(Map<String, String> leaders, String file) {
    String leader = file;
    while (!leaders.getOrDefault(leader, leader).equals(leader)) {
      String next = leaders.getOrDefault(leader, leader);
      leaders.put(leader, leaders.getOrDefault(next, next));
      leader = next;
    }
    return leader;
  }
}
