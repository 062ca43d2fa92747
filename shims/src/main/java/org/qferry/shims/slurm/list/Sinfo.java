package org.qferry.shims.slurm.list;

import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Shim;
import org.qferry.shims.slurm.view.Columns;
import org.qferry.shims.slurm.view.Columns.Field;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmCommand;
import org.qferry.shims.slurm.view.SlurmNode;
import org.qferry.shims.slurm.view.SlurmPartition;
import org.qferry.shims.slurm.view.Usage;
import org.qferry.shims.text.Options;
import org.qferry.shims.text.Text;

/** {@code sinfo}. Nodes share a row if they agree in all that the row shows of each. */
public final class Sinfo {
  public static final Shim COMMAND =
      new SlurmCommand(
          "--all|-a --exact|-e --format|-o= --Format|-O= --list-reasons|-R --local --long|-l --Node|-N --nodes|-n= --noheader|-h --partition|-p= --states|-t= --summarize|-s",
          "--clusters|-M= --dead|-d --iterate|-i= --json --reservation|-T --responding|-r --sort|-S= --yaml",
          "",
          Sinfo::run);

  /** Fields that sum a row's nodes up, and so do not part them. */
  private static final String SUMS = "ADCFN";

  /** Fields that show the least of a row's nodes and a plus sign, unless --exact parts them. */
  private static final String LEASTS = "cmdwXYZz";

  private Sinfo() {}

  private static int run(Options options, Invocation call, Cluster cluster) throws Complaint {
    List<NodeRow> singles = singles(options, call, cluster);
    Columns<NodeRow> columns =
        options.has("--Format")
            ? Columns.byNames(options.value("--Format").orElseThrow(), NodeRow.FIELDS, call)
            : Columns.byLetters(
                options.value("--format").orElseGet(() -> usualFormat(options, singles)),
                NodeRow.FIELDS,
                call);
    if (options.has("--long") && !options.has("--noheader")) {
      call.out().println(Text.ctime(call.now()));
    }
    List<NodeRow> rows =
        options.has("--Node")
            ? singles.stream()
                .sorted(Comparator.comparing(row -> row.first().node().name()))
                .toList()
            : joined(singles, columns.fields(), options.has("--exact"));
    columns.print(rows, !options.has("--noheader"), call.out());
    return 0;
  }

  /** A row for each node in each of its partitions. */
  private static List<NodeRow> singles(Options options, Invocation call, Cluster cluster)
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
                    .map(node -> new NodeRow(partition, List.of(node))))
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

  private static List<NodeRow> joined(
      List<NodeRow> singles, List<Field<NodeRow>> shown, boolean exact) {
    List<Field<NodeRow>> parting =
        shown.stream()
            .filter(
                field ->
                    SUMS.indexOf(field.letter()) < 0
                        && (exact || LEASTS.indexOf(field.letter()) < 0))
            .toList();
    Map<List<Object>, List<NodeRow>> alike =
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
                new NodeRow(
                    rows.get(0).partition(),
                    List.copyOf(
                        rows.stream()
                            .collect(
                                Collectors.toMap(
                                    row -> row.first().node().name(),
                                    NodeRow::first,
                                    (a, b) -> a,
                                    LinkedHashMap::new))
                            .values())))
        .sorted(
            Comparator.<NodeRow>comparingInt(
                    row -> partitions.indexOf(row.partition().queue().name()))
                .thenComparing(row -> row.first().state()))
        .toList();
  }

  private static String usualFormat(Options options, List<NodeRow> singles) {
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
