package org.qferry.scheduler.placement;

import java.util.Arrays;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.NodeUse;

/** The most that a node can give to one part of a job. */
public final class Offer implements Fit {
  final NodeUse node;

  /** The cores on offer are those with at most so many jobs on them. */
  final int crowding;

  /** How many cores are on offer in each socket. */
  final int[] cores;

  final int tasks;

  /** What the offer counts for when nodes are compared. */
  final int cpus;

  /** The fewest CPUs that the part can take here. */
  final int floor;

  /** For each of the part's kinds of GPU. */
  final int[] gpus;

  private final Fit.Lack limit;

  Offer(
      NodeUse node,
      int crowding,
      int[] cores,
      int tasks,
      int cpus,
      int floor,
      int[] gpus,
      Fit.Lack limit) {
    this.limit = limit;
    this.node = node;
    this.crowding = crowding;
    this.cores = cores;
    this.tasks = tasks;
    this.cpus = cpus;
    this.floor = floor;
    this.gpus = gpus;
  }

  public Machine machine() {
    return node.machine();
  }

  /** How many of the part's tasks the node can take. */
  public int tasks() {
    return tasks;
  }

  /** How many GPUs it can give, of all the kinds asked for. */
  public int gpus() {
    return Arrays.stream(gpus).sum();
  }

  /** What keeps it from taking more tasks. */
  public Fit.Lack limit() {
    return limit;
  }

  int index() {
    return node.machine().index();
  }

  /** Without the CPUs that are too few for one more task. */
  Offer inWholeTasks(int cpusPerTask) {
    int usable = Math.max(floor, Math.min(cpus, tasks * cpusPerTask));
    return new Offer(node, crowding, cores, tasks, usable, floor, gpus, limit);
  }
}
