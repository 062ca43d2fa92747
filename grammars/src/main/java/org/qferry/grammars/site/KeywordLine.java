package org.qferry.grammars.site;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;

/**
 * A line of maui.cfg or of a mom's config.
 *
 * @param index what stands in brackets after the name
 * @param value all that follows the name
 * @param items the same, taken apart
 */
public record KeywordLine(Piece name, Optional<String> index, Piece value, List<Item> items) {
  private static final Grammar<KeywordsParser> GRAMMAR =
      new Grammar<>(KeywordsLexer::new, KeywordsParser::new, Map.of("WORD", "a name"));

  /** {@code NAME[index]=value}, or a word alone. */
  public record Item(Piece name, Optional<String> index, Optional<Piece> value) {}

  public static KeywordLine parse(String raw) throws SyntaxException {
    KeywordsParser.LineContext line = GRAMMAR.parse(raw, KeywordsParser::line);
    List<KeywordsParser.ItemContext> items = line.item();
    Piece value =
        items.isEmpty()
            ? Piece.emptyAt(line.key().stop.getStopIndex() + 1)
            : Piece.of(
                raw,
                items.get(0).start.getStartIndex(),
                items.get(items.size() - 1).stop.getStopIndex() + 1);
    return new KeywordLine(
        Piece.of(raw, line.key().start),
        index(raw, line.key()),
        value,
        items.stream().map(item -> item(raw, item)).toList());
  }

  private static Item item(String raw, KeywordsParser.ItemContext item) {
    if (item instanceof KeywordsParser.AttributeContext attribute) {
      Piece value =
          attribute.value() == null
              ? Piece.emptyAt(item.stop.getStopIndex() + 1)
              : Piece.of(raw, attribute.value());
      return new Item(Piece.of(raw, item.start), index(raw, attribute.key()), Optional.of(value));
    }
    return new Item(Piece.of(raw, item), Optional.empty(), Optional.empty());
  }

  private static Optional<String> index(String raw, KeywordsParser.KeyContext key) {
    return Optional.ofNullable(key.index()).map(index -> Piece.of(raw, index).text().strip());
  }
}
