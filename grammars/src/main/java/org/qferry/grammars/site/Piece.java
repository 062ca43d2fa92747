package org.qferry.grammars.site;

import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.qferry.model.Bytes;

/**
 * A piece of a line.
 *
 * @param text without the quotes around it
 * @param start a byte offset into what was parsed
 */
public record Piece(String text, int start, int end) {
  static Piece of(String raw, Token token) {
    return of(raw, token.getStartIndex(), token.getStopIndex() + 1);
  }

  static Piece of(String raw, ParserRuleContext rule) {
    int start = rule.start.getStartIndex();
    return rule.getChildCount() == 0
        ? emptyAt(start)
        : of(raw, start, rule.stop.getStopIndex() + 1);
  }

  static Piece of(String raw, int start, int end) {
    boolean quoted =
        end - start >= 2
            && (raw.charAt(start) == '"' || raw.charAt(start) == '\'')
            && raw.indexOf(raw.charAt(start), start + 1) == end - 1;
    String inner = quoted ? raw.substring(start + 1, end - 1) : raw.substring(start, end);
    return new Piece(Bytes.ofRaw(inner).text(), start, end);
  }

  static Piece emptyAt(int offset) {
    return new Piece("", offset, offset);
  }
}
