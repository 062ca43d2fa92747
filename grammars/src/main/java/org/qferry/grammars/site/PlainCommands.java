package org.qferry.grammars.site;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.tree.ParseTree;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;

/** Reads and writes shell commands whose words are all constant. */
public final class PlainCommands {
  private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[A-Za-z0-9_.,:=/@%+-]+");
  private static final Grammar<PlainCommandParser> GRAMMAR =
      new Grammar<>(PlainCommandLexer::new, PlainCommandParser::new, Map.of());

  private PlainCommands() {}

  public static List<Piece> parse(String raw) throws SyntaxException {
    return GRAMMAR.parse(raw, PlainCommandParser::line).word().stream()
        .map(
            word ->
                new Piece(
                    Bytes.ofRaw(word.children.stream().map(PlainCommands::piece).collect(joining()))
                        .text(),
                    word.start.getStartIndex(),
                    word.stop.getStopIndex() + 1))
        .toList();
  }

  /** One word that a shell reads as exactly this text. */
  public static String quote(String text) {
    return NEEDS_NO_QUOTES.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static String piece(ParseTree token) {
    String raw = token.getText();
    return switch (raw.charAt(0)) {
      case '\'', '"' -> raw.substring(1, raw.length() - 1);
      case '\\' -> raw.substring(1);
      default -> raw;
    };
  }
}
