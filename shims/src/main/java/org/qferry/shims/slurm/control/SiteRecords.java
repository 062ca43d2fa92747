package org.qferry.shims.slurm.control;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.dialects.slurm.script.SlurmValues;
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
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmNode;
import org.qferry.shims.slurm.view.SlurmPartition;
import org.qferry.shims.text.Attributes;
import org.qferry.shims.text.Grouping;

/** {@code scontrol show} for nodes, partitions and the configuration. */
final class SiteRecords {
  private static final String UNLIMITED = "UNLIMITED";

  private SiteRecords() {}

  static void printNodes(Optional<String> names, ShimCall call) throws Complaint {
    List<NodeStatus> all = call.cluster().nodes();
    Map<String, List<NodeStatus>> nodes = Grouping.inOrder(all, status -> status.node().name());
    Map<String, List<String>> partitions = new HashMap<>();
    for (SlurmPartition partition : SlurmPartition.of(call.site())) {
      for (SlurmNode node : SlurmNode.in(partition.queue(), all)) {
        partitions.computeIfAbsent(node.name(), name -> new ArrayList<>()).add(partition.name());
      }
    }
    for (String name : names.isPresent() ? JobFilter.hosts(names.get(), call) : nodes.keySet()) {
      if (!nodes.containsKey(name)) {
        throw notFound("Node", name, call);
      }
      record(new SlurmNode(nodes.get(name).get(0)), partitions.getOrDefault(name, List.of()))
          .print(call);
    }
  }

  private static ScontrolRecord record(SlurmNode shown, List<String> partitions) {
    Node node = shown.node();
    Node.Topology topology = shown.topology();
    Memory held = shown.heldMemory();
    String state =
        switch (shown.state()) {
          case DRAINED -> "IDLE+DRAIN";
          case DRAINING -> "MIXED+DRAIN";
          case DOWN, MIXED, ALLOCATED, IDLE -> shown.state().name();
        };
    ScontrolRecord record = new ScontrolRecord();
    record.add(
        "NodeName=%s Arch=%s CoresPerSocket=%d ",
        node.name(), node.get(Node.ARCH).orElse("N/A"), topology.coresPerSocket());
    record.add(
        "CPUAlloc=%d CPUEfctv=%d CPUTot=%<d CPULoad=N/A", shown.allocatedCpus(), node.cpus());
    record.add("AvailableFeatures=%s", shown.features());
    record.add("ActiveFeatures=%s", shown.features());
    record.add("Gres=%s", shown.gres());
    record.add(
        "NodeAddr=%s NodeHostName=%s", node.get(Node.ADDRESS).orElse(node.name()), node.name());
    record.add(
        "RealMemory=%d AllocMem=%d FreeMem=N/A Sockets=%d Boards=1",
        shown.megabytes(), held.megabytes(), topology.sockets());
    record.add("MemSpecLimit=%d", node.get(Node.SYSTEM_MEMORY).map(Memory::megabytes));
    record.add(
        "State=%s ThreadsPerCore=%d TmpDisk=%d Weight=%d Owner=N/A MCS_label=N/A",
        state, topology.threadsPerCore(), shown.diskMegabytes(), shown.weight());
    record.add("Partitions=%s ", String.join(",", partitions));
    record.add("CfgTRES=cpu=%d,mem=%s,billing=%1$d", node.cpus(), memory(List.of(shown)));
    record.add(
        "AllocTRES=%s%s",
        shown.allocatedCpus() > 0 ? "cpu=" + shown.allocatedCpus() : "",
        held.bytes() > 0 ? ",mem=" + SlurmJob.size(held) : "");
    record.add("Reason=%s", node.get(Node.NOTE));
    return record;
  }

  static void printPartitions(Optional<String> name, ShimCall call) throws Complaint {
    List<SlurmPartition> partitions =
        SlurmPartition.of(call.site()).stream()
            .filter(each -> name.map(each.name()::equals).orElse(true))
            .toList();
    if (partitions.isEmpty() && name.isPresent()) {
      throw notFound("Partition", name.get(), call);
    }
    List<NodeStatus> all = call.cluster().nodes();
    partitions.forEach(each -> partitionRecord(each, SlurmNode.in(each.queue(), all)).print(call));
  }

  private static ScontrolRecord partitionRecord(SlurmPartition partition, List<SlurmNode> nodes) {
    Queue queue = partition.queue();
    int cpus = nodes.stream().mapToInt(node -> node.node().cpus()).sum();
    MemoryRequest usualMemory = partition.byDefault(Resources.MEMORY).orElse(null);
    String defaultMemory =
        usualMemory instanceof MemoryRequest.PerCpu each
            ? "CPU=" + each.amount().megabytes()
            : "Node="
                + (usualMemory instanceof MemoryRequest.PerNode each
                    ? each.amount().megabytes()
                    : UNLIMITED);
    String mostMemory =
        partition
            .most(Bounds.MEMORY_PER_CPU)
            .map(size -> "CPU=" + size.megabytes())
            .orElse(
                "Node="
                    + orUnlimited(partition.most(Bounds.MEMORY_PER_NODE).map(Memory::megabytes)));
    ScontrolRecord record = new ScontrolRecord();
    record.add("PartitionName=%s", queue.name());
    record.add("AllowGroups=%s AllowAccounts=ALL AllowQos=ALL", partition.groups().orElse("ALL"));
    record.add("AllocNodes=ALL Default=%s QoS=N/A", yesOrNo(partition.isDefault()));
    record.add(
        "DefaultTime=%s DisableRootJobs=NO ExclusiveUser=%s GraceTime=0 Hidden=NO",
        partition.byDefault(Limits.WALLTIME).map(SlurmValues::printTime).orElse("NONE"),
        yesOrNo(queue.is(Queue.ONE_USER_PER_NODE)));
    record.add(
        "MaxNodes=%s MaxTime=%s MinNodes=%d LLN=%s MaxCPUsPerNode=%s",
        orUnlimited(partition.most(Bounds.NODES)),
        orUnlimited(partition.most(Bounds.WALLTIME).map(SlurmValues::printTime)),
        partition.leastNodes().orElse(0),
        yesOrNo(queue.get(Queue.NODE_CHOICE).orElse(null) == Placing.NodeChoice.LEAST_LOADED),
        orUnlimited(queue.get(Queue.MAX_CPUS_PER_NODE)));
    record.add("Nodes=%s", SlurmNode.hostList(nodes));
    record.add(
        "PriorityJobFactor=%d PriorityTier=%d RootOnly=NO ReqResv=NO OverSubscribe=%s",
        queue.get(Queue.PRIORITY).orElse(1),
        queue.get(Queue.TIER).orElse(1),
        partition.oversubscription());
    record.add("OverTimeLimit=NONE PreemptMode=OFF");
    record.add(
        "State=%s TotalCPUs=%d TotalNodes=%d SelectTypeParameters=NONE",
        partition.state(), cpus, nodes.size());
    Optional<Integer> perGpu = partition.byDefault(Resources.CPUS_PER_GPU);
    record.add(
        "JobDefaults=%s", perGpu.map(count -> "DefCpuPerGPU=" + count).orElse(SlurmJob.NULL));
    record.add("DefMemPer%s MaxMemPer%s", defaultMemory, mostMemory);
    record.add("TRES=cpu=%d,mem=%s,node=%d,billing=%1$d", cpus, memory(nodes), nodes.size());
    return record;
  }

  private static String memory(List<SlurmNode> nodes) {
    return SlurmJob.size(Memory.ofMegabytes(nodes.stream().mapToLong(SlurmNode::megabytes).sum()));
  }

  /** Only the settings that the built-in engine has. */
  static void printConfiguration(ShimCall call) {
    Site site = call.site();
    Placing.Unit unit = site.get(Placing.UNIT).orElse(Placing.Unit.THREAD);
    String counted =
        switch (unit) {
              case THREAD, CPU -> "_CPU";
              case CORE -> "_CORE";
              case SOCKET -> "_SOCKET";
              case NONE, NODE -> "";
            }
            + (site.is(Placing.MEMORY_IS_CONSUMED) ? "_MEMORY" : "");
    String select =
        unit == Placing.Unit.NODE
            ? "linear"
            : site.is(Placing.GPUS_PER_NODE_ONLY) ? "cons_res" : "cons_tres";
    boolean inOrder = site.get(Placing.PASSING).orElse(null) == Placing.Passing.NEVER;
    Attributes settings =
        new Attributes()
            .put("ClusterName", site.get(Site.CLUSTER_NAME).orElse("qferry"))
            .put("SlurmctldHost[0]", call.cluster().serverName())
            .put("SelectType", "select/" + select)
            .put("SelectTypeParameters", counted.isEmpty() ? "NONE" : "CR" + counted)
            .put("SchedulerType", inOrder ? "sched/builtin" : "sched/backfill")
            .put("NEXT_JOB_ID", call.cluster().nextNumber())
            .put("MaxArraySize", site.get(Site.MAX_ARRAY_INDEX).map(index -> index + 1L))
            .put("MinJobAge", site.get(Site.KEEP_FINISHED).map(time -> time.toSeconds() + " sec"))
            .put("KillWait", site.get(Site.KILL_DELAY).map(time -> time.toSeconds() + " sec"))
            .put("FirstJobId", site.get(Site.FIRST_JOB_NUMBER))
            .put("Prolog", site.get(Site.PROLOG).orElse(SlurmJob.NULL))
            .put("Epilog", site.get(Site.EPILOG).orElse(SlurmJob.NULL))
            .put("MailProg", site.get(Site.MAIL_PROGRAM).orElse(SlurmJob.NULL));
    call.println(
        "Configuration data as of "
            + SlurmValues.printMoment(call.now().toInstant(), call.now().getZone()));
    new TreeMap<>(settings.map())
        .forEach((name, value) -> call.printLine("%-23s = %s", name, value));
  }

  /** Slurm says so on stdout. */
  private static Complaint notFound(String kind, String name, ShimCall call) {
    call.println(kind + " " + name + " not found");
    return new Complaint(1, "");
  }

  private static String orUnlimited(Optional<?> limit) {
    return limit.map(Object::toString).orElse(UNLIMITED);
  }

  private static String yesOrNo(boolean value) {
    return value ? "YES" : "NO";
  }
}
