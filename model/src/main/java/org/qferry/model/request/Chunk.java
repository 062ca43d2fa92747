package org.qferry.model.request;

import java.util.List;
import org.qferry.model.quantity.Count;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.HasSettings;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;

/**
 * Part of a job that is alike on all its nodes. Whatever is not set is the scheduler's choice.
 *
 * <p>{@code ppn=N} and {@code bsub -n N} are N tasks, never N CPUs for one task: MPI starts a rank
 * for each task.
 */
public record Chunk(Settings<Chunk> settings) implements HasSettings<Chunk> {
  public static final Key<Chunk, Count> NODES = new Key<>("nodes");

  /** Those counts within {@link #NODES} that will do, in rising order. If absent, any will. */
  public static final Key<Chunk, List<Integer>> NODE_COUNTS = new Key<>("node_counts");

  /** In all. If absent: {@link #TASKS_PER_NODE}, or else one, on each node. */
  public static final Key<Chunk, Count> TASKS = new Key<>("tasks");

  /** With {@link #TASKS}, the last node may get fewer. */
  public static final Key<Chunk, Integer> TASKS_PER_NODE = new Key<>("tasks_per_node");

  public static final Key<Chunk, Integer> CPUS_PER_TASK = new Key<>("cpus_per_task");

  /** On each node. */
  public static final Key<Chunk, Memory> MEMORY = new Key<>("memory_per_node");

  /** On each node. */
  public static final Key<Chunk, Integer> GPUS = new Key<>("gpus_per_node");

  /** Each node must have them all. */
  public static final Key<Chunk, List<String>> FEATURES = new Key<>("features");

  public static final Key<Chunk, String> HOST = new Key<>("host");

  /**
   * {@link #NODES} counts parcels, of which one host may take several, unless the site says that
   * node counts are exact. That is how Maui reads {@code nodes=4}.
   */
  public static final Key<Chunk, Boolean> PACKABLE = new Key<>("packable");

  public static final Chunk ONE_TASK = new Chunk(Settings.none());

  public <T> Chunk with(Key<Chunk, T> key, T value, Origin origin) {
    return new Chunk(settings.with(key, value, origin));
  }

  public int fewestTasks() {
    return get(TASKS)
        .map(Count::min)
        .orElseGet(
            () -> times(get(NODES).map(Count::min).orElse(1), get(TASKS_PER_NODE).orElse(1)));
  }

  public int fewestCpus() {
    return times(fewestTasks(), get(CPUS_PER_TASK).orElse(1));
  }

  /** As asked, before any packing. */
  public int fewestNodes() {
    return get(NODES)
        .map(Count::min)
        .or(() -> get(TASKS_PER_NODE).map(each -> -Math.floorDiv(-fewestTasks(), each)))
        .orElse(1);
  }

  /** An absurd request stays absurd, and is refused as such, rather than overflow. */
  private static int times(int a, int b) {
    return (int) Math.min((long) a * b, Integer.MAX_VALUE);
  }
}
