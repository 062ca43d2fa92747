package org.qferry.shims.slurm.submit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Count;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Layout;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.GpuRequest;
import org.qferry.model.request.value.Per;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.text.JobFacts;

/**
 * What a step asks of its job's allocation.
 *
 * @param candidates the shares that it may use, those that it must use first
 * @param perNode the most tasks on one node
 * @param gpus those that it takes for itself; with none it sees all of the job's
 */
record StepShape(
    List<Allocation.Share> candidates,
    int required,
    int nodes,
    int tasks,
    int perNode,
    int cpusPerTask,
    boolean overcommits,
    Optional<GpuRequest> gpus) {
  /** Slurm's MaxTasksPerNode. */
  private static final int MOST_TASKS_PER_NODE = 512;

  static StepShape of(Job job, JobRequest options, ShimCall call) throws Complaint {
    Allocation allocation = job.run().orElseThrow().allocation();
    Chunk asked = options.chunks().get(0);
    List<String> required = options.list(Hosts.REQUIRED);
    int skipped = SlurmErrors.number(call, "--relative", call.value("--relative")).orElse(0);
    List<Allocation.Share> candidates =
        allocation.nodes().stream()
            .skip(skipped)
            .filter(share -> !options.list(Hosts.EXCLUDED).contains(share.node()))
            .sorted(Comparator.comparing(share -> !required.contains(share.node())))
            .toList();
    Optional<Count> nodesAsked = asked.get(Chunk.NODES);
    if (nodesAsked.filter(count -> count.min() > allocation.nodes().size()).isPresent()) {
      String words = "Only allocated %d nodes asked for %d";
      throw SlurmErrors.error(
          call, words.formatted(allocation.nodes().size(), nodesAsked.get().min()));
    } else if (!candidates.stream().map(Allocation.Share::node).toList().containsAll(required)
        || candidates.size() < nodesAsked.map(Count::min).orElse(1)) {
      throw failure(job, "Requested node configuration is not available", call);
    }
    int nodes =
        Math.min(
            candidates.size(),
            Math.max(
                required.size(),
                nodesAsked.map(Count::max).orElse(required.isEmpty() ? candidates.size() : 0)));
    Optional<Integer> perNode = asked.get(Chunk.TASKS_PER_NODE);
    boolean wholeJob = nodes == allocation.nodes().size();
    Optional<Integer> jobTasks = variable(call, "SLURM_NTASKS").filter(count -> wholeJob);
    int tasks =
        asked
            .get(Chunk.TASKS)
            .map(Count::min)
            .or(() -> perNode.map(each -> Math.min(each, MOST_TASKS_PER_NODE) * nodes))
            .or(() -> jobTasks)
            .orElse(nodes);
    // As from Slurm 23.11, a step's tasks are as wide as its job's unless it says otherwise.
    int usualWidth =
        asked.has(Chunk.TASKS) || perNode.isPresent()
            ? 1
            : job.request().chunks().get(0).get(Chunk.CPUS_PER_TASK).orElse(1);
    int cpusPerTask =
        asked
            .get(Chunk.CPUS_PER_TASK)
            .orElse(variable(call, "SRUN_CPUS_PER_TASK").orElse(usualWidth));
    boolean overcommits = options.is(Layout.OVERCOMMIT) || job.request().is(Layout.OVERCOMMIT);
    StepShape shape =
        new StepShape(
            candidates,
            required.size(),
            Math.max(1, Math.min(nodes, tasks)),
            tasks,
            Math.min(perNode.orElse(tasks), MOST_TASKS_PER_NODE),
            Math.max(1, cpusPerTask),
            overcommits,
            asked
                .get(Chunk.GPUS)
                .map(count -> new GpuRequest(count, Per.NODE, Optional.empty()))
                .or(() -> options.list(Resources.GPUS).stream().findFirst()));
    if (shape.place(Map.of()).isEmpty()) {
      throw failure(job, "More processors requested than permitted", call);
    } else if (shape.gpus(shape.place(Map.of()), Map.of()).isEmpty()) {
      throw failure(job, "Invalid generic resource (gres) specification", call);
    }
    return shape;
  }

  private static Optional<Integer> variable(ShimCall call, String name) throws Complaint {
    return SlurmErrors.number(call, name, call.environment().get(name));
  }

  static Complaint failure(Job job, String cause, ShimCall call) {
    return SlurmErrors.error(
        call, "Unable to create step for job " + JobFacts.ownNumber(job) + ": " + cause);
  }

  /**
   * How many tasks go on each node, or nothing if they do not fit now.
   *
   * @param busy the CPUs that the job's other steps hold, by node
   */
  Map<Allocation.Share, Integer> place(Map<String, Integer> busy) {
    ToIntFunction<Allocation.Share> room =
        share ->
            overcommits
                ? perNode
                : Math.min(
                    perNode,
                    (Math.max(share.cpus(), share.tasks()) - busy.getOrDefault(share.node(), 0))
                        / cpusPerTask);
    List<Allocation.Share> chosen = new ArrayList<>(candidates.subList(0, required));
    candidates.stream()
        .skip(required)
        .filter(share -> room.applyAsInt(share) > 0)
        .limit(Math.max(0, nodes - required))
        .forEach(chosen::add);
    if (chosen.size() < nodes
        || chosen.stream().anyMatch(share -> room.applyAsInt(share) < 1)
        || chosen.stream().mapToLong(room::applyAsInt).sum() < tasks) {
      return Map.of();
    }
    Map<Allocation.Share, Integer> counts = new LinkedHashMap<>();
    // First as the job's own tasks lie, then wherever there is room.
    int left =
        distribute(
            tasks,
            chosen,
            share -> Math.min(Math.max(1, share.tasks()), room.applyAsInt(share)),
            counts);
    distribute(left, chosen, room, counts);
    return counts;
  }

  /**
   * The GPUs that the step sees on each node, or nothing if too few are free.
   *
   * @param busy those that the job's other steps hold, by node
   */
  Optional<Map<String, List<Integer>>> gpus(
      Map<Allocation.Share, Integer> placed, Map<String, Set<Integer>> busy) {
    Map<String, List<Integer>> chosen = new HashMap<>();
    for (Map.Entry<Allocation.Share, Integer> onNode : placed.entrySet()) {
      Allocation.Share share = onNode.getKey();
      if (gpus.isEmpty()) {
        chosen.put(share.node(), share.gpus());
        continue;
      }
      int count = gpus.get().count();
      int wanted =
          switch (gpus.get().per()) {
            case TASK -> count * onNode.getValue();
            case JOB -> (count + placed.size() - 1 - chosen.size()) / placed.size();
            default -> count;
          };
      List<Integer> free =
          share.gpus().stream()
              .filter(gpu -> !busy.getOrDefault(share.node(), Set.of()).contains(gpu))
              .limit(wanted)
              .toList();
      if (free.size() < wanted) {
        return Optional.empty();
      }
      chosen.put(share.node(), free);
    }
    return Optional.of(chosen);
  }

  /** One task to each node in turn, until each is at its limit. Returns how many are left. */
  private static int distribute(
      int tasks,
      List<Allocation.Share> shares,
      ToIntFunction<Allocation.Share> limit,
      Map<Allocation.Share, Integer> counts) {
    int left = tasks;
    for (int before = -1; left > 0 && left != before; ) {
      before = left;
      for (Allocation.Share share : shares) {
        if (left > 0 && counts.getOrDefault(share, 0) < limit.applyAsInt(share)) {
          counts.merge(share, 1, Integer::sum);
          left--;
        }
      }
    }
    return left;
  }
}
