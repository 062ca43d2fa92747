package org.qferry.scripts.common;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A pattern within a line, tried only on the lines that hold one of its clues. Trying it at every
 * character would take most of a translation's time.
 */
public record LinePattern(Pattern pattern, List<String> clues) {
  public static LinePattern of(String expression, String... clues) {
    return new LinePattern(Pattern.compile(expression), List.of(clues));
  }

  public boolean occursIn(String text) {
    return in(text).findAny().isPresent();
  }

  /** The matches, in order. */
  public Stream<MatchResult> in(String text) {
    SortedSet<Integer> lines = new TreeSet<>();
    for (String clue : clues) {
      for (int at = text.indexOf(clue); at >= 0; at = text.indexOf(clue, end(text, at))) {
        lines.add(text.lastIndexOf('\n', at) + 1);
      }
    }
    List<MatchResult> matches = new ArrayList<>();
    Matcher matcher = pattern.matcher(text);
    for (int start : lines) {
      matcher.region(start, end(text, start));
      while (matcher.find()) {
        matches.add(matcher.toMatchResult());
      }
    }
    return matches.stream();
  }

  private static int end(String text, int offset) {
    int end = text.indexOf('\n', offset);
    return end < 0 ? text.length() : end;
  }
}
