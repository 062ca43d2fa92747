package org.qferry.slurm.report;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.JobId;
import org.qferry.model.report.PriorityTerms;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.Table;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.site.Config;

/** The terms of waiting jobs' priorities, from sprio. */
final class PriorityQuery {
  /**
   * @param letter in sprio's format
   * @param setting the weight's; empty if the term is added as it is
   */
  private record Column(PriorityTerms.Factor factor, char letter, String setting) {}

  private static final List<Column> COLUMNS =
      List.of(
          new Column(PriorityTerms.Factor.SITE, 'S', ""),
          new Column(PriorityTerms.Factor.ASSOCIATION, 'B', "PriorityWeightAssoc"),
          new Column(PriorityTerms.Factor.QOS, 'Q', "PriorityWeightQOS"),
          new Column(PriorityTerms.Factor.QUEUE, 'P', "PriorityWeightPartition"),
          new Column(PriorityTerms.Factor.NICE, 'N', ""),
          new Column(PriorityTerms.Factor.FAIRSHARE, 'F', "PriorityWeightFairShare"),
          new Column(PriorityTerms.Factor.WAIT, 'A', "PriorityWeightAge"),
          new Column(PriorityTerms.Factor.SIZE, 'J', "PriorityWeightJobSize"),
          new Column(PriorityTerms.Factor.RESOURCES, 'T', "PriorityWeightTRES"));

  private static final Pattern LINE =
      Pattern.compile(
          "\\d{1,18}\\|\\d{1,18}(\\|(([^|,=]+=)?-?\\d{1,18},?)*){" + COLUMNS.size() + "}");

  private PriorityQuery() {}

  static PriorityTerms read(Slurm slurm, Config config, List<Row> waiting) throws IOException {
    Map<Long, Row> rows = new HashMap<>();
    waiting.forEach(row -> rows.put(row.ownNumber(), row));
    String format =
        COLUMNS.stream()
            .map(column -> "|%" + column.letter())
            .collect(joining("", "--format=%i|%Y", ""));
    Map<JobId, PriorityTerms.Sum> sums = new TreeMap<>();
    for (String line : slurm.ask("sprio", "--noheader", format).lines().toList()) {
      if (!LINE.matcher(line).matches()) {
        throw Table.unreadable(line);
      }
      String[] cells = line.split("\\|", -1);
      Row row = rows.get(Long.parseLong(cells[0]));
      long priority = Long.parseLong(cells[1]);
      Map<PriorityTerms.Factor, Double> points = points(cells, priority);
      for (JobId id : row == null ? List.<JobId>of() : row.ids()) {
        // A job has a line for each of its partitions.
        sums.merge(
            id,
            new PriorityTerms.Sum(id, priority, points),
            (a, b) -> b.priority() > a.priority() ? b : a);
      }
    }
    Map<PriorityTerms.Factor, String> weights = new EnumMap<>(PriorityTerms.Factor.class);
    for (Column column : COLUMNS) {
      String weight = config.values().getOrDefault(column.setting(), "0");
      if (!weight.matches("0|\\(null\\)")) {
        weights.put(column.factor(), weight);
      } else if (sums.values().stream()
          .anyMatch(sum -> sum.points().getOrDefault(column.factor(), 0.0) != 0)) {
        weights.put(column.factor(), "1");
      }
    }
    return new PriorityTerms(
        weights,
        sums.values().stream().sorted(Comparator.comparing(sum -> -sum.priority())).toList());
  }

  private static Map<PriorityTerms.Factor, Double> points(String[] cells, long priority) {
    Map<PriorityTerms.Factor, Double> points = new EnumMap<>(PriorityTerms.Factor.class);
    for (int at = 0; at < COLUMNS.size(); at++) {
      // Resources come as "cpu=6,mem=2".
      double sum =
          Stream.of(cells[at + 2].split(","))
              .filter(item -> !item.isEmpty())
              .mapToDouble(item -> Double.parseDouble(item.substring(item.indexOf('=') + 1)))
              .sum();
      PriorityTerms.Factor factor = COLUMNS.get(at).factor();
      points.put(factor, factor == PriorityTerms.Factor.NICE ? 0 - sum : sum);
    }
    // For a priority that was set by hand, sprio prints terms that have nothing to do with it. Any
    // other is their sum, but for rounding, and at least 1.
    double sum = Math.max(1, points.values().stream().mapToDouble(Double::doubleValue).sum());
    return Math.abs(sum - (double) priority) > COLUMNS.size() ? Map.of() : points;
  }
}
