package org.qferry.grammars.directive;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;

/** Splits the text of a directive into words, and quotes words so that they split back. */
public final class Words {
  private static final Grammar<PbsDirectiveParser> PBS =
      new Grammar<>(PbsDirectiveLexer::new, PbsDirectiveParser::new, Map.of());
  private static final Grammar<BsubDirectiveParser> BSUB =
      new Grammar<>(BsubDirectiveLexer::new, BsubDirectiveParser::new, Map.of());
  private static final Grammar<SbatchDirectiveParser> SBATCH =
      new Grammar<>(SbatchDirectiveLexer::new, SbatchDirectiveParser::new, Map.of());
  private static final Pattern CONTINUATION = Pattern.compile("\\\\\r?\n");
  private static final Pattern BLANKS = Pattern.compile("[ \t]+");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\\s\"'\\\\#]");

  private Words() {}

  /** As qsub splits a directive, and the value of {@code -F}. */
  public static List<Word> ofPbs(Bytes text) {
    return directive(Dialect.PBS, text.raw(), 0, 0, text.length(), Directive.Place.HEADER).words();
  }

  /** So that an {@code #SBATCH} line gives the text back as one word. */
  public static String quoteForSbatch(String text) {
    return text.isEmpty() || NEEDS_QUOTES.matcher(text).find()
        ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : text;
  }

  /** The words stand from {@code from} to {@code end}, on a line that begins at {@code start}. */
  static Directive directive(
      Dialect dialect, String file, int start, int from, int end, Directive.Place place) {
    String text = file.substring(from, end);
    List<Word> words = new ArrayList<>();
    try {
      TerminalNode comment =
          switch (dialect) {
            case PBS -> {
              for (var word : PBS.parse(text, PbsDirectiveParser::line).word()) {
                if (word.JOIN().size() < word.getChildCount()) {
                  words.add(word(word, from, word.UNCLOSED().isEmpty(), Words::pbsPiece));
                }
              }
              yield null;
            }
            case LSF -> {
              String joined =
                  CONTINUATION.matcher(text).replaceAll(m -> " ".repeat(m.end() - m.start()));
              var line = BSUB.parse(joined, BsubDirectiveParser::line);
              line.word()
                  .forEach(w -> words.add(word(w, from, w.UNCLOSED() == null, Words::bsubPiece)));
              yield line.COMMENT();
            }
            case SLURM -> {
              var line = SBATCH.parse(text, SbatchDirectiveParser::line);
              line.word()
                  .forEach(
                      w -> words.add(word(w, from, w.UNCLOSED().isEmpty(), Words::sbatchPiece)));
              yield line.COMMENT();
            }
          };
      return new Directive(
          start,
          end,
          List.copyOf(words),
          comment == null
              ? OptionalInt.empty()
              : OptionalInt.of(from + comment.getSymbol().getStartIndex()),
          place);
    } catch (SyntaxException impossible) {
      throw new IllegalStateException("the directive grammars take any text", impossible);
    }
  }

  private static Word word(
      ParserRuleContext word, int offset, boolean closed, Function<Token, String> unquote) {
    StringBuilder text = new StringBuilder();
    word.children.forEach(piece -> text.append(unquote.apply(((TerminalNode) piece).getSymbol())));
    return new Word(
        Bytes.ofRaw(text.toString()),
        offset + word.start.getStartIndex(),
        offset + word.stop.getStopIndex() + 1,
        closed);
  }

  private static String pbsPiece(Token piece) {
    String text = piece.getText();
    return switch (piece.getType()) {
      case PbsDirectiveLexer.JOIN -> "";
      case PbsDirectiveLexer.QUOTED -> CONTINUATION.matcher(inside(text)).replaceAll("");
      case PbsDirectiveLexer.ESCAPED, PbsDirectiveLexer.UNCLOSED -> text.substring(1);
      default -> text;
    };
  }

  private static String bsubPiece(Token piece) {
    String text = piece.getText();
    return piece.getType() == BsubDirectiveLexer.QUOTED
        ? BLANKS.matcher(inside(text)).replaceAll(" ")
        : text;
  }

  private static String sbatchPiece(Token piece) {
    String text = piece.getText();
    return switch (piece.getType()) {
      case SbatchDirectiveLexer.QUOTED -> ESCAPE.matcher(inside(text)).replaceAll("$1");
      case SbatchDirectiveLexer.ESCAPED, SbatchDirectiveLexer.UNCLOSED -> text.substring(1);
      default -> text;
    };
  }

  private static String inside(String quoted) {
    return quoted.substring(1, quoted.length() - 1);
  }
}
