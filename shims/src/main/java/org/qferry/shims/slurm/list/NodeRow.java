package org.qferry.shims.slurm.list;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmNode;
import org.qferry.shims.slurm.view.SlurmPartition;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.Text;

/** Nodes of one partition that share a line of {@code sinfo}, and all that can be shown of them. */
record NodeRow(SlurmPartition partition, List<SlurmNode> nodes) {

  static final List<OutputField<NodeRow>> FIELDS =
      new OutputField.Choices<NodeRow>()
          .add(
              "PARTITION P Partition",
              row -> row.partition.name() + (row.partition.isDefault() ? "*" : ""))
          .add("PARTITION R PartitionName", row -> row.partition.name())
          .add(
              "AVAIL a Available",
              row -> Text.head(row.partition.state().toLowerCase(Locale.ROOT), 5))
          .add("TIMELIMIT l Time", row -> time(row.partition.most(Bounds.WALLTIME), "infinite"))
          .add(
              "DEFAULTTIME L DefaultTime",
              row -> time(row.partition.byDefault(Limits.WALLTIME), "n/a"))
          .add("JOB_SIZE s Size", NodeRow::jobSize)
          .add(
              "ROOT r Root",
              row -> row.partition.queue().list(Queue.USERS).equals(List.of("root")) ? "yes" : "no")
          .add("OVERSUBSCRIBE h OverSubscribe", row -> row.partition.oversubscription())
          .add("GROUPS g Groups", row -> row.partition.groups().orElse("all"))
          .add("NODES D Nodes", row -> row.nodes.size())
          .add("NODES(A/I) A NodeAI", row -> row.nodeSums().replaceFirst("/[0-9]+/[0-9]+$", ""))
          .add("NODES(A/I/O/T) F NodeAIOT", NodeRow::nodeSums)
          .add(
              "CPUS(A/I/O/T) C CPUsState",
              row -> row.sums(SlurmNode::allocatedCpus, node -> node.node().cpus()))
          .add("NODELIST N NodeList", row -> SlurmNode.hostList(row.nodes))
          .add("HOSTNAMES n NodeHost", row -> row.first().name())
          .add("STATE t StateCompact", row -> row.first().state().code())
          .add("STATE T StateLong", row -> row.first().state())
          .add("REASON E Reason", row -> row.first().node().get(Node.NOTE).orElse("none"))
          .add("AVAIL_FEATURES f Features", row -> row.first().features())
          .add("ACTIVE_FEATURES b FeaturesAct", row -> row.first().features())
          .add("GRES G Gres", row -> row.first().gres())
          .add("CPUS c CPUs", row -> row.least(node -> node.node().cpus()))
          .add("MEMORY m Memory", row -> row.least(SlurmNode::megabytes))
          .add("TMP_DISK d Disk", row -> row.least(SlurmNode::diskMegabytes))
          .add("WEIGHT w Weight", row -> row.least(SlurmNode::weight))
          .add("SOCKETS X Sockets", row -> row.shape().split(":")[0])
          .add("CORES Y Cores", row -> row.shape().split(":")[1])
          .add("THREADS Z Threads", row -> row.shape().split(":")[2])
          .add("S:C:T z SocketCoreThread", NodeRow::shape)
          .all();

  private static String time(Optional<Duration> limit, String otherwise) {
    return limit.map(SlurmJob::shortTime).orElse(otherwise);
  }

  private String jobSize() {
    String most = partition.most(Bounds.NODES).map(Object::toString).orElse("infinite");
    return Math.max(1, partition.leastNodes().orElse(1)) + "-" + most;
  }

  SlurmNode first() {
    return nodes.get(0);
  }

  String least(ToLongFunction<SlurmNode> measure) {
    LongSummaryStatistics all = nodes.stream().mapToLong(measure).summaryStatistics();
    return all.getMin() + (all.getMax() > all.getMin() ? "+" : "");
  }

  /** Allocated, idle, other and all. */
  String sums(ToIntFunction<SlurmNode> allocated, ToIntFunction<SlurmNode> all) {
    int used = nodes.stream().mapToInt(allocated).sum();
    int total = nodes.stream().mapToInt(all).sum();
    int idle =
        nodes.stream()
            .filter(node -> node.node().state() == Node.State.UP)
            .mapToInt(node -> all.applyAsInt(node) - allocated.applyAsInt(node))
            .sum();
    return used + "/" + idle + "/" + (total - used - idle) + "/" + total;
  }

  String nodeSums() {
    return sums(node -> node.status().tenants().isEmpty() ? 0 : 1, node -> 1);
  }

  String shape() {
    return least(node -> node.topology().sockets())
        + ":"
        + least(node -> node.topology().coresPerSocket())
        + ":"
        + least(node -> node.topology().threadsPerCore());
  }
}
