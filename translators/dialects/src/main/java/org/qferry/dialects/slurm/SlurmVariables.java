package org.qferry.dialects.slurm;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.JobId;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.job.Run;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.ArraySpec;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Site;

/** Slurm's variables. Jobs of every dialect get them, because that is how MPI finds its slots. */
public final class SlurmVariables {
  /**
   * What describes one job, in any dialect, and so must not be handed down to a job that it
   * submits.
   */
  private static final Pattern OF_ONE_JOB =
      Pattern.compile(
          "SLURMD_NODENAME|SLURM_(JOB|ARRAY|STEP|SUBMIT|MEM_PER|CPUS|GPUS|NTASKS|TASK|THREADS_PER).*"
              + "|SLURM_(NODELIST|NNODES|NPROCS|NODEID|PROCID|LOCALID|GTIDS|CLUSTER_NAME|RESTART_COUNT)"
              + "|PBS_(JOB.*|ARRAY.*|NODE.*|NUM_.*|NP|GPUFILE|QUEUE|WALLTIME|ENVIRONMENT|TASKNUM|VNODENUM|O_INITDIR)"
              + "|LSB_(JOB(ID|INDEX.*|NAME)|BATCH_JID|.*HOSTS|DJOB_.*|QUEUE|OUTPUTFILE|ERRORFILE|INTERACTIVE|EFFECTIVE_RSRCREQ)"
              + "|CUDA_VISIBLE_DEVICES|QFERRY_(JOB_FILES|UNDELIVERED)");

  private final Map<String, String> variables = new LinkedHashMap<>();

  private SlurmVariables() {}

  public static boolean describesOneJob(String name) {
    return OF_ONE_JOB.matcher(name).matches();
  }

  public static Environment of(Job job, Run run, Site site) {
    SlurmVariables slurm = new SlurmVariables();
    slurm.set("SLURM_CLUSTER_NAME", site.get(Site.CLUSTER_NAME).orElse("qferry"));
    slurm.addIdentity(job, run);
    slurm.addAllocation(run.allocation());
    slurm.addRequest(job.request(), run.allocation());
    job.request().get(Timing.ARRAY).ifPresent(array -> slurm.addArray(job.id(), array));
    return Environment.of(slurm.variables)
        .with("SLURM_SUBMIT_DIR", job.submission().submitter().directory());
  }

  /** {@code 4(x2),1} for 4, 4 and 1. */
  public static String runLengths(List<Integer> counts) {
    StringJoiner text = new StringJoiner(",");
    int from = 0;
    for (int to = 1; to <= counts.size(); to++) {
      if (to == counts.size() || !counts.get(to).equals(counts.get(from))) {
        text.add(counts.get(from) + (to - from > 1 ? "(x" + (to - from) + ")" : ""));
        from = to;
      }
    }
    return text.toString();
  }

  private void addIdentity(Job job, Run run) {
    set("SLURM_JOB_ID SLURM_JOBID", run.ownNumber());
    set("SLURM_JOB_NAME", job.request().name());
    set("SLURM_JOB_PARTITION", run.queue());
    set("SLURM_JOB_USER", job.owner().user());
    set("SLURM_JOB_UID", job.owner().uid());
    set("SLURM_JOB_GID", job.owner().gid());
    set("SLURM_SUBMIT_HOST", job.submission().submitter().host());
    if (job.starts() > 1) {
      set("SLURM_RESTART_COUNT", job.starts() - 1);
    }
    set("SLURM_GTIDS SLURM_LOCALID SLURM_NODEID SLURM_PROCID", 0);
  }

  private void addAllocation(Allocation allocation) {
    Allocation.Share first = allocation.nodes().get(0);
    set("SLURMD_NODENAME", first.node());
    set("SLURM_JOB_NODELIST SLURM_NODELIST", HostLists.compress(allocation.nodeNames()));
    set("SLURM_JOB_NUM_NODES SLURM_NNODES", allocation.nodes().size());
    set("SLURM_CPUS_ON_NODE", first.cpus());
    set(
        "SLURM_JOB_CPUS_PER_NODE",
        runLengths(allocation.nodes().stream().map(Allocation.Share::cpus).toList()));
    set(
        "SLURM_TASKS_PER_NODE",
        runLengths(allocation.nodes().stream().map(Allocation.Share::tasks).toList()));
    if (!first.gpus().isEmpty()) {
      set("SLURM_GPUS_ON_NODE", first.gpus().size());
      set(
          "SLURM_JOB_GPUS CUDA_VISIBLE_DEVICES",
          first.gpus().stream().map(Object::toString).collect(joining(",")));
    }
  }

  private void addRequest(JobRequest request, Allocation allocation) {
    Chunk chunk = request.chunks().get(0);
    if (!request.isWrittenFor(Dialect.SLURM)
        || chunk.has(Chunk.TASKS)
        || chunk.has(Chunk.TASKS_PER_NODE)) {
      set("SLURM_NTASKS SLURM_NPROCS", allocation.tasks());
    }
    if (request.isWrittenFor(Dialect.SLURM)) {
      chunk.get(Chunk.TASKS_PER_NODE).ifPresent(tasks -> set("SLURM_NTASKS_PER_NODE", tasks));
    }
    chunk.get(Chunk.CPUS_PER_TASK).ifPresent(cpus -> set("SLURM_CPUS_PER_TASK", cpus));
    request.get(Labels.ACCOUNT).ifPresent(account -> set("SLURM_JOB_ACCOUNT", account));
    request
        .get(Layout.THREADS_PER_CORE)
        .ifPresent(threads -> set("SLURM_THREADS_PER_CORE", threads));
    request.get(Resources.CPUS_PER_GPU).ifPresent(cpus -> set("SLURM_CPUS_PER_GPU", cpus));
    request.attribute("gpus").ifPresent(gpus -> set("SLURM_GPUS", gpus));
    MemoryRequest memory = request.get(Resources.MEMORY).orElse(null);
    if (memory instanceof MemoryRequest.PerNode each) {
      set("SLURM_MEM_PER_NODE", each.amount().megabytes());
    } else if (memory instanceof MemoryRequest.PerCpu each) {
      set("SLURM_MEM_PER_CPU", each.amount().megabytes());
    } else if (memory instanceof MemoryRequest.PerGpu each) {
      set("SLURM_MEM_PER_GPU", each.amount().megabytes());
    }
  }

  private void addArray(JobId id, ArraySpec array) {
    List<ArraySpec.Range> ranges = array.ranges();
    set("SLURM_ARRAY_JOB_ID", id.number());
    set("SLURM_ARRAY_TASK_ID", id.index().orElseThrow());
    set(
        "SLURM_ARRAY_TASK_COUNT",
        ranges.size() == 1 ? array.sizeAtMost() : array.indexes().count());
    set(
        "SLURM_ARRAY_TASK_MIN",
        ranges.stream().mapToInt(ArraySpec.Range::first).min().orElseThrow());
    set(
        "SLURM_ARRAY_TASK_MAX",
        ranges.stream()
            .mapToLong(range -> range.first() + (range.size() - 1) * range.step())
            .max()
            .orElseThrow());
    set("SLURM_ARRAY_TASK_STEP", ranges.size() == 1 ? ranges.get(0).step() : 1);
  }

  private void set(String names, Object value) {
    for (String name : names.split(" ")) {
      variables.put(name, value.toString());
    }
  }
}
