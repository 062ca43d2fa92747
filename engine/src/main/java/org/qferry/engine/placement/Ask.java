package org.qferry.engine.placement;

import org.qferry.engine.capacity.SiteIndex;
import org.qferry.engine.demand.Demand;
import org.qferry.engine.demand.Manner;
import org.qferry.engine.demand.Part;
import org.qferry.engine.demand.Size;

/**
 * One part of one user's job, on the terms of one attempt to place it.
 *
 * @param crowding a core counts as free if at most so many jobs hold it
 * @param bound only cores next to its GPUs will do
 */
record Ask(
    SiteIndex site,
    Demand demand,
    Part part,
    String user,
    Allowance allowance,
    int crowding,
    boolean bound) {
  /** It is known beforehand how many tasks each of its nodes gets. */
  boolean knowsTasksPerNode() {
    boolean oneNode = size().counted() && size().nodes().max() == 1;
    return size().limitsTasksPerNode()
        || (oneNode && manner().cores().tasksPerCore() == Size.UNLIMITED);
  }

  Manner manner() {
    return demand.manner();
  }

  Size size() {
    return part.size();
  }
}
