package org.qferry.dialects.torque.site;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.grammars.site.Cell;
import org.qferry.grammars.site.Pair;
import org.qferry.grammars.site.QmgrCommand;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Reads the nodes file, and what pbsnodes and qmgr's list print. */
final class Listings {
  private static final Pattern HEADING =
      Pattern.compile("(?i)(?:(server|queue|node):?\\s+)?(\\S+)");

  private Listings() {}

  /** {@code n[01-04] np=8 gpus=2 ib bigmem} */
  static void readNodesFile(SourceFile file, ServerState server) {
    for (Line line : Line.of(file, Line.Comments.UNLESS_QUOTED, " ")) {
      line.parse(Cell::parseRow, server.ledger()).ifPresent(row -> readNode(line, row, server));
    }
  }

  private static void readNode(Line line, List<Cell> row, ServerState server) {
    Span place = line.span(row.get(0).word());
    // Old releases mark a node as time-shared or as a cluster node.
    String hosts = row.get(0).text().replaceFirst(":(ts|cl)$", "");
    List<String> names;
    try {
      names = hosts.contains("[") ? HostLists.expand(hosts) : List.of(hosts);
    } catch (SyntaxException mistake) {
      line.reject(place, mistake.getMessage(), server.ledger());
      return;
    }
    if (server.nodes().size() + names.size() > SiteDraft.MOST_NODES) {
      line.reject(
          place, "a site can have at most " + SiteDraft.MOST_NODES + " nodes", server.ledger());
      return;
    }
    for (String name : names) {
      if (server.has(QmgrCommand.Target.NODE, name)) {
        server
            .ledger()
            .report(
                SiteCode.DEFINED_TWICE.warning(
                    place, "node " + name + " is already listed; this line's values count"));
      }
      describe(
          server.declare(QmgrCommand.Target.NODE, name, place), line, row.subList(1, row.size()));
    }
  }

  private static void describe(ServerState.Entity node, Line line, List<Cell> cells) {
    List<Cell> properties = cells.stream().filter(cell -> !cell.text().contains("=")).toList();
    for (Cell cell : cells) {
      String[] pair = cell.text().split("=", 2);
      if (pair.length == 2) {
        node.set(pair[0], pair[1].replace("\"", ""), line.span(cell.word()));
      }
    }
    if (!properties.isEmpty()) {
      node.set(
          "properties",
          properties.stream().map(Cell::text).collect(joining(",")),
          line.span(properties.get(0).word()));
    }
  }

  /** A heading in the first column, and its attributes indented below it. */
  static void readAttributes(SourceFile file, ServerState server) {
    Ledger ledger = server.ledger();
    ServerState.Entity entity = null;
    Written last = null;
    for (Line line : Line.of(file, Line.Comments.WHOLE_LINES)) {
      if (!line.isIndented()) {
        entity = heading(line, server).orElse(null);
        last = null;
      } else if (entity != null && last != null && !line.raw().matches("(?s)\\s+[\\w.]+ =.*")) {
        // qmgr folds a long value.
        entity.amend(last, last.value() + line.text(), last);
        last = entity.get(last.name()).orElse(null);
      } else if (entity == null) {
        line.reject(line.span(), "no node, queue or server is named above it", ledger);
      } else {
        Optional<Pair> pair = line.parse(Pair::parse, ledger);
        if (pair.isPresent()) {
          entity.set(pair.get().name().text(), pair.get().value().text(), line.span());
          last = entity.get(pair.get().name().text()).orElse(null);
        }
      }
    }
  }

  private static Optional<ServerState.Entity> heading(Line line, ServerState server) {
    Matcher heading = HEADING.matcher(line.text());
    if (!heading.matches()) {
      line.reject(line.span(), "expected a node's name", server.ledger());
      return Optional.empty();
    }
    QmgrCommand.Target kind =
        heading.group(1) == null
            ? QmgrCommand.Target.NODE
            : QmgrCommand.Target.valueOf(SettingValues.upper(heading.group(1)));
    if (kind == QmgrCommand.Target.SERVER) {
      server.itself().set("server_name", heading.group(2), line.span());
      return Optional.of(server.itself());
    }
    return Optional.of(server.declare(kind, heading.group(2), line.span()));
  }
}
