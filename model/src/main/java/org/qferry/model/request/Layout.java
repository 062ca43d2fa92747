package org.qferry.model.request;

import org.qferry.model.source.Key;

/** How a job's tasks lie on nodes, sockets, cores and threads. */
public final class Layout {
  public static final Key<JobRequest, Integer> SOCKETS_PER_NODE = new Key<>("sockets_per_node");
  public static final Key<JobRequest, Integer> CORES_PER_SOCKET = new Key<>("cores_per_socket");
  public static final Key<JobRequest, Integer> THREADS_PER_CORE = new Key<>("threads_per_core");
  public static final Key<JobRequest, Integer> TASKS_PER_CORE = new Key<>("tasks_per_core");
  public static final Key<JobRequest, Integer> TASKS_PER_SOCKET = new Key<>("tasks_per_socket");
  public static final Key<JobRequest, Integer> TASKS_PER_GPU = new Key<>("tasks_per_gpu");
  public static final Key<JobRequest, Integer> MIN_CPUS_PER_NODE = new Key<>("min_cpus_per_node");
  public static final Key<JobRequest, Hint> HINT = new Key<>("hint");
  public static final Key<JobRequest, Distribution> OVER_NODES = new Key<>("over_nodes");
  public static final Key<JobRequest, Distribution> OVER_SOCKETS = new Key<>("over_sockets");
  public static final Key<JobRequest, Integer> PLANE_SIZE = new Key<>("plane_size");

  /** Fill nodes with tasks (true) or even them out (false), whatever the site prefers. */
  public static final Key<JobRequest, Boolean> PACK_NODES = new Key<>("pack_nodes");

  /**
   * Every node gets its tasks per node in full, and with no count of tasks they fill the CPUs held.
   */
  public static final Key<JobRequest, Boolean> TASKS_FOLLOW_CPUS = new Key<>("tasks_follow_cpus");

  /** Many tasks may share one CPU. */
  public static final Key<JobRequest, Boolean> OVERCOMMIT = new Key<>("overcommit");

  public static final Key<JobRequest, Boolean> CONTIGUOUS = new Key<>("contiguous");
  public static final Key<JobRequest, Boolean> SPREAD = new Key<>("spread");

  /** Of a range of nodes, aim for the smallest count. */
  public static final Key<JobRequest, Boolean> FEWEST_NODES = new Key<>("fewest_nodes");

  /** Use only cores next to the job's GPUs (true), or disregard where GPUs sit (false). */
  public static final Key<JobRequest, Boolean> BIND_TO_GPUS = new Key<>("bind_to_gpus");

  /** What kind of work the tasks do. */
  public enum Hint {
    COMPUTE_BOUND,
    MEMORY_BOUND,
    MULTITHREAD,
    NO_MULTITHREAD
  }

  /** The order in which tasks are dealt out. */
  public enum Distribution {
    BLOCK,
    CYCLIC,
    FULL_CYCLIC,
    PLANE,
    ARBITRARY
  }

  private Layout() {}
}
