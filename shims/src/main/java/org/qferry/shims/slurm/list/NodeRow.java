package org.qferry.shims.slurm.list;

import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.shims.slurm.view.Columns.Field;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmNode;
import org.qferry.shims.slurm.view.SlurmPartition;
import org.qferry.shims.text.Text;

/** Nodes of one partition that share a line of {@code sinfo}, and all that can be shown of them. */
record NodeRow(SlurmPartition partition, List<SlurmNode> nodes) {
  static final List<Field<NodeRow>> FIELDS =
      List.of(
          new Field<>(
              'P',
              "Partition",
              "PARTITION",
              row -> row.partition().queue().name() + (row.partition().isDefault() ? "*" : "")),
          new Field<>('R', "PartitionName", "PARTITION", row -> row.partition().queue().name()),
          new Field<>(
              'a',
              "Available",
              "AVAIL",
              row -> Text.head(row.partition().state().toLowerCase(Locale.ROOT), 5)),
          new Field<>(
              'l',
              "Time",
              "TIMELIMIT",
              row ->
                  row.partition()
                      .most(Bounds.WALLTIME)
                      .map(SlurmJob::shortTime)
                      .orElse("infinite")),
          new Field<>(
              'L',
              "DefaultTime",
              "DEFAULTTIME",
              row ->
                  row.partition()
                      .byDefault(Limits.WALLTIME)
                      .map(SlurmJob::shortTime)
                      .orElse("n/a")),
          new Field<>(
              's',
              "Size",
              "JOB_SIZE",
              row ->
                  Math.max(1, row.partition().leastNodes().orElse(1))
                      + "-"
                      + row.partition()
                          .most(Bounds.NODES)
                          .map(Object::toString)
                          .orElse("infinite")),
          new Field<>(
              'r',
              "Root",
              "ROOT",
              row ->
                  row.partition().queue().list(Queue.USERS).equals(List.of("root")) ? "yes" : "no"),
          new Field<>(
              'h', "OverSubscribe", "OVERSUBSCRIBE", row -> row.partition().oversubscription()),
          new Field<>('g', "Groups", "GROUPS", row -> row.partition().groups().orElse("all")),
          new Field<>('D', "Nodes", "NODES", row -> row.nodes().size()),
          new Field<>(
              'A',
              "NodeAI",
              "NODES(A/I)",
              row -> row.nodeSums().replaceFirst("/[0-9]+/[0-9]+$", "")),
          new Field<>('F', "NodeAIOT", "NODES(A/I/O/T)", NodeRow::nodeSums),
          new Field<>(
              'C',
              "CPUsState",
              "CPUS(A/I/O/T)",
              row -> row.sums(SlurmNode::allocatedCpus, node -> node.node().cpus())),
          new Field<>(
              'N',
              "NodeList",
              "NODELIST",
              row ->
                  HostLists.compress(
                      row.nodes().stream().map(node -> node.node().name()).toList())),
          new Field<>('n', "NodeHost", "HOSTNAMES", row -> row.first().node().name()),
          new Field<>('t', "StateCompact", "STATE", row -> row.first().state().code()),
          new Field<>('T', "StateLong", "STATE", row -> row.first().state()),
          new Field<>(
              'E', "Reason", "REASON", row -> row.first().node().get(Node.NOTE).orElse("none")),
          new Field<>('f', "Features", "AVAIL_FEATURES", row -> row.first().features()),
          new Field<>('b', "FeaturesAct", "ACTIVE_FEATURES", row -> row.first().features()),
          new Field<>('G', "Gres", "GRES", row -> row.first().gres()),
          new Field<>('c', "CPUs", "CPUS", row -> row.least(node -> node.node().cpus())),
          new Field<>('m', "Memory", "MEMORY", row -> row.least(SlurmNode::megabytes)),
          new Field<>('d', "Disk", "TMP_DISK", row -> row.least(SlurmNode::diskMegabytes)),
          new Field<>('w', "Weight", "WEIGHT", row -> row.least(SlurmNode::weight)),
          new Field<>('X', "Sockets", "SOCKETS", row -> row.shape().split(":")[0]),
          new Field<>('Y', "Cores", "CORES", row -> row.shape().split(":")[1]),
          new Field<>('Z', "Threads", "THREADS", row -> row.shape().split(":")[2]),
          new Field<>('z', "SocketCoreThread", "S:C:T", NodeRow::shape));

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
