package org.qferry.dialects.lsf.site;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.lsf.script.LsfValues;
import org.qferry.dialects.site.inventory.Hardware;
import org.qferry.dialects.site.inventory.Inventory;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.Cell;
import org.qferry.model.quantity.Memory;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;

/** Reads what {@code lshosts} prints, plain, with {@code -w} or with {@code -l}. */
final class LshostsOutput {
  private static final Rules<SettingsDraft<Node>> COLUMNS =
      new Rules<SettingsDraft<Node>>("lshosts")
          .on(
              "ncpus",
              (node, s) -> Hardware.reportCpus(node, SettingValues.perNode(s.value()), s.place()))
          .on("maxmem", (node, s) -> node.lower(Node.MEMORY, size(s.value()), s.place()))
          .on("maxtmp", (node, s) -> node.offer(Node.TEMPORARY_DISK, size(s.value()), s.place()))
          .on("type model", LshostsOutput::fact)
          .on(
              "RESOURCES",
              (node, s) -> LsfHosts.resources(node, SettingValues.listed(s.value()), s.place()));

  private final SiteDraft draft;
  private final boolean addsNodes;

  private LshostsOutput(SiteDraft draft, boolean addsNodes) {
    this.draft = draft;
    this.addsNodes = addsNodes;
  }

  static void read(SourceFile file, SiteDraft draft, boolean addsNodes) {
    LshostsOutput reader = new LshostsOutput(draft, addsNodes);
    List<Line> lines = Line.of(file, Line.Comments.WHOLE_LINES);
    List<String> columns = List.of();
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      if (line.raw().startsWith("HOST_NAME:") && i + 2 < lines.size()) {
        reader.readLong(lines.subList(i, lines.size()));
      } else if (line.raw().startsWith("HOST_NAME")) {
        columns = SettingValues.names(line.text());
      } else if (!columns.isEmpty()) {
        reader.readRow(line, columns);
      }
    }
  }

  private void readRow(Line line, List<String> columns) {
    List<Cell> cells = line.parse(Cell::parseRow, draft.ledger()).orElse(List.of());
    if (!cells.isEmpty()) {
      Written name =
          draft
              .ledger()
              .enter("lshosts", cells.get(0).text(), "HOST_NAME", cells.get(0).text(), line.span());
      int server = columns.indexOf("server");
      boolean isClient =
          server >= 0 && server < cells.size() && cells.get(server).text().equals("No");
      Inventory.reported(name, draft, addsNodes && !isClient)
          .ifPresent(node -> apply(node, line, columns, cells));
    }
  }

  private void readLong(List<Line> block) {
    String host = block.get(0).text().substring("HOST_NAME:".length()).strip();
    Written name = draft.ledger().enter("lshosts", host, "HOST_NAME", host, block.get(0).span());
    Optional<SettingsDraft<Node>> node = Inventory.reported(name, draft, addsNodes);
    if (node.isEmpty()) {
      return;
    }
    block
        .get(2)
        .parse(Cell::parseRow, draft.ledger())
        .ifPresent(
            cells ->
                apply(node.get(), block.get(2), SettingValues.names(block.get(1).text()), cells));
    for (int i = 3; i < block.size() && !block.get(i).raw().startsWith("HOST_NAME:"); i++) {
      Line line = block.get(i);
      if (line.raw().startsWith("RESOURCES: (")) {
        line.parse(Cell::parseRow, draft.ledger())
            .ifPresent(cells -> apply(node.get(), line, List.of("", "RESOURCES"), cells));
      }
    }
  }

  private void apply(SettingsDraft<Node> node, Line line, List<String> columns, List<Cell> cells) {
    for (int i = 0; i < Math.min(columns.size(), cells.size()); i++) {
      Cell cell = cells.get(i);
      if (COLUMNS.knows(columns.get(i)) && !cell.text().matches("-|\\(\\)|UNKNOWN.*")) {
        COLUMNS.apply(
            node,
            draft
                .ledger()
                .enter("lshosts", node.name(), columns.get(i), cell.text(), line.span(cell.word())),
            draft.ledger());
      }
    }
  }

  /** Without -w, lshosts cuts these short, so lsf.cluster's stand. */
  private static void fact(SettingsDraft<Node> node, Written setting) {
    if (node.get(Node.FACTS).orElse(Map.of()).containsKey(setting.name())) {
      node.ledger().follows(setting.place(), node.origin(Node.FACTS).orElseThrow());
    } else {
      node.put(Node.FACTS, setting.name(), setting.value(), setting.place());
    }
  }

  /** {@code 15.9G} may have been rounded up, and a node must have all that is declared. */
  private static Memory size(String text) throws SyntaxException {
    Memory size = LsfValues.size(text, Memory.ofMegabytes(1));
    if (!text.contains(".")) {
      return size;
    }
    Memory margin =
        LsfValues.size("0.05" + text.replaceFirst("^[0-9.]+", ""), Memory.ofMegabytes(1));
    return size.exceeds(margin) ? size.minus(margin) : size;
  }
}
