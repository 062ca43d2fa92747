package org.qferry.scheduler.demand;

import java.util.List;
import java.util.Optional;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.scheduler.capacity.Machine;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scheduler.capacity.Tenant;

/**
 * The rules that hold for all of a job's chunks: its own wishes, and the queue's and the site's
 * where it has none. A limit that is not set is {@link ChunkSize#UNLIMITED}, and a minimum 0.
 *
 * @param jobsPerCore how many jobs, itself included, may hold one of its cores
 * @param allCores it is given every core of its nodes
 * @param gpuAware the site weighs GPUs when it chooses nodes and cores
 * @param queueCpusPerNode how many CPUs of one node the queue's jobs may hold together
 * @param overcommitted how many tasks it runs, if they are to share CPUs; otherwise 0
 */
public record PlacementConstraints(
    Tenant.Claim claim,
    int jobsPerCore,
    boolean allCores,
    Cores cores,
    Placing.NodeChoice nodeChoice,
    List<Hosts.Rank> nodeOrder,
    Span span,
    boolean gpuAware,
    Binding binding,
    int queueCpusPerNode,
    boolean packTasks,
    boolean tasksFollowCpus,
    int overcommitted) {

  /**
   * How tasks lie within a node.
   *
   * @param sockets so many sockets must each have {@code coresPerSocket} free
   */
  public record Cores(
      int sockets,
      int coresPerSocket,
      int threadsPerCore,
      int tasksPerCore,
      int tasksPerSocket,
      boolean fillSockets) {
    /** How many threads of each core the job can use. */
    public int threadsOn(Machine machine) {
      return Math.min(threadsPerCore, machine.threadsPerCore());
    }
  }

  /** How a job's nodes lie within the site. */
  public enum Span {
    ANY,
    CONTIGUOUS,
    SPREAD
  }

  /** Whether a job's cores must be next to its GPUs. */
  public enum Binding {
    IGNORED,
    PREFERRED,
    REQUIRED
  }

  static PlacementConstraints of(JobRequest job, SiteIndex index, Queue queue, boolean wholeNodes) {
    Site site = index.site();
    Tenant.Claim claim = wholeNodes ? Tenant.Claim.WHOLE_NODES : claim(job, Optional.of(queue));
    Placing.NodeChoice choice =
        job.has(Hosts.ORDER) ? Placing.NodeChoice.IN_ORDER : nodeChoice(site, queue);
    boolean gpuAware = site.is(Placing.GPU_AWARE);
    return new PlacementConstraints(
        claim,
        jobsPerCore(claim, index.unit(), queue),
        claim == Tenant.Claim.WHOLE_NODES || index.unit() == Placing.Unit.NODE,
        cores(job, index),
        choice,
        job.list(Hosts.ORDER),
        job.is(Layout.CONTIGUOUS)
            ? Span.CONTIGUOUS
            : job.is(Layout.SPREAD) ? Span.SPREAD : Span.ANY,
        gpuAware,
        binding(job, index),
        queue.get(Queue.MAX_CPUS_PER_NODE).orElse(ChunkSize.UNLIMITED),
        fillsInTurn(choice) || site.is(Placing.PACK_NODES) || job.is(Layout.PACK_NODES),
        job.is(Layout.TASKS_FOLLOW_CPUS),
        job.is(Layout.OVERCOMMIT) ? job.chunks().get(0).fewestTasks() : 0);
  }

  /** Whether nodes are taken in a fixed order, each filled before the next. */
  public static boolean fillsInTurn(Placing.NodeChoice choice) {
    return choice == Placing.NodeChoice.IN_ORDER || choice == Placing.NodeChoice.SMALLEST_FIRST;
  }

  static Placing.NodeChoice nodeChoice(Site site, Queue queue) {
    return queue
        .get(Queue.NODE_CHOICE)
        .or(() -> site.get(Placing.NODE_CHOICE))
        .orElse(Placing.NodeChoice.BEST_FIT);
  }

  /** How far a job keeps others away when it runs in a queue, which the site may no longer have. */
  public static Tenant.Claim claim(JobRequest job, Optional<Queue> queue) {
    Resources.Sharing wish = job.get(Resources.SHARING).orElse(null);
    Queue.Oversubscription rule = queue.flatMap(q -> q.get(Queue.OVERSUBSCRIPTION)).orElse(null);
    if (wish == Resources.Sharing.EXCLUSIVE || rule instanceof Queue.Oversubscription.WholeNodes) {
      return Tenant.Claim.WHOLE_NODES;
    }
    if (wish == Resources.Sharing.SAME_USER
        || queue.filter(q -> q.is(Queue.ONE_USER_PER_NODE)).isPresent()) {
      return Tenant.Claim.NODES_FOR_USER;
    }
    boolean shares =
        rule instanceof Queue.Oversubscription.Forced
            || (rule instanceof Queue.Oversubscription.Allowed
                && wish == Resources.Sharing.OVERSUBSCRIBE);
    return shares && mostJobsPerCore(queue.orElseThrow()) > 1
        ? Tenant.Claim.SHARED_CORES
        : Tenant.Claim.OWN_CORES;
  }

  private static int jobsPerCore(Tenant.Claim claim, Placing.Unit unit, Queue queue) {
    if (unit == Placing.Unit.NONE && claim != Tenant.Claim.WHOLE_NODES) {
      return ChunkSize.UNLIMITED;
    }
    return claim == Tenant.Claim.SHARED_CORES ? mostJobsPerCore(queue) : 1;
  }

  private static int mostJobsPerCore(Queue queue) {
    Queue.Oversubscription rule = queue.get(Queue.OVERSUBSCRIPTION).orElse(null);
    if (rule instanceof Queue.Oversubscription.Forced forced) {
      return forced.jobsPerCore();
    }
    return rule instanceof Queue.Oversubscription.Allowed allowed ? allowed.jobsPerCore() : 1;
  }

  private static Binding binding(JobRequest job, SiteIndex index) {
    if (job.is(Layout.BIND_TO_GPUS)) {
      return Binding.REQUIRED;
    }
    if (index.site().is(Placing.GPU_AWARE)) {
      return Binding.PREFERRED;
    }
    boolean handsOutCores =
        index.unit() != Placing.Unit.THREAD && index.unit() != Placing.Unit.NODE;
    return handsOutCores && !job.has(Layout.BIND_TO_GPUS) ? Binding.REQUIRED : Binding.IGNORED;
  }

  private static Cores cores(JobRequest job, SiteIndex index) {
    Optional<Layout.Hint> hint = hint(job);
    boolean oneThread = hint.filter(h -> h != Layout.Hint.MULTITHREAD).isPresent();
    boolean oneTaskPerCore = index.site().is(Placing.ONE_TASK_PER_CORE) && hint.isEmpty();
    return new Cores(
        job.get(Layout.SOCKETS_PER_NODE).orElse(0),
        job.get(Layout.CORES_PER_SOCKET).orElse(0),
        job.get(Layout.THREADS_PER_CORE).orElse(oneThread ? 1 : ChunkSize.UNLIMITED),
        job.get(Layout.TASKS_PER_CORE).orElse(oneTaskPerCore ? 1 : ChunkSize.UNLIMITED),
        job.get(Layout.TASKS_PER_SOCKET).orElse(ChunkSize.UNLIMITED),
        fillSockets(job, index));
  }

  /** A hint gives way to any option that says outright how to use a core's threads. */
  public static Optional<Layout.Hint> hint(JobRequest job) {
    return job.has(Layout.THREADS_PER_CORE) || job.has(Layout.TASKS_PER_CORE)
        ? Optional.empty()
        : job.get(Layout.HINT);
  }

  private static boolean fillSockets(JobRequest job, SiteIndex index) {
    if (index.unit() != Placing.Unit.CORE && index.unit() != Placing.Unit.SOCKET) {
      return true;
    }
    if (job.get(Layout.OVER_NODES).equals(Optional.of(Layout.Distribution.PLANE))) {
      return true;
    }
    return job.get(Layout.OVER_SOCKETS)
        .map(order -> order == Layout.Distribution.BLOCK)
        .orElseGet(() -> index.site().is(Placing.FILL_SOCKETS));
  }
}
