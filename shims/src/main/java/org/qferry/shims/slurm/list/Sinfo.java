package org.qferry.shims.slurm.list;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.cluster.NodeStatus;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.slurm.view.FormatStrings;
import org.qferry.shims.slurm.view.JobFilter;
import org.qferry.shims.slurm.view.SlurmErrors;
import org.qferry.shims.slurm.view.SlurmNode;
import org.qferry.shims.slurm.view.SlurmPartition;
import org.qferry.shims.text.Grouping;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.OutputTable;

/** {@code sinfo}. Nodes share a row if they agree in all that the row shows of each. */
public record Sinfo(ShimCall call) {

  /** Fields that sum a row's nodes up, and so do not separate them. */
  private static final String SUMS = "ADCFN";

  /** Fields that show the least of a row's nodes and a plus sign, unless --exact separates them. */
  private static final String LEASTS = "cmdwXYZz";

  public int run() throws Complaint {
    List<NodeRow> singles = singles();
    OutputTable<NodeRow> table = FormatStrings.table(call, usualFormat(singles), NodeRow.FIELDS);
    List<NodeRow> rows =
        call.has("--Node")
            ? singles.stream().sorted(Comparator.comparing(row -> row.first().name())).toList()
            : joined(singles, table);
    FormatStrings.print(call, table, rows);
    return 0;
  }

  /** A row for each node in each of its partitions. */
  private List<NodeRow> singles() throws Complaint {
    Set<String> names = Set.copyOf(JobFilter.hosts(call.value("--nodes").orElse(""), call));
    Set<SlurmNode.State> states = states();
    List<NodeStatus> all = call.cluster().nodes();
    List<NodeRow> rows = new ArrayList<>();
    for (SlurmPartition partition : SlurmPartition.of(call.site())) {
      if (call.allows("--partition", partition.name())) {
        SlurmNode.in(partition.queue(), all).stream()
            .filter(
                node ->
                    states.contains(node.state())
                        && (names.isEmpty() || names.contains(node.name())))
            .forEach(node -> rows.add(new NodeRow(partition, List.of(node))));
      }
    }
    return rows;
  }

  private Set<SlurmNode.State> states() throws Complaint {
    List<String> usual = call.has("--list-reasons") ? List.of("down", "drain") : List.of("all");
    Set<SlurmNode.State> states = EnumSet.noneOf(SlurmNode.State.class);
    for (String name : call.has("--states") ? call.items("--states") : usual) {
      String wanted = name.toLowerCase(Locale.ROOT);
      List<SlurmNode.State> matching =
          Stream.of(SlurmNode.State.values())
              .filter(
                  state ->
                      wanted.matches("all|" + state.code()) || state.toString().startsWith(wanted))
              .toList();
      if (matching.isEmpty()) {
        throw SlurmErrors.error(call, "Invalid node state specified: " + name);
      }
      states.addAll(matching);
    }
    return states;
  }

  private List<NodeRow> joined(List<NodeRow> singles, OutputTable<NodeRow> table) {
    String summed = SUMS + (call.has("--exact") ? "" : LEASTS);
    List<OutputField<NodeRow>> mustAgree =
        table.columns().stream()
            .map(OutputTable.Column::field)
            .filter(field -> !summed.contains(field.names().get(0)))
            .toList();
    List<NodeRow> rows = new ArrayList<>();
    for (List<NodeRow> alike :
        Grouping.inOrder(singles, row -> mustAgree.stream().map(field -> field.value(row)).toList())
            .values()) {
      Set<String> seen = new HashSet<>();
      List<SlurmNode> nodes =
          alike.stream().map(NodeRow::first).filter(node -> seen.add(node.name())).toList();
      rows.add(new NodeRow(alike.get(0).partition(), nodes));
    }
    List<String> partitions =
        singles.stream().map(row -> row.partition().name()).distinct().toList();
    rows.sort(
        Comparator.<NodeRow>comparingInt(row -> partitions.indexOf(row.partition().name()))
            .thenComparing(row -> row.first().state()));
    return rows;
  }

  private String usualFormat(List<NodeRow> singles) {
    int partition =
        singles.stream().mapToInt(row -> row.partition().name().length() + 1).reduce(9, Math::max);
    int node = singles.stream().mapToInt(row -> row.first().name().length()).reduce(9, Math::max);
    boolean isLong = call.has("--long");
    if (call.has("--list-reasons")) {
      return "%20E %N";
    } else if (call.has("--Node")) {
      String state = isLong ? "%.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%6t";
      return "%" + node + "N %.6D %." + partition + "P " + state;
    }
    String nodes = isLong ? "%.10s %.4r %.8h %.10g %.6D %.11T" : "%.6D %.6t";
    return "%" + partition + "P %.5a %.10l " + (call.has("--summarize") ? "%.16F" : nodes) + " %N";
  }
}
