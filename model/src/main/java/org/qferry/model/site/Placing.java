package org.qferry.model.site;

import java.time.Duration;
import java.util.List;
import org.qferry.model.job.Refusal;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;

/** A site's rules for handing out nodes, cores and memory. */
public final class Placing {
  /** If not set, {@link Unit#THREAD}. */
  public static final Key<Site, Unit> UNIT = new Key<>("unit");

  /** Memory is used up by jobs, on the nodes that declare theirs. */
  public static final Key<Site, Boolean> MEMORY_IS_CONSUMED = new Key<>("memory_is_consumed");

  /** A job with no memory request or default takes all of a node's, rather than none. */
  public static final Key<Site, Boolean> ALL_MEMORY_BY_DEFAULT = new Key<>("all_memory_by_default");

  /** For queues that set no such maximum of their own. */
  public static final Key<Site, Settings<Bounds>> MAXIMUM = new Key<>("maximum");

  /** A job outside its queue's bounds is accepted, and waits, rather than refused. */
  public static final Key<Site, Boolean> OUTSIDE_BOUNDS_WAITS = new Key<>("outside_bounds_waits");

  /** A job that can never fit for one of these reasons is accepted, and waits. */
  public static final Key<Site, List<Refusal.CannotFit.Need>> UNFIT_WAITS =
      new Key<>("unfit_waits");

  /** Even a count of nodes that may be packed must not exceed the number of hosts. */
  public static final Key<Site, Boolean> NODE_COUNT_WITHIN_HOSTS =
      new Key<>("node_count_within_hosts");

  /**
   * A job is refused only if no nodes of the site hold it. If just its queue's do not, it waits.
   */
  public static final Key<Site, Boolean> FIT_IS_SITE_WIDE = new Key<>("fit_is_site_wide");

  /** A queue's bound on nodes is held only against a count that the job gives. */
  public static final Key<Site, Boolean> BOUNDS_ONLY_STATED_NODES =
      new Key<>("bounds_only_stated_nodes");

  /** The site's defaults are among the {@link RouteDefaults}. */
  public static final Key<Site, Boolean> ROUTES_ADD_SITE_DEFAULTS =
      new Key<>("routes_add_site_defaults");

  /** A job that would pass a quota even by itself is refused, rather than left waiting. */
  public static final Key<Site, Boolean> OVER_QUOTA_REFUSED = new Key<>("over_quota_refused");

  /** A job may ask for whole nodes only in a queue that says so. */
  public static final Key<Site, Boolean> EXCLUSIVE_ONLY_WHERE_ALLOWED =
      new Key<>("exclusive_needs_leave");

  /** GPUs cannot be asked for by the job, the task or the socket. */
  public static final Key<Site, Boolean> GPUS_PER_NODE_ONLY = new Key<>("gpus_per_node_only");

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

  /** How far down the waiting jobs backfill looks. If not set, 500. */
  public static final Key<Site, Integer> BACKFILL_CANDIDATES = new Key<>("backfill_candidates");

  /** What a job is given, and charged for, in one piece. */
  public enum Unit {
    /** Only memory is used up; jobs share CPUs freely. */
    NONE,
    /** A plain slot: two jobs may hold the two threads of one core. */
    THREAD,
    /** A job holds whole cores, and is charged for the CPUs that it asked for. */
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
