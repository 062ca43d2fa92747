package org.qferry.dialects.site.reading;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.Pair;
import org.qferry.grammars.site.Piece;
import org.qferry.model.Bytes;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** A line of a configuration file, without its comment, and joined to those that continue it. */
public final class Line {
  /** Where a comment starts. */
  public enum Comments {
    /** At any {@code #} that has no backslash before it. */
    UNLESS_ESCAPED,
    /** The same, except that {@code #INCLUDE} is a keyword. */
    UNLESS_INCLUDE,
    /** At a {@code #} outside double quotes. */
    UNLESS_QUOTED,
    /** Only at the start of a line; the grammar knows of any others. */
    WHOLE_LINES
  }

  /** One of the grammars' entry points. */
  public interface Syntax<T> {
    T parse(String raw) throws SyntaxException;
  }

  private final SourceFile file;
  private final String raw;

  /** Where each physical line starts in the file, by where it starts in this one. */
  private final NavigableMap<Integer, Integer> starts;

  private Line(SourceFile file, String raw, NavigableMap<Integer, Integer> starts) {
    this.file = file;
    this.raw = raw;
    this.starts = starts;
  }

  /**
   * The lines that hold something. A final backslash joins the next line on with nothing between.
   */
  public static List<Line> of(SourceFile file, Comments comments) {
    return of(file, comments, "");
  }

  /**
   * @param joint what takes the place of a final backslash
   */
  public static List<Line> of(SourceFile file, Comments comments, String joint) {
    List<Line> lines = new ArrayList<>();
    String all = file.raw();
    StringBuilder joined = new StringBuilder();
    NavigableMap<Integer, Integer> starts = new TreeMap<>();
    int start = file.contentStart();
    while (start < all.length()) {
      int newline = all.indexOf('\n', start);
      int end = newline < 0 ? all.length() : newline;
      String text = withoutComment(all.substring(start, end), comments).stripTrailing();
      boolean continues = text.endsWith("\\") && end + 1 < all.length();
      starts.put(joined.length(), start);
      joined.append(text.endsWith("\\") ? text.substring(0, text.length() - 1) + joint : text);
      if (!continues) {
        if (!joined.toString().isBlank()) {
          lines.add(new Line(file, joined.toString(), starts));
        }
        joined.setLength(0);
        starts = new TreeMap<>();
      }
      start = end + 1;
    }
    return lines;
  }

  private static String withoutComment(String text, Comments comments) {
    if (comments == Comments.WHOLE_LINES) {
      return text.stripLeading().startsWith("#") ? "" : text;
    }
    boolean quoted = false;
    int first = comments == Comments.UNLESS_INCLUDE && text.matches("(?s)#INCLUDE\\h.*") ? 1 : 0;
    for (int i = first; i < text.length(); i++) {
      quoted ^= comments == Comments.UNLESS_QUOTED && text.charAt(i) == '"';
      if (text.charAt(i) == '#' && !quoted && (i == 0 || text.charAt(i - 1) != '\\')) {
        return text.substring(0, i);
      }
    }
    return text;
  }

  /** One char for each byte. */
  public String raw() {
    return raw;
  }

  public String text() {
    return Bytes.ofRaw(raw).text().strip();
  }

  public boolean isIndented() {
    return Character.isWhitespace(raw.charAt(0));
  }

  /** The part between two offsets, as a line of its own. */
  public Line part(int from, int to) {
    NavigableMap<Integer, Integer> shifted = new TreeMap<>(Map.of(0, inFile(from)));
    starts.subMap(from, false, to, true).forEach((here, there) -> shifted.put(here - from, there));
    return new Line(file, raw.substring(from, to), shifted);
  }

  public Span span() {
    return span(raw.length() - raw.stripLeading().length(), raw.length());
  }

  public Span span(Piece word) {
    return span(word.start(), word.end());
  }

  public Span span(Pair pair) {
    return span(pair.name().start(), pair.value().end());
  }

  public Span span(int from, int to) {
    return file.span(inFile(from), inFile(to));
  }

  /** Parses it; a line that cannot be parsed is reported, and entered as dropped. */
  public <T> Optional<T> parse(Syntax<T> syntax, Ledger ledger) {
    try {
      return Optional.of(syntax.parse(raw));
    } catch (SyntaxException mistake) {
      reject(span(mistake.start(), mistake.end()), mistake.getMessage(), ledger);
      return Optional.empty();
    }
  }

  public void reject(Span at, String why, Ledger ledger) {
    ledger.enter("", "", text(), "", at);
    ledger.reject(SiteCode.SITE_SYNTAX.error(at, "cannot read this line: " + why));
  }

  private int inFile(int offset) {
    Map.Entry<Integer, Integer> piece = requireNonNull(starts.floorEntry(offset));
    return Math.min(piece.getValue() + offset - piece.getKey(), file.raw().length());
  }
}
