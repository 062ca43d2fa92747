package org.qferry.grammars.site;

import java.util.List;
import java.util.Map;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;

/**
 * One cell of a row.
 *
 * @param inner the cells between its brackets or parentheses
 */
public record Cell(Piece word, List<Cell> inner) {
  private static final Grammar<ColumnsParser> GRAMMAR =
      new Grammar<>(ColumnsLexer::new, ColumnsParser::new, Map.of());

  public static List<Cell> parseRow(String raw) throws SyntaxException {
    return cells(raw, GRAMMAR.parse(raw, ColumnsParser::row).cells());
  }

  public String text() {
    return word.text();
  }

  private static List<Cell> cells(String raw, ColumnsParser.CellsContext cells) {
    return cells.cell().stream()
        .map(
            cell ->
                new Cell(
                    Piece.of(raw, cell),
                    cell.group().stream()
                        .flatMap(group -> cells(raw, group.cells()).stream())
                        .toList()))
        .toList();
  }
}
