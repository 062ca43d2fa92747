package org.qferry.slurm.status;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.job.Allocation;
import org.qferry.model.job.Job;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.CountedResource;
import org.qferry.model.request.value.Per;
import org.qferry.model.site.Node;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.record.RunLog;

/** What a job holds on each node, from the best source that is still there. */
public final class AllocatedNodes {
  private AllocatedNodes() {}

  /** Each node, with its shares of the jobs that run. */
  public static List<NodeStatus> withTenants(List<Node> nodes, List<Job> jobs) {
    Map<String, List<NodeStatus.Tenant>> tenants =
        jobs.stream()
            .filter(Job::isRunning)
            .flatMap(
                job ->
                    job.run().orElseThrow().allocation().nodes().stream()
                        .map(share -> new NodeStatus.Tenant(job.id(), share)))
            .collect(Collectors.groupingBy(tenant -> tenant.share().node()));
    return nodes.stream()
        .map(
            node ->
                new NodeStatus(node, tenants.getOrDefault(SlurmNames.node(node.name()), List.of())))
        .toList();
  }

  /** For a job of which Slurm gives only the hosts and the total. Each CPU is a task. */
  public static Allocation evenly(List<String> hosts, int cpus, Memory memory) {
    List<Allocation.Share> shares = new ArrayList<>();
    for (String host : hosts) {
      int own = Math.max(1, (cpus + hosts.size() - 1 - shares.size()) / hosts.size());
      shares.add(
          new Allocation.Share(
              host,
              own,
              IntStream.range(0, own).boxed().toList(),
              own,
              memory.dividedBy(hosts.size()),
              List.of(),
              Map.of()));
    }
    return new Allocation(shares, Map.of());
  }

  /**
   * None if the job never started.
   *
   * @param layout Slurm's, which it gives only while the job runs
   */
  static List<Allocation.Share> of(
      JobRequest request,
      Optional<Row> row,
      Optional<RunLog.Attempt> attempt,
      List<Allocation.Share> layout) {
    int cpusPerTask = Math.max(1, request.chunks().get(0).get(Chunk.CPUS_PER_TASK).orElse(1));
    Map<String, Allocation.Share> laid = new HashMap<>();
    layout.forEach(share -> laid.put(share.node(), share));
    Map<String, Integer> tasks =
        attempt
            .map(RunLog.Attempt::tasks)
            .or(() -> row.map(its -> tasks(its, laid, cpusPerTask)))
            .orElse(Map.of());
    List<Allocation.Share> shares = new ArrayList<>();
    tasks.forEach(
        (host, count) -> {
          Optional<Allocation.Share> known = Optional.ofNullable(laid.get(host));
          List<Integer> cpus =
              known
                  .map(Allocation.Share::cpuIds)
                  .orElseGet(
                      () ->
                          IntStream.range(0, Math.min(count * cpusPerTask, 1 << 16))
                              .boxed()
                              .toList());
          shares.add(
              new Allocation.Share(
                  host,
                  count,
                  cpus,
                  cpus.size(),
                  known
                      .map(Allocation.Share::memory)
                      .orElseGet(
                          () -> row.map(Row::memory).orElse(Memory.ZERO).dividedBy(tasks.size())),
                  known.map(Allocation.Share::gpus).orElse(List.of()),
                  counted(request, count, shares.isEmpty())));
        });
    return shares;
  }

  /** Slurm's layout does not give them. What a job asks for once is on its first node. */
  private static Map<String, Long> counted(JobRequest request, int tasks, boolean isFirst) {
    Map<String, Long> held = new HashMap<>();
    for (CountedResource each : request.list(Resources.COUNTED)) {
      if (each.per() != Per.JOB || isFirst) {
        held.merge(each.name(), each.count() * (each.per() == Per.TASK ? tasks : 1), Long::sum);
      }
    }
    return held;
  }

  /** With no layout, the CPUs are taken to be spread evenly. */
  private static Map<String, Integer> tasks(
      Row row, Map<String, Allocation.Share> laid, int cpusPerTask) {
    List<String> hosts = SlurmFields.hosts(row.hosts());
    Map<String, Integer> tasks = new LinkedHashMap<>();
    for (String host : hosts) {
      Allocation.Share share = laid.get(host);
      int cpus =
          share != null
              ? share.cpus()
              : (row.cpus() + hosts.size() - 1 - tasks.size()) / hosts.size();
      tasks.put(
          host,
          Math.max(1, hosts.size() == 1 && row.tasks() > 0 ? row.tasks() : cpus / cpusPerTask));
    }
    return tasks;
  }
}
