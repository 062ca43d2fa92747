package org.qferry.scripts.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.scripts.shell.ShellSyntax.Piece;
import org.qferry.scripts.shell.ShellSyntax.Quote;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/** The cursor of {@link ShellScanner}, which knows quotes and expansions. */
final class WordScanner {
  static final int END = -1;

  /**
   * Beyond this, expansions within expansions are taken for text rather than overflow the stack.
   */
  private static final int DEEPEST_NESTING = 100;

  private static final boolean[] ENDS_WORD = anyOf(" \t\r\n;&|()<>");
  private static final boolean[] ENDS_PLAIN_TEXT = anyOf(" \t\r\n;&|()<>'\"\\$`");
  private static final boolean[] ENDS_QUOTED_TEXT = anyOf("\"\\$`\n");

  /** A subscript and modifiers belong to the variable before them. */
  private static final Pattern CSH_SUFFIX = Pattern.compile("(\\[[$\\w*-]++])?(:g?[htreq])*+");

  private final String raw;
  private final char[] text;
  private final boolean csh;
  private final Matcher cshSuffix;
  private final List<Range> variables = new ArrayList<>();
  private IntConsumer substitution = closer -> {};
  private int at;
  private int limit;
  private int depth;

  WordScanner(String raw, boolean csh) {
    this.raw = raw;
    this.text = raw.toCharArray();
    this.csh = csh;
    this.cshSuffix = CSH_SUFFIX.matcher(raw);
    this.limit = raw.length();
  }

  /** Says who reads the commands inside a substitution, up to the given closer. */
  void onSubstitution(IntConsumer reader) {
    substitution = reader;
  }

  List<Range> variables() {
    return variables;
  }

  boolean isCsh() {
    return csh;
  }

  int position() {
    return at;
  }

  int peek() {
    return at < limit ? text[at] : END;
  }

  boolean isAt(String text) {
    return raw.startsWith(text, at);
  }

  void skip(int count) {
    at = Math.min(limit, at + count);
  }

  /** Up to the line end, whose offset is returned. */
  int skipLine() {
    skipTo('\n');
    return at;
  }

  Token word(int closer) {
    int start = at;
    List<Piece> pieces = new ArrayList<>();
    boolean patterned = false;
    if (isAt("~/")) {
      skip(1);
      pieces.add(new Piece(new Range(start, at), Optional.empty(), Quote.NONE));
    }
    for (int c = peek(); c != END && c != closer && !ENDS_WORD[c]; c = peek()) {
      if (c == '\'') {
        singleQuoted(pieces);
      } else if (c == '"') {
        doubleQuoted(pieces);
      } else if (c == '\\') {
        escaped(pieces, Quote.NONE);
      } else if (!expansion(pieces, false)) {
        int from = at;
        do {
          patterned |= text[at] == '*' || text[at] == '?' || text[at] == '{';
        } while (++at < limit && !ENDS_PLAIN_TEXT[text[at]]);
        literal(pieces, from, raw.substring(from, at), Quote.NONE);
      }
    }
    return new Token(new Range(start, at), pieces, patterned);
  }

  List<Token> wordsIn(Range range) {
    List<Token> words = new ArrayList<>();
    at = range.start();
    limit = range.end();
    while (peek() != END) {
      if (ENDS_WORD[peek()]) {
        skip(1);
      } else {
        words.add(word(END));
      }
    }
    return words;
  }

  /** The outermost expansions of a here-document. The cursor stays where it is. */
  List<Range> expansionsIn(Range body) {
    int resume = at;
    int outerLimit = limit;
    at = body.start();
    limit = body.end();
    List<Piece> pieces = new ArrayList<>();
    while (peek() != END) {
      if (!expansion(pieces, true)) {
        skip(peek() == '\\' ? 2 : 1);
      }
    }
    at = resume;
    limit = outerLimit;
    return pieces.stream().map(Piece::range).toList();
  }

  /** {@code ((...))}, where a name needs no {@code $}. */
  void arithmetic() {
    int open = 0;
    do {
      int c = peek();
      if (isNameStart(c)) {
        name();
      } else if (!expansion(new ArrayList<>(), true)) {
        open += c == '(' ? 1 : c == ')' ? -1 : 0;
        skip(1);
      }
    } while (open > 0 && peek() != END);
  }

  private void singleQuoted(List<Piece> pieces) {
    skip(1);
    int from = at;
    skipTo('\'');
    literal(pieces, from, raw.substring(from, at), Quote.SINGLE);
    skip(1);
  }

  private void doubleQuoted(List<Piece> pieces) {
    skip(1);
    literal(pieces, at, "", Quote.DOUBLE);
    // In csh a backslash protects nothing here, and a quote cannot run past its line.
    while (peek() != END
        && peek() != '"'
        && !(csh && peek() == '\n' && raw.charAt(at - 1) != '\\')) {
      if (!csh && peek() == '\\' && at + 1 < limit && "$`\"\\\n".indexOf(raw.charAt(at + 1)) >= 0) {
        escaped(pieces, Quote.DOUBLE);
      } else if (!expansion(pieces, true)) {
        int from = at;
        do {
          at++;
        } while (at < limit && !ENDS_QUOTED_TEXT[text[at]]);
        literal(pieces, from, raw.substring(from, at), Quote.DOUBLE);
      }
    }
    skip(peek() == '"' ? 1 : 0);
  }

  private void escaped(List<Piece> pieces, Quote quote) {
    int from = at;
    skip(2);
    literal(pieces, from, raw.substring(from + 1, at).replace("\n", ""), quote);
  }

  /** Whether one starts here. If so, it is consumed. */
  private boolean expansion(List<Piece> pieces, boolean quoted) {
    int from = at;
    int next = at + 1 < limit ? raw.charAt(at + 1) : END;
    boolean dollar =
        peek() == '$'
            && (isNameStart(next)
                || "{(0123456789@*#?$!-".indexOf(next) >= 0
                || (next == '\'' && !quoted && !csh));
    if ((!dollar && peek() != '`') || depth >= DEEPEST_NESTING) {
      return false;
    }
    depth++;
    skip(1);
    if (!dollar) {
      substitution.accept('`');
    } else if (isAt("((")) {
      arithmetic();
    } else if (next == '(') {
      skip(1);
      substitution.accept(')');
    } else if (next == '{') {
      braced(quoted);
    } else if (next == '\'') {
      ansiQuoted();
    } else {
      skip(isNameStart(next) ? 0 : 1);
      if (isNameStart(peek()) && (isNameStart(next) || (csh && (next == '?' || next == '#')))) {
        name();
      }
    }
    depth--;
    if (csh && dollar && next != '{' && cshSuffix.region(at, limit).lookingAt()) {
      at = cshSuffix.end();
    }
    pieces.add(
        new Piece(new Range(from, at), Optional.empty(), quoted ? Quote.DOUBLE : Quote.NONE));
    return true;
  }

  private void braced(boolean quoted) {
    skip(1);
    skip("#!?".indexOf(peek()) >= 0 ? 1 : 0);
    if (isNameStart(peek())) {
      name();
    }
    List<Piece> inner = new ArrayList<>();
    while (peek() != END && peek() != '}') {
      if (peek() == '"') {
        doubleQuoted(inner);
      } else if (peek() == '\'' && !quoted) {
        singleQuoted(inner);
      } else if (!expansion(inner, quoted)) {
        skip(peek() == '\\' ? 2 : 1);
      }
    }
    skip(1);
  }

  private void ansiQuoted() {
    skip(1);
    while (peek() != END && peek() != '\'') {
      skip(peek() == '\\' ? 2 : 1);
    }
    skip(1);
  }

  private void name() {
    int from = at;
    while (isNameStart(peek()) || (peek() >= '0' && peek() <= '9')) {
      skip(1);
    }
    variables.add(new Range(from, at));
  }

  private void skipTo(char wanted) {
    int found = raw.indexOf(wanted, at);
    at = found < 0 ? limit : Math.min(limit, found);
  }

  private void literal(List<Piece> pieces, int from, String value, Quote quote) {
    pieces.add(new Piece(new Range(from, at), Optional.of(value), quote));
  }

  /** A set of bytes, as a table: this is the innermost loop of a translation. */
  private static boolean[] anyOf(String bytes) {
    boolean[] table = new boolean[256];
    bytes.chars().forEach(c -> table[c] = true);
    return table;
  }

  private static boolean isNameStart(int c) {
    return c == '_' || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
  }
}
