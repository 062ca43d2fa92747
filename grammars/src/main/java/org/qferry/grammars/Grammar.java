package org.qferry.grammars;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;

/**
 * Runs a generated lexer and parser, and turns the first mistake into words.
 *
 * <p>The text is one char for each byte, as {@code Bytes.raw()} gives it, so that a token's indexes
 * are byte offsets and no byte is ever changed by being parsed.
 *
 * @param terms what to call a token in a message, by its name in the grammar: {@code INT} might be
 *     "a number". A token with neither a term nor a literal spelling is never mentioned.
 */
public record Grammar<P extends Parser>(
    Function<CharStream, Lexer> lexer, Function<TokenStream, P> parser, Map<String, String> terms) {
  /** Rules within rules. Far above real use, and far below what would overflow a thread's stack. */
  public static final int DEEPEST_NESTING = 400;

  private static final int MOST_ALTERNATIVES_SHOWN = 6;
  private static final int LONGEST_QUOTATION = 40;

  /** The start rule must end in {@code EOF}, or trailing text would be ignored. */
  public <T extends ParserRuleContext> T parse(String raw, Function<P, T> startRule)
      throws SyntaxException {
    Lexer tokens = lexer.apply(CharStreams.fromString(raw));
    P rules = parser.apply(new CommonTokenStream(tokens));
    FirstMistake listener = new FirstMistake(raw, terms);
    tokens.removeErrorListeners();
    tokens.addErrorListener(listener);
    rules.removeErrorListeners();
    rules.addErrorListener(listener);
    rules.addParseListener(new DepthLimit());
    try {
      return startRule.apply(rules);
    } catch (Stop stop) {
      throw stop.mistake;
    }
  }

  /** Gets a checked exception out through ANTLR's frames. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final SyntaxException mistake;

    Stop(String message, int start, int end) {
      super(message, null, false, false);
      mistake = new SyntaxException(message, start, end);
    }
  }

  private static final class FirstMistake extends BaseErrorListener {
    private final String raw;
    private final Map<String, String> terms;

    FirstMistake(String raw, Map<String, String> terms) {
      this.raw = raw;
      this.terms = terms;
    }

    @Override
    public void syntaxError(
        Recognizer<?, ?> from,
        @Nullable Object symbol,
        int line,
        int column,
        String jargon,
        @Nullable RecognitionException cause) {
      if (from instanceof Parser rules && symbol instanceof Token token) {
        int start = token.getStartIndex();
        int end = Math.max(start, token.getStopIndex() + 1);
        IntervalSet expected =
            cause == null ? rules.getExpectedTokens() : cause.getExpectedTokens();
        String found =
            token.getType() == Token.EOF ? "it ends too soon" : "unexpected " + quoted(start, end);
        throw new Stop(found + alternatives(expected, rules), start, end);
      }
      int start = ((Lexer) from)._tokenStartCharIndex;
      int end = Math.min(raw.length(), Math.max(start, ((Lexer) from).getCharIndex()) + 1);
      throw new Stop("unexpected " + quoted(start, end), start, end);
    }

    private String quoted(int start, int end) {
      int stop = Math.min(end, start + LONGEST_QUOTATION);
      // Never cut a UTF-8 character in two.
      while (stop < raw.length() && (raw.charAt(stop) & 0xC0) == 0x80) {
        stop++;
      }
      String text = Bytes.ofRaw(raw.substring(start, stop)).text();
      return text.isBlank() && text.contains("\n")
          ? "end of line"
          : "'" + text + (stop < end ? "...'" : "'");
    }

    private String alternatives(IntervalSet expected, Parser rules) {
      List<String> names =
          expected.toList().stream()
              .filter(type -> type != Token.EOF)
              .map(type -> term(type, rules))
              .flatMap(Optional::stream)
              .distinct()
              .toList();
      if (names.isEmpty() || names.size() > MOST_ALTERNATIVES_SHOWN) {
        return "";
      }
      String allButLast = String.join(", ", names.subList(0, names.size() - 1));
      return "; expected "
          + (allButLast.isEmpty() ? "" : allButLast + " or ")
          + names.get(names.size() - 1);
    }

    private Optional<String> term(int type, Parser rules) {
      return Optional.ofNullable(rules.getVocabulary().getSymbolicName(type))
          .map(terms::get)
          .or(() -> Optional.ofNullable(rules.getVocabulary().getLiteralName(type)));
    }
  }

  private static final class DepthLimit implements ParseTreeListener {
    private int depth;

    @Override
    public void enterEveryRule(ParserRuleContext rule) {
      if (++depth > DEEPEST_NESTING) {
        int at = rule.getStart().getStartIndex();
        throw new Stop("it is nested too deeply", at, at);
      }
    }

    @Override
    public void exitEveryRule(ParserRuleContext rule) {
      depth--;
    }

    @Override
    public void visitTerminal(TerminalNode node) {}

    @Override
    public void visitErrorNode(ErrorNode node) {}
  }
}
