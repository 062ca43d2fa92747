package org.qferry.model.request;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The nodes of a job that asks for more tasks or CPUs on some of them than on others. */
public record UnevenSlots(List<Nodes> parts) {
  /** Some nodes that are alike. */
  public record Nodes(int count, int tasks, int cpusPerTask, Optional<String> host) {
    public int cpus() {
      return tasks * cpusPerTask;
    }
  }

  /** Absent if its nodes are all alike, or if the scheduler may deal its tasks out as it likes. */
  public static Optional<UnevenSlots> of(JobRequest job) {
    List<Nodes> parts = nodesOf(job);
    return parts.stream().map(part -> List.of(part.tasks, part.cpusPerTask)).distinct().count() > 1
        ? Optional.of(new UnevenSlots(parts))
        : Optional.empty();
  }

  private static List<Nodes> nodesOf(JobRequest job) {
    // Tasks that may lie anywhere fill nodes like the widest that is asked for.
    int widest =
        job.chunks().stream()
            .flatMap(chunk -> tasksPerNode(chunk).stream())
            .max(Integer::compare)
            .orElse(0);
    List<Nodes> parts = new ArrayList<>();
    for (Chunk chunk : widest == 0 ? List.<Chunk>of() : job.chunks()) {
      int each = tasksPerNode(chunk).orElse(widest);
      int cpus = chunk.get(Chunk.CPUS_PER_TASK).orElse(1);
      parts.add(new Nodes(chunk.fewestTasks() / each, each, cpus, chunk.get(Chunk.HOST)));
      parts.add(new Nodes(1, chunk.fewestTasks() % each, cpus, chunk.get(Chunk.HOST)));
    }
    parts.removeIf(part -> part.count == 0 || part.tasks == 0);
    return parts;
  }

  private static Optional<Integer> tasksPerNode(Chunk chunk) {
    if (chunk.is(Chunk.PACKABLE)) {
      return Optional.empty();
    } else if (chunk.has(Chunk.NODES) && chunk.has(Chunk.TASKS)) {
      return Optional.of(chunk.fewestTasks()).filter(all -> chunk.fewestNodes() == 1);
    }
    return chunk.get(Chunk.TASKS_PER_NODE).or(() -> chunk.get(Chunk.NODES).map(nodes -> 1));
  }

  public long nodes() {
    return parts.stream().mapToLong(Nodes::count).sum();
  }

  public int mostCpusOnANode() {
    return parts.stream().mapToInt(Nodes::cpus).max().orElseThrow();
  }
}
