package org.qferry.shims.slurm.control;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.dialects.slurm.script.SlurmValues;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.quantity.Memory;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.MemoryRequest;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmNode;
import org.qferry.shims.slurm.view.SlurmPartition;
import org.qferry.shims.text.Text;

/** {@code scontrol show} for nodes, partitions and the configuration. */
final class SiteRecords {
  private static final String UNLIMITED = "UNLIMITED";

  private SiteRecords() {}

  static void printNodes(Optional<String> names, Records records, Invocation call, Cluster cluster)
      throws Complaint {
    Map<String, SlurmNode> nodes = new LinkedHashMap<>();
    List<NodeStatus> all = cluster.nodes();
    all.forEach(status -> nodes.put(status.node().name(), new SlurmNode(status)));
    Map<String, List<String>> partitions = new HashMap<>();
    for (SlurmPartition partition : SlurmPartition.of(cluster.site())) {
      SlurmNode.in(partition.queue(), all)
          .forEach(
              node ->
                  partitions
                      .computeIfAbsent(node.node().name(), name -> new ArrayList<>())
                      .add(partition.queue().name()));
    }
    for (String name : names.isPresent() ? JobFilter.hosts(names.get(), call) : nodes.keySet()) {
      records.print(
          lines(
              Optional.ofNullable(nodes.get(name))
                  .orElseThrow(() -> notFound("Node", name, records)),
              partitions.getOrDefault(name, List.of())));
    }
  }

  private static List<String> lines(SlurmNode shown, List<String> partitions) {
    Node node = shown.node();
    Node.Topology topology = shown.topology();
    String state =
        switch (shown.state()) {
          case DRAINED -> "IDLE+DRAIN";
          case DRAINING -> "MIXED+DRAIN";
          case DOWN, MIXED, ALLOCATED, IDLE -> shown.state().name();
        };
    List<String> lines = new ArrayList<>();
    lines.add(
        "NodeName=%s Arch=%s CoresPerSocket=%d "
            .formatted(node.name(), node.get(Node.ARCH).orElse("N/A"), topology.coresPerSocket()));
    lines.add(
        "CPUAlloc=%d CPUEfctv=%d CPUTot=%d CPULoad=N/A"
            .formatted(shown.allocatedCpus(), node.cpus(), node.cpus()));
    lines.add("AvailableFeatures=" + shown.features());
    lines.add("ActiveFeatures=" + shown.features());
    lines.add("Gres=" + shown.gres());
    lines.add(
        "NodeAddr=" + node.get(Node.ADDRESS).orElse(node.name()) + " NodeHostName=" + node.name());
    lines.add(
        "RealMemory=%d AllocMem=%d FreeMem=N/A Sockets=%d Boards=1"
            .formatted(shown.megabytes(), shown.allocatedMemory().megabytes(), topology.sockets()));
    node.get(Node.SYSTEM_MEMORY).ifPresent(kept -> lines.add("MemSpecLimit=" + kept.megabytes()));
    lines.add(
        "State=%s ThreadsPerCore=%d TmpDisk=%d Weight=%d Owner=N/A MCS_label=N/A"
            .formatted(state, topology.threadsPerCore(), shown.diskMegabytes(), shown.weight()));
    lines.add("Partitions=" + String.join(",", partitions) + " ");
    lines.add(
        "CfgTRES=cpu=%d,mem=%s,billing=%d"
            .formatted(
                node.cpus(), SlurmJob.size(Memory.ofMegabytes(shown.megabytes())), node.cpus()));
    lines.add(
        "AllocTRES="
            + (shown.allocatedCpus() > 0 ? "cpu=" + shown.allocatedCpus() : "")
            + (shown.allocatedMemory().bytes() > 0
                ? ",mem=" + SlurmJob.size(shown.allocatedMemory())
                : ""));
    node.get(Node.NOTE).ifPresent(note -> lines.add("Reason=" + note));
    return lines;
  }

  static void printPartitions(Optional<String> name, Records records, Cluster cluster)
      throws Complaint {
    List<SlurmPartition> partitions =
        SlurmPartition.of(cluster.site()).stream()
            .filter(partition -> name.map(partition.queue().name()::equals).orElse(true))
            .toList();
    if (partitions.isEmpty() && name.isPresent()) {
      throw notFound("Partition", name.get(), records);
    }
    List<NodeStatus> all = cluster.nodes();
    partitions.forEach(
        partition -> records.print(lines(partition, SlurmNode.in(partition.queue(), all))));
  }

  private static List<String> lines(SlurmPartition partition, List<SlurmNode> nodes) {
    Queue queue = partition.queue();
    int cpus = nodes.stream().mapToInt(node -> node.node().cpus()).sum();
    MemoryRequest usualMemory = partition.byDefault(Resources.MEMORY).orElse(null);
    String defaultMemory =
        usualMemory instanceof MemoryRequest.PerCpu each
            ? "DefMemPerCPU=" + each.amount().megabytes()
            : "DefMemPerNode="
                + (usualMemory instanceof MemoryRequest.PerNode each
                    ? each.amount().megabytes()
                    : UNLIMITED);
    String mostMemory =
        partition
            .most(Bounds.MEMORY_PER_CPU)
            .map(size -> "MaxMemPerCPU=" + size.megabytes())
            .orElse(
                "MaxMemPerNode="
                    + orUnlimited(partition.most(Bounds.MEMORY_PER_NODE).map(Memory::megabytes)));
    return List.of(
        "PartitionName=" + queue.name(),
        "AllowGroups=" + partition.groups().orElse("ALL") + " AllowAccounts=ALL AllowQos=ALL",
        "AllocNodes=ALL Default=" + yesOrNo(partition.isDefault()) + " QoS=N/A",
        "DefaultTime=%s DisableRootJobs=NO ExclusiveUser=%s GraceTime=0 Hidden=NO"
            .formatted(
                partition.byDefault(Limits.WALLTIME).map(SlurmValues::printTime).orElse("NONE"),
                yesOrNo(queue.is(Queue.ONE_USER_PER_NODE))),
        "MaxNodes=%s MaxTime=%s MinNodes=%d LLN=%s MaxCPUsPerNode=%s"
            .formatted(
                orUnlimited(partition.most(Bounds.NODES)),
                orUnlimited(partition.most(Bounds.WALLTIME).map(SlurmValues::printTime)),
                partition.leastNodes().orElse(0),
                yesOrNo(
                    queue
                        .get(Queue.NODE_CHOICE)
                        .equals(Optional.of(Placing.NodeChoice.LEAST_LOADED))),
                orUnlimited(queue.get(Queue.MAX_CPUS_PER_NODE))),
        "Nodes=" + HostLists.compress(nodes.stream().map(node -> node.node().name()).toList()),
        "PriorityJobFactor=%d PriorityTier=%d RootOnly=NO ReqResv=NO OverSubscribe=%s"
            .formatted(
                queue.get(Queue.PRIORITY).orElse(1),
                queue.get(Queue.TIER).orElse(1),
                partition.oversubscription()),
        "OverTimeLimit=NONE PreemptMode=OFF",
        "State=%s TotalCPUs=%d TotalNodes=%d SelectTypeParameters=NONE"
            .formatted(partition.state(), cpus, nodes.size()),
        "JobDefaults="
            + partition
                .byDefault(Resources.CPUS_PER_GPU)
                .map(count -> "DefCpuPerGPU=" + count)
                .orElse(SlurmJob.NULL),
        defaultMemory + " " + mostMemory,
        "TRES=cpu=%d,mem=%s,node=%d,billing=%d"
            .formatted(
                cpus,
                SlurmJob.size(
                    Memory.ofMegabytes(nodes.stream().mapToLong(SlurmNode::megabytes).sum())),
                nodes.size(),
                cpus));
  }

  /** Only the settings that the built-in engine has. */
  static void printConfiguration(Invocation call, Cluster cluster) {
    Site site = cluster.site();
    Placing.Unit unit = site.get(Placing.UNIT).orElse(Placing.Unit.THREAD);
    String counted =
        switch (unit) {
              case THREAD, CPU -> "_CPU";
              case CORE -> "_CORE";
              case SOCKET -> "_SOCKET";
              case NONE, NODE -> "";
            }
            + (site.is(Placing.MEMORY_IS_CONSUMED) ? "_MEMORY" : "");
    Map<String, Object> settings = new TreeMap<>();
    settings.put("ClusterName", site.get(Site.CLUSTER_NAME).orElse("qferry"));
    settings.put("SlurmctldHost[0]", cluster.serverName());
    settings.put(
        "SelectType",
        "select/"
            + (unit == Placing.Unit.NODE
                ? "linear"
                : site.is(Placing.GPUS_PER_NODE_ONLY) ? "cons_res" : "cons_tres"));
    settings.put("SelectTypeParameters", counted.isEmpty() ? "NONE" : "CR" + counted);
    settings.put(
        "SchedulerType",
        site.get(Placing.PASSING).equals(Optional.of(Placing.Passing.NEVER))
            ? "sched/builtin"
            : "sched/backfill");
    settings.put("NEXT_JOB_ID", cluster.nextNumber());
    site.get(Site.MAX_ARRAY_INDEX).ifPresent(index -> settings.put("MaxArraySize", index + 1L));
    site.get(Site.KEEP_FINISHED)
        .ifPresent(time -> settings.put("MinJobAge", time.toSeconds() + " sec"));
    site.get(Site.KILL_DELAY)
        .ifPresent(time -> settings.put("KillWait", time.toSeconds() + " sec"));
    site.get(Site.FIRST_JOB_NUMBER).ifPresent(number -> settings.put("FirstJobId", number));
    Map.of("Prolog", Site.PROLOG, "Epilog", Site.EPILOG, "MailProg", Site.MAIL_PROGRAM)
        .forEach((name, key) -> settings.put(name, site.get(key).orElse(SlurmJob.NULL)));
    call.out()
        .println(
            "Configuration data as of "
                + SlurmValues.printMoment(call.now().toInstant(), call.now().getZone()));
    settings.forEach((name, value) -> call.out().println(Text.left(name, 23) + " = " + value));
  }

  /** Slurm says so on stdout. */
  private static Complaint notFound(String kind, String name, Records records) {
    records.out().println(kind + " " + name + " not found");
    return new Complaint(1, "");
  }

  private static String orUnlimited(Optional<?> limit) {
    return limit.map(Object::toString).orElse(UNLIMITED);
  }

  private static String yesOrNo(boolean value) {
    return value ? "YES" : "NO";
  }
}
