package org.qferry.grammars.hostlist;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;

/** Reads and writes lists such as {@code n[01-04,07],login}. */
public final class HostLists {
  /** Several times the nodes of the largest cluster. */
  public static final int MOST_HOSTS = 1_000_000;

  /** Of all names together. */
  private static final long MOST_CHARACTERS = 32_000_000;

  private static final int MOST_DIGITS = 18;
  private static final Pattern NUMBERED =
      Pattern.compile("(.*[^0-9]|)([0-9]{1," + MOST_DIGITS + "})");
  private static final Grammar<HostListParser> GRAMMAR =
      new Grammar<>(
          HostListLexer::new,
          HostListParser::new,
          Map.of("DIGITS", "a number", "SEPARATOR", "','", "TEXT", "a name"));

  private HostLists() {}

  /** The names in the order written, repeats included. Offsets in a mistake count UTF-8 bytes. */
  public static List<String> expand(String text) throws SyntaxException {
    List<HostListParser.PatternContext> patterns =
        GRAMMAR.parse(Bytes.of(text).raw(), HostListParser::list).pattern();
    double hosts = 0;
    double characters = 0;
    for (HostListParser.PatternContext pattern : patterns) {
      double size = size(pattern);
      hosts += size;
      characters += size * pattern.piece().stream().mapToInt(HostLists::longest).sum();
      if (hosts > MOST_HOSTS || characters > MOST_CHARACTERS) {
        throw new SyntaxException(
            "the list is too long: at most " + MOST_HOSTS + " hosts can be named",
            pattern.start.getStartIndex(),
            pattern.stop.getStopIndex() + 1);
      }
    }
    return patterns.stream().flatMap(HostLists::names).map(raw -> Bytes.ofRaw(raw).text()).toList();
  }

  /** Joins neighbours that differ only in a final number. The order is kept. */
  public static String compress(List<String> names) {
    StringJoiner list = new StringJoiner(",");
    int next = 0;
    while (next < names.size()) {
      Matcher first = NUMBERED.matcher(names.get(next++));
      if (!first.matches()) {
        list.add(names.get(next - 1));
        continue;
      }
      List<String> numbers = new ArrayList<>(List.of(first.group(2)));
      for (; next < names.size(); next++) {
        Matcher other = NUMBERED.matcher(names.get(next));
        if (!other.matches() || !other.group(1).equals(first.group(1))) {
          break;
        }
        numbers.add(other.group(2));
      }
      list.add(
          first.group(1) + (numbers.size() == 1 ? numbers.get(0) : "[" + ranges(numbers) + "]"));
    }
    return list.toString();
  }

  private static String ranges(List<String> numbers) {
    StringJoiner ranges = new StringJoiner(",");
    int from = 0;
    for (int to = 1; to <= numbers.size(); to++) {
      String first = numbers.get(from);
      if (to == numbers.size()
          || !numbers.get(to).equals(padded(Long.parseLong(first) + to - from, first.length()))) {
        ranges.add(to - from == 1 ? first : first + "-" + numbers.get(to - 1));
        from = to;
      }
    }
    return ranges.toString();
  }

  private static double size(HostListParser.PatternContext pattern) throws SyntaxException {
    double size = 1;
    for (HostListParser.PieceContext piece : pattern.piece()) {
      if (piece instanceof HostListParser.BracketContext bracket) {
        double choices = 0;
        for (HostListParser.RangeContext range : bracket.range()) {
          choices += size(range);
        }
        size *= choices;
      }
    }
    return size;
  }

  private static long size(HostListParser.RangeContext range) throws SyntaxException {
    int start = range.start.getStartIndex();
    int end = range.stop.getStopIndex() + 1;
    if (Math.max(range.start.getText().length(), range.stop.getText().length()) > MOST_DIGITS) {
      throw new SyntaxException("the number is too large", start, end);
    }
    long size = Long.parseLong(range.stop.getText()) - Long.parseLong(range.start.getText()) + 1;
    if (size < 1) {
      throw new SyntaxException("the range " + range.getText() + " runs backwards", start, end);
    }
    return size;
  }

  private static int longest(HostListParser.PieceContext piece) {
    return piece instanceof HostListParser.BracketContext bracket
        ? bracket.range().stream().mapToInt(range -> range.stop.getText().length()).max().orElse(0)
        : piece.getText().length();
  }

  private static Stream<String> names(HostListParser.PatternContext pattern) {
    List<StringBuilder> names = List.of(new StringBuilder());
    for (HostListParser.PieceContext piece : pattern.piece()) {
      List<String> endings =
          piece instanceof HostListParser.BracketContext bracket
              ? bracket.range().stream().flatMap(HostLists::numbers).toList()
              : List.of(piece.getText());
      if (endings.size() == 1) {
        names.forEach(name -> name.append(endings.get(0)));
      } else {
        names =
            names.stream()
                .flatMap(
                    name -> endings.stream().map(ending -> new StringBuilder(name).append(ending)))
                .toList();
      }
    }
    return names.stream().map(StringBuilder::toString);
  }

  private static Stream<String> numbers(HostListParser.RangeContext range) {
    String first = range.start.getText();
    return LongStream.rangeClosed(Long.parseLong(first), Long.parseLong(range.stop.getText()))
        .mapToObj(number -> padded(number, first.length()));
  }

  private static String padded(long number, int width) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
