package org.qferry.dialects.lsf.site;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.grammars.site.Cell;
import org.qferry.grammars.site.Pair;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;

/**
 * What stands between {@code Begin X} and {@code End X}: keys, or the rows of a table.
 *
 * @param kind in upper case
 */
record ConfigSection(String kind, Line begin, List<Line> lines) {
  private static final Pattern MARK = Pattern.compile("(?i)(begin|end)(?:\\s+(\\w+))?");
  private static final Pattern KEY_FORM = Pattern.compile("\\s*[^\\s=(]+\\s*=");

  /** A cell that says something, under its column's name. */
  record Entry(Written setting, Cell cell) {
    /** The words of {@code (a b)}, or the cell's one word. */
    List<String> words() {
      return cell.text().startsWith("(")
          ? cell.inner().stream().map(Cell::text).toList()
          : SettingValues.names(cell.text());
    }
  }

  /**
   * @param key the cell that names what the row is about
   */
  record Row(Written key, List<Entry> entries) {
    Optional<Entry> get(String column) {
      return entries.stream()
          .filter(entry -> entry.setting().name().equalsIgnoreCase(column))
          .findFirst();
    }
  }

  static List<ConfigSection> of(SourceFile file, Ledger ledger) {
    List<ConfigSection> sections = new ArrayList<>();
    ConfigSection open = null;
    for (Line line : Line.of(file, Line.Comments.UNLESS_QUOTED, " ")) {
      Matcher mark = MARK.matcher(line.text());
      if (mark.matches() && mark.group(2) != null && mark.group(1).equalsIgnoreCase("begin")) {
        reportIfOpen(open, ledger);
        open = new ConfigSection(SettingValues.upper(mark.group(2)), line, new ArrayList<>());
        sections.add(open);
      } else if (open == null) {
        line.reject(line.span(), "it is not between a Begin and its End", ledger);
      } else if (mark.matches()) {
        if (!open.kind().equalsIgnoreCase(mark.group(2))) {
          line.reject(line.span(), "it does not end " + open.begin().text(), ledger);
        }
        open = null;
      } else {
        open.lines().add(line);
      }
    }
    reportIfOpen(open, ledger);
    return sections;
  }

  private static void reportIfOpen(@Nullable ConfigSection open, Ledger ledger) {
    if (open != null) {
      ledger.report(SiteCode.SITE_SYNTAX.error(open.begin().span(), "this section has no End"));
    }
  }

  /** As the file spells it. */
  String title() {
    return SettingValues.names(begin.text()).get(1);
  }

  boolean isKeyForm() {
    return !lines.isEmpty() && KEY_FORM.matcher(lines.get(0).raw()).lookingAt();
  }

  boolean hasColumn(String column) {
    return !lines.isEmpty()
        && SettingValues.names(SettingValues.upper(lines.get(0).text())).contains(column);
  }

  /**
   * @param nameKey the key whose value is the subject of all the others
   */
  List<Written> keys(String nameKey, Ledger ledger) {
    Map<Line, Pair> pairs = new LinkedHashMap<>();
    lines.forEach(line -> line.parse(Pair::parse, ledger).ifPresent(pair -> pairs.put(line, pair)));
    String subject =
        pairs.values().stream()
            .filter(pair -> pair.name().text().equalsIgnoreCase(nameKey))
            .map(pair -> pair.value().text())
            .findFirst()
            .orElse("");
    List<Written> settings = new ArrayList<>();
    pairs.forEach(
        (line, pair) ->
            settings.add(
                ledger.enter(
                    title(), subject, pair.name().text(), pair.value().text(), line.span())));
    return settings;
  }

  /**
   * @param keyColumn if the table has no such column, its first is the key
   */
  List<Row> rows(String keyColumn, Ledger ledger) {
    if (lines.isEmpty()) {
      return List.of();
    }
    List<String> columns = SettingValues.names(lines.get(0).text());
    int key =
        Math.max(
            0, SettingValues.names(SettingValues.upper(lines.get(0).text())).indexOf(keyColumn));
    List<Row> rows = new ArrayList<>();
    for (Line line : lines.subList(1, lines.size())) {
      line.parse(Cell::parseRow, ledger)
          .flatMap(cells -> row(line, columns, key, cells, ledger))
          .ifPresent(rows::add);
    }
    return rows;
  }

  private Optional<Row> row(
      Line line, List<String> columns, int key, List<Cell> cells, Ledger ledger) {
    if (cells.size() != columns.size()) {
      line.reject(
          line.span(),
          "it has %d cells, and the heading %d".formatted(cells.size(), columns.size()),
          ledger);
      return Optional.empty();
    }
    String subject = cells.get(key).text();
    Written name =
        ledger.enter(title(), subject, columns.get(key), subject, line.span(cells.get(key).word()));
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      if (i != key && !cell.text().matches("-|\\(\\s*\\)")) {
        entries.add(
            new Entry(
                ledger.enter(title(), subject, columns.get(i), cell.text(), line.span(cell.word())),
                cell));
      }
    }
    return Optional.of(new Row(name, entries));
  }

  /** Gives every setting in it the same fate. */
  void ruleOnAll(Verdict verdict, Ledger ledger) {
    List<Line> settings = isKeyForm() || lines.isEmpty() ? lines : lines.subList(1, lines.size());
    for (Line line : settings) {
      ledger.rule(
          ledger.enter(title(), "", line.text().replaceAll("\\s+", " "), "", line.span()).place(),
          verdict);
    }
  }
}
