package org.qferry.dialects.site.inventory;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.Rules;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.grammars.site.Cell;
import org.qferry.grammars.site.Pair;
import org.qferry.grammars.site.SlurmLine;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;

/** The output of {@code slurmd -C} and {@code rocks list host}, which any site may have. */
public final class Inventory {
  private static final Pattern HOST_PREFIX = Pattern.compile("\\S+:\\s+");
  private static final Set<String> ROCKS_NON_COMPUTE =
      Set.of("frontend", "login", "nas", "switch", "power", "ipmi", "vm container");

  private Inventory() {}

  /**
   * Fills in what the site's own files leave open. A report adds no node to a site that lists its
   * own, because it may cover hosts that run no jobs.
   */
  public static void read(SiteFiles files, SiteDraft draft) {
    boolean addsNodes = draft.nodes().isEmpty();
    for (SourceFile file : files.take(FileKind.SLURMD_REPORT)) {
      Line.of(file, Line.Comments.UNLESS_ESCAPED).forEach(line -> slurmd(line, draft, addsNodes));
    }
    for (SourceFile file : files.take(FileKind.ROCKS_HOSTS)) {
      rocks(Line.of(file, Line.Comments.WHOLE_LINES), draft, addsNodes);
    }
  }

  /** The node that a row of a report is about, with the row's name entered in the ledger. */
  public static Optional<SettingsDraft<Node>> reported(
      Written name, SiteDraft draft, boolean addsNodes) {
    if (addsNodes || draft.findNode(name.value()).isPresent()) {
      return Optional.of(draft.sameNode(name.value(), name.place()));
    }
    draft.ledger().rule(name.place(), Verdict.notApplicable("not one of the site's compute nodes"));
    return Optional.empty();
  }

  private static void slurmd(Line whole, SiteDraft draft, boolean addsNodes) {
    Ledger ledger = draft.ledger();
    // pdsh and clush put the host's name before each line.
    Matcher prefix = HOST_PREFIX.matcher(whole.raw());
    Line line = prefix.lookingAt() ? whole.part(prefix.end(), whole.raw().length()) : whole;
    if (!line.raw().contains("NodeName=")) {
      Written rest = ledger.enter("slurmd -C", "", line.text(), "", line.span());
      ledger.rule(rest.place(), Verdict.ONLY_STATE);
    } else if (line.parse(SlurmLine::parse, ledger).orElse(null) instanceof SlurmLine.Pairs row) {
      String host =
          row.pairs().stream()
              .filter(pair -> pair.name().text().equals("NodeName"))
              .map(pair -> pair.value().text())
              .findFirst()
              .orElse("");
      Written name = ledger.enter("slurmd -C", host, "NodeName", host, line.span(0, 1));
      Optional<SettingsDraft<Node>> node = reported(name, draft, addsNodes);
      Hardware hardware = new Hardware(ledger);
      for (Pair pair : row.pairs()) {
        if (!pair.name().text().equals("NodeName")) {
          Written fact =
              ledger.enter(
                  "slurmd -C", host, pair.name().text(), pair.value().text(), line.span(pair));
          if (node.isEmpty()) {
            ledger.follows(fact.place(), name.place());
          } else if (Hardware.RULES.knows(fact.name())) {
            Hardware.RULES.apply(hardware, fact, ledger);
          } else {
            ledger.rule(fact.place(), Verdict.notApplicable("not needed to describe the node"));
          }
        }
      }
      node.ifPresent(hardware::offerTo);
    }
  }

  private static void rocks(List<Line> lines, SiteDraft draft, boolean addsNodes) {
    Ledger ledger = draft.ledger();
    boolean pastHeader = false;
    for (Line line : lines) {
      if (pastHeader) {
        line.parse(Cell::parseRow, ledger).ifPresent(row -> rocksHost(line, row, draft, addsNodes));
      }
      pastHeader |= line.raw().startsWith("HOST");
    }
  }

  private static void rocksHost(Line line, List<Cell> row, SiteDraft draft, boolean addsNodes) {
    Ledger ledger = draft.ledger();
    // A membership may be several words, so the CPUs are the first number or dashes after it.
    int cpus = 2;
    while (cpus < row.size() && !row.get(cpus).text().matches("[0-9]+|-+")) {
      cpus++;
    }
    if (cpus >= row.size()) {
      line.reject(line.span(), "expected a host, its membership and its CPUs", ledger);
      return;
    }
    String host = row.get(0).text().replaceFirst(":$", "");
    String membership = row.subList(1, cpus).stream().map(Cell::text).collect(joining(" "));
    Written name = ledger.enter("rocks", host, "HOST", host, line.span(row.get(0).word()));
    Written count =
        ledger.enter("rocks", host, "CPUS", row.get(cpus).text(), line.span(row.get(cpus).word()));
    String kind = membership.toLowerCase(Locale.ROOT);
    boolean computes =
        !count.value().startsWith("-") && ROCKS_NON_COMPUTE.stream().noneMatch(kind::contains);
    Optional<SettingsDraft<Node>> node = reported(name, draft, addsNodes && computes);
    if (node.isEmpty() || count.value().startsWith("-")) {
      ledger.follows(count.place(), name.place());
      return;
    }
    Rules.attempt(
        (target, setting) ->
            target.offer(Node.CPUS, SettingValues.perNode(setting.value()), setting.place()),
        node.get(),
        count,
        ledger);
    if (addsNodes && cpus + 1 < row.size()) {
      Cell rack = row.get(cpus + 1);
      Written setting = ledger.enter("rocks", host, "RACK", rack.text(), line.span(rack.word()));
      node.get().add(Node.FEATURES, List.of("rack-" + rack.text()), setting.place());
    }
  }
}
