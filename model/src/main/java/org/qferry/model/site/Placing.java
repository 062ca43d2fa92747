package org.qferry.model.site;

import java.time.Duration;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** A site's rules for handing out nodes, cores and memory. */
public final class Placing {
  /** If not set, {@link Unit#CPU}. */
  public static final Key<Site, Unit> UNIT = new Key<>("unit");

  /** Memory is used up by jobs, on the nodes that declare theirs. */
  public static final Key<Site, Boolean> MEMORY_IS_CONSUMED = new Key<>("memory_is_consumed");

  /** A job with no memory request or default takes all of a node's, rather than none. */
  public static final Key<Site, Boolean> ALL_MEMORY_BY_DEFAULT = new Key<>("all_memory_by_default");

  /** For queues that set no such maximum of their own. */
  public static final Key<Site, Settings<Bounds>> MAXIMUM = new Key<>("maximum");

  /** A job outside its queue's bounds is accepted, and waits, rather than refused. */
  public static final Key<Site, Boolean> OUTSIDE_BOUNDS_WAITS = new Key<>("outside_bounds_waits");

  /** Weigh GPUs in the choice of nodes, as cons_tres does and cons_res does not. */
  public static final Key<Site, Boolean> GPU_AWARE = new Key<>("gpu_aware");

  /** If not set, {@link NodeChoice#BEST_FIT}. */
  public static final Key<Site, NodeChoice> NODE_CHOICE = new Key<>("node_choice");

  /** No chunk is packed: a count of nodes means that many hosts. */
  public static final Key<Site, Boolean> EXACT_NODE_COUNTS = new Key<>("exact_node_counts");

  public static final Key<Site, Boolean> ONE_TASK_PER_CORE = new Key<>("one_task_per_core");

  /** Take cores from one socket before the next, rather than round the sockets. */
  public static final Key<Site, Boolean> FILL_SOCKETS = new Key<>("fill_sockets");

  /** On whole nodes, fill each with tasks rather than even them out. */
  public static final Key<Site, Boolean> PACK_NODES = new Key<>("pack_nodes");

  /** If not set, {@link Passing#BACKFILL}. */
  public static final Key<Site, Passing> PASSING = new Key<>("passing");

  /** How far ahead a waiting job's start is protected. */
  public static final Key<Site, Duration> BACKFILL_WINDOW = new Key<>("backfill_window");

  /** How many waiting jobs get a protected start. If not set, all. */
  public static final Key<Site, Integer> BACKFILL_DEPTH = new Key<>("backfill_depth");

  /** What a job is given, and charged for, in one piece. */
  public enum Unit {
    /** Only memory is used up; jobs share CPUs freely. */
    NONE,
    CPU,
    CORE,
    SOCKET,
    NODE
  }

  /** Which of the nodes that would do are taken. */
  public enum NodeChoice {
    /** The tightest run of neighbours, as Slurm does. */
    BEST_FIT,
    LEAST_LOADED,
    /** The nodes with the least hardware first, each filled before the next. */
    SMALLEST_FIRST,
    /** By the job's preference, then in the order listed, each filled before the next. */
    IN_ORDER
  }

  /** When a job may start ahead of an earlier one that does not fit. */
  public enum Passing {
    NEVER,
    /** If that does not delay the earlier one. */
    BACKFILL,
    ALWAYS
  }

  private Placing() {}
}
