package org.qferry.scheduler.placement;

/** What one node can do for one part of a job. */
public sealed interface Fit permits Offer, Fit.Shortfall {
  /** It cannot take even the least that the part needs on a node. Memory is in bytes. */
  record Shortfall(Lack lack, long wanted, long has) implements Fit {}

  /** What a node is short of, from the furthest to the nearest miss. */
  enum Lack {
    /** Another job keeps the node to itself, to its owner, or from jobs that share cores. */
    ACCESS,
    /** The job needs the node to itself. */
    IDLENESS,
    /** Enough sockets with enough free cores. */
    SOCKETS,
    CPUS,
    /** CPUs next to its GPUs. */
    BOUND_CPUS,
    MEMORY,
    GPUS,
    COUNTED
  }
}
