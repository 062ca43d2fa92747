package org.qferry.scheduler.demand;

import org.qferry.model.quantity.Count;

/**
 * How many nodes, tasks and CPUs a chunk needs. Here a task is whatever must stay on one node, so
 * of a packable chunk it is a whole parcel.
 *
 * @param nodes the fewest and the most that it can use
 * @param aim how many nodes to try for
 * @param tasks if it is not {@code counted}, what the fewest nodes hold
 * @param counted the job gave a number of tasks, which more nodes do not raise
 * @param tasksPerNode the fewest and the most on any one node
 * @param cpusPerNode the fewest on any one node
 * @param cpusPerGpu 0 if not asked for
 * @param parcel how many of the job's own tasks make up one here; 0 if it is not packable
 */
public record ChunkSize(
    Count nodes,
    int aim,
    Count tasks,
    boolean counted,
    Count tasksPerNode,
    int cpusPerTask,
    int cpusPerNode,
    int cpusPerGpu,
    int parcel) {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** The fewest, in all. */
  public long cpus() {
    return Math.max((long) tasks.min() * cpusPerTask, (long) nodes.min() * cpusPerNode);
  }

  public boolean packable() {
    return parcel > 0;
  }

  public boolean limitsTasksPerNode() {
    return tasksPerNode.max() != UNLIMITED;
  }
}
