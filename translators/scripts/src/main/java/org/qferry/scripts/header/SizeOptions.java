package org.qferry.scripts.header;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.UnevenSlots;
import org.qferry.model.site.Placing;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.scripts.common.TranslateCode;

/** Nodes, tasks and CPUs. Slurm has one shape for a whole job, where a request has chunks. */
final class SizeOptions {
  private final SbatchDraft header;
  private final List<Chunk> chunks;
  private final Origin origin;
  private final boolean packed;

  /** Present if the wrapper is to give some nodes fewer slots than Slurm allocates. */
  private final Optional<UnevenSlots> uneven;

  SizeOptions(SbatchDraft header) {
    this.header = header;
    this.chunks = header.request.chunks();
    this.origin = header.take(Resources.CHUNKS).map(Sourced::origin).orElse(header.unsaid);
    boolean exact =
        header.choices.site().filter(site -> site.is(Placing.EXACT_NODE_COUNTS)).isPresent();
    this.packed =
        !exact
            && chunks.stream().allMatch(chunk -> chunk.is(Chunk.PACKABLE))
            && chunks.stream().map(SizeOptions::shape).distinct().count() == 1;
    this.uneven = UnevenSlots.of(header.request).filter(slots -> header.wrapped);
  }

  boolean isUneven() {
    return uneven.isPresent();
  }

  List<Chunk> chunks() {
    return chunks;
  }

  long tasks() {
    return chunks.stream().mapToLong(Chunk::fewestTasks).sum();
  }

  long cpus() {
    return chunks.stream().mapToLong(Chunk::fewestCpus).sum();
  }

  /** Nothing if Slurm is free to choose. */
  OptionalLong hosts() {
    if (uneven.isPresent()) {
      return OptionalLong.of(uneven.get().nodes());
    }
    boolean fixed =
        chunks.stream()
            .allMatch(chunk -> chunk.has(Chunk.NODES) || chunk.has(Chunk.TASKS_PER_NODE));
    if (!packed && fixed) {
      return OptionalLong.of(chunks.stream().mapToLong(Chunk::fewestNodes).sum());
    }
    return tasks() == 1 ? OptionalLong.of(1) : OptionalLong.empty();
  }

  void write() {
    Chunk first = chunks.get(0);
    if (!header.request.has(Resources.CHUNKS)) {
      // Slurm would give an exclusive job a task for each CPU.
      header
          .request
          .sourced(Resources.SHARING)
          .ifPresent(sharing -> header.add("--ntasks", 1, sharing.origin()));
      return;
    } else if (uneven.isPresent()) {
      widest(uneven.get());
      return;
    } else if (packed) {
      header.add("--ntasks", tasks(), origin);
      if (header.choices.site().isEmpty() && tasks() > 1) {
        header.assumed(
            origin,
            "the count %d is taken for tasks, which may share a host, as Maui and PBS Pro take it by default"
                .formatted(tasks()));
      }
    } else if (chunks.stream().map(SizeOptions::shape).distinct().count() > 1) {
      unequal();
      return;
    } else {
      alike(first);
    }
    first
        .sourced(Chunk.CPUS_PER_TASK)
        .filter(cpus -> cpus.value() > 1)
        .ifPresent(cpus -> header.add("--cpus-per-task", cpus.value(), cpus.origin()));
    header.copy(Layout.MIN_CPUS_PER_NODE, "--mincpus", String::valueOf);
  }

  /** A count of tasks is always stated, since only then does Slurm set SLURM_NTASKS. */
  private void alike(Chunk first) {
    Optional<Sourced<Integer>> each = first.sourced(Chunk.TASKS_PER_NODE);
    if (first.has(Chunk.NODES) || each.isPresent()) {
      header.add(
          "--nodes",
          hosts().orElseThrow(),
          first.origin(Chunk.NODES).or(() -> each.map(Sourced::origin)).orElseThrow());
    }
    if (first.has(Chunk.TASKS) || !first.has(Chunk.NODES)) {
      Origin place = first.origin(Chunk.TASKS).orElse(origin);
      header.add("--ntasks", tasks(), place);
      first
          .get(Chunk.TASKS)
          .filter(count -> !count.isExact())
          .ifPresent(
              count ->
                  header.differs(
                      place,
                      "Slurm takes no range of tasks, so the job gets the least of " + count));
    }
    boolean lastIsShort = each.filter(count -> tasks() % count.value() != 0).isPresent();
    if (lastIsShort && Profiles.of(header.request).has(Trait.TASKS_PER_NODE_IS_CEILING)) {
      // On a Cray the figure for a node is only a ceiling, and Slurm would fill the last node up to
      // it.
      header.differs(
          origin,
          "the tasks do not fill the last node, so Slurm spreads them over the nodes as it sees fit");
    } else if (each.isPresent()) {
      tasksPerNode(each.get().value(), each.get().origin());
      if (lastIsShort) {
        header.approximated(
            each.get().origin(),
            "some releases of Slurm give the last node "
                + each.get().value()
                + " CPUs too, though it has fewer tasks");
      }
    } else if (first.has(Chunk.NODES) && !first.has(Chunk.TASKS)) {
      tasksPerNode(1, origin);
    }
  }

  /** On one node --ntasks gives the same job, and one whose size its owner can still change. */
  private void tasksPerNode(int count, Origin place) {
    if (!header.wrapped || !hosts().equals(OptionalLong.of(1))) {
      header.add("--ntasks-per-node", count, place);
    } else if (!header.has("--ntasks")) {
      header.add("--ntasks", count, place);
    }
  }

  /** The nodes of a Slurm job are alike, so each is to have room for the most that any needs. */
  private void widest(UnevenSlots slots) {
    header.add("--nodes", slots.nodes(), origin);
    int cpus = slots.mostCpusOnANode();
    boolean hostIsTooSmall =
        slots.parts().stream()
            .flatMap(
                part ->
                    part
                        .host()
                        .flatMap(host -> header.choices.site().flatMap(site -> site.node(host)))
                        .stream())
            .anyMatch(node -> node.cpus() < cpus);
    if (hostIsTooSmall) {

      header.add("--exclusive", "", origin);
      return;
    }
    int perTask =
        slots.parts().stream().map(UnevenSlots.Nodes::cpusPerTask).distinct().count() == 1
            ? slots.parts().get(0).cpusPerTask()
            : 1;
    header.add("--ntasks-per-node", cpus / perTask, origin);
    if (perTask > 1) {
      header.add("--cpus-per-task", perTask, origin);
    }
  }

  private void unequal() {
    boolean sameTasks =
        chunks.stream().map(chunk -> chunk.get(Chunk.CPUS_PER_TASK).orElse(1)).distinct().count()
            == 1;
    hosts().ifPresent(count -> header.add("--nodes", count, origin));
    header.add("--ntasks", sameTasks ? tasks() : cpus(), origin);
    if (sameTasks && cpus() > tasks()) {
      header.add("--cpus-per-task", cpus() / tasks(), origin);
    }
    header.obstacle(
        TranslateCode.APPROXIMATED
            .warning(
                origin,
                "the nodes of a Slurm job are alike, so it gets the same %d CPUs in all, spread as Slurm sees fit"
                    .formatted(cpus()))
            .withRemedy("If the layout matters, write a heterogeneous job, with #SBATCH hetjob."));
  }

  private static List<Integer> shape(Chunk chunk) {
    return List.of(
        chunk.get(Chunk.TASKS_PER_NODE).orElse(1), chunk.get(Chunk.CPUS_PER_TASK).orElse(1));
  }
}
