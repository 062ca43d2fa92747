package org.qferry.shims.slurm.list;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.model.request.Limits;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Node;
import org.qferry.model.site.Queue;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.slurm.view.Columns;
import org.qferry.shims.slurm.view.Columns.Field;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmJob;
import org.qferry.shims.slurm.view.SlurmNode;
import org.qferry.shims.slurm.view.SlurmPartition;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.OptionTable;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code sinfo}. Nodes share a row if they agree in all that the row shows of each. */
public final class Sinfo {
  public static final OptionTable OPTIONS =
      Usage.table(
          "--all|-a --exact|-e --format|-o= --Format|-O= --list-reasons|-R --local --long|-l --Node|-N --nodes|-n= --noheader|-h --partition|-p= --states|-t= --summarize|-s",
          "--clusters|-M= --dead|-d --iterate|-i= --json --reservation|-T --responding|-r --sort|-S= --yaml");

  /** Fields that sum a row's nodes up, and so do not part them. */
  private static final String SUMS = "ADCFN";

  /** Fields that show the least of a row's nodes and a plus sign, unless --exact parts them. */
  private static final String LEASTS = "cmdwXYZz";

  private record Row(SlurmPartition partition, List<SlurmNode> nodes) {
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

  private static final List<Field<Row>> FIELDS =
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
          new Field<>('F', "NodeAIOT", "NODES(A/I/O/T)", Row::nodeSums),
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
          new Field<>('z', "SocketCoreThread", "S:C:T", Row::shape));

  private Sinfo() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    Options options = Usage.parse(OPTIONS, call, "").orElse(null);
    if (options == null) {
      return 0;
    }
    List<Row> singles = singles(options, call, cluster);
    Columns<Row> columns =
        options.has("--Format")
            ? Columns.byNames(options.value("--Format").orElseThrow(), FIELDS, call)
            : Columns.byLetters(
                options.value("--format").orElseGet(() -> usualFormat(options, singles)),
                FIELDS,
                call);
    if (options.has("--long") && !options.has("--noheader")) {
      call.out().println(Text.ctime(call.now().toInstant(), call.now().getZone()));
    }
    List<Row> rows =
        options.has("--Node")
            ? singles.stream()
                .sorted(Comparator.comparing(row -> row.first().node().name()))
                .toList()
            : joined(singles, columns.fields(), options.has("--exact"));
    columns.print(rows, !options.has("--noheader"), call.out());
    return 0;
  }

  /** A row for each node in each of its partitions. */
  private static List<Row> singles(Options options, Invocation call, Cluster cluster)
      throws Complaint {
    Set<String> names = Set.copyOf(JobFilter.hosts(options.value("--nodes").orElse(""), call));
    Set<SlurmNode.State> states = states(options, call);
    List<NodeStatus> all = cluster.nodes();
    return SlurmPartition.of(cluster.site()).stream()
        .filter(partition -> options.allows("--partition", partition.queue().name()))
        .flatMap(
            partition ->
                SlurmNode.in(partition.queue(), all).stream()
                    .filter(
                        node ->
                            states.contains(node.state())
                                && (names.isEmpty() || names.contains(node.node().name())))
                    .map(node -> new Row(partition, List.of(node))))
        .toList();
  }

  private static Set<SlurmNode.State> states(Options options, Invocation call) throws Complaint {
    List<String> usual = options.has("--list-reasons") ? List.of("down", "drain") : List.of("all");
    Set<SlurmNode.State> states = EnumSet.noneOf(SlurmNode.State.class);
    for (String name : options.has("--states") ? options.items("--states") : usual) {
      String wanted = name.toLowerCase(Locale.ROOT);
      List<SlurmNode.State> matching =
          Stream.of(SlurmNode.State.values())
              .filter(
                  state ->
                      wanted.equals("all")
                          || wanted.equals(state.code())
                          || state.toString().startsWith(wanted))
              .toList();
      if (matching.isEmpty()) {
        throw Usage.error(call, "Invalid node state specified: " + name);
      }
      states.addAll(matching);
    }
    return states;
  }

  private static List<Row> joined(List<Row> singles, List<Field<Row>> shown, boolean exact) {
    List<Field<Row>> parting =
        shown.stream()
            .filter(
                field ->
                    SUMS.indexOf(field.letter()) < 0
                        && (exact || LEASTS.indexOf(field.letter()) < 0))
            .toList();
    Map<List<Object>, List<Row>> alike =
        singles.stream()
            .collect(
                Collectors.groupingBy(
                    row -> parting.stream().map(field -> field.value().apply(row)).toList(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<String> partitions =
        singles.stream().map(row -> row.partition().queue().name()).distinct().toList();
    return alike.values().stream()
        .map(
            rows ->
                new Row(
                    rows.get(0).partition(),
                    List.copyOf(
                        rows.stream()
                            .collect(
                                Collectors.toMap(
                                    row -> row.first().node().name(),
                                    Row::first,
                                    (a, b) -> a,
                                    LinkedHashMap::new))
                            .values())))
        .sorted(
            Comparator.<Row>comparingInt(row -> partitions.indexOf(row.partition().queue().name()))
                .thenComparing(row -> row.first().state()))
        .toList();
  }

  private static String usualFormat(Options options, List<Row> singles) {
    int partition =
        Math.max(
            9,
            singles.stream()
                .mapToInt(row -> row.partition().queue().name().length() + 1)
                .max()
                .orElse(0));
    int node =
        Math.max(
            9,
            singles.stream().mapToInt(row -> row.first().node().name().length()).max().orElse(0));
    boolean isLong = options.has("--long");
    if (options.has("--list-reasons")) {
      return "%20E %N";
    } else if (options.has("--Node")) {
      return "%"
          + node
          + "N %.6D %."
          + partition
          + "P "
          + (isLong ? "%.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%6t");
    }
    return "%"
        + partition
        + "P %.5a %.10l "
        + (options.has("--summarize")
            ? "%.16F"
            : isLong ? "%.10s %.4r %.8h %.10g %.6D %.11T" : "%.6D %.6t")
        + " %N";
  }
}
