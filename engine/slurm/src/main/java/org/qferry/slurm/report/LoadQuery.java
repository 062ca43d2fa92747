package org.qferry.slurm.report;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.report.NodeLoad;
import org.qferry.model.site.Site;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.command.SlurmFields;
import org.qferry.slurm.command.Table;

/** What each slurmd last told the controller of its node. */
final class LoadQuery {
  private LoadQuery() {}

  static Map<String, NodeLoad> read(Slurm slurm, Site site) throws IOException {
    Table table = new Table("NodeList CPUs CPUsLoad FreeMem");
    Map<String, String> names = new HashMap<>();
    site.nodes().forEach(node -> names.put(SlurmNames.node(node.name()), node.name()));
    Map<String, NodeLoad> loads = new HashMap<>();
    for (Table.Line line :
        table.read(
            slurm.ask(
                "sinfo", "--all", "--noheader", "--noconvert", "--Node", table.formatOption()))) {
      String average = line.raw("CPUsLoad");
      loads.put(
          names.getOrDefault(line.raw("NodeList"), line.raw("NodeList")),
          new NodeLoad(
              (int) line.number("CPUs"),
              average.matches("\\d+\\.\\d+")
                  ? OptionalDouble.of(Double.parseDouble(average))
                  : OptionalDouble.empty(),
              SlurmFields.size(line.raw("FreeMem"))));
    }
    return loads;
  }
}
