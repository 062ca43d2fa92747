package org.qferry.scheduler.placement;

import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.demand.ChunkDemand;
import org.qferry.scheduler.demand.ChunkSize;
import org.qferry.scheduler.demand.Demand;
import org.qferry.scheduler.demand.PlacementConstraints;

/**
 * One part of one user's job, on the terms of one attempt to place it.
 *
 * @param crowding a core counts as free if at most so many jobs hold it
 * @param bound only cores next to its GPUs will do
 */
record PlacementRequest(
    SiteIndex site,
    Demand demand,
    ChunkDemand part,
    String user,
    CpuQuota allowance,
    int crowding,
    boolean bound) {
  /** It is known beforehand how many tasks each of its nodes gets. */
  boolean knowsTasksPerNode() {
    boolean oneNode = size().counted() && size().nodes().max() == 1;
    return size().limitsTasksPerNode()
        || (oneNode && constraints().cores().tasksPerCore() == ChunkSize.UNLIMITED);
  }

  PlacementConstraints constraints() {
    return demand.constraints();
  }

  ChunkSize size() {
    return part.size();
  }
}
