package org.qferry.grammars.site;

import java.util.Map;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;

/** A name and its value, which may be empty. */
public record Pair(Piece name, Piece value) {
  private static final Grammar<AssignmentParser> GRAMMAR =
      new Grammar<>(
          AssignmentLexer::new, AssignmentParser::new, Map.of("NAME", "a name", "VALUE", "'='"));

  /** Reads {@code NAME = all the rest of the line}. */
  public static Pair parse(String raw) throws SyntaxException {
    AssignmentParser.LineContext line = GRAMMAR.parse(raw, AssignmentParser::line);
    int end = raw.stripTrailing().length();
    int start = line.VALUE().getSymbol().getStartIndex() + 1;
    while (start < end && Character.isWhitespace(raw.charAt(start))) {
      start++;
    }
    return new Pair(Piece.of(raw, line.NAME().getSymbol()), Piece.of(raw, start, end));
  }
}
