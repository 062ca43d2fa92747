package org.qferry.sites.convert.folder;

import static java.util.stream.Collectors.joining;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Puts the admin's changes to a text and convert's together. Where both changed the same lines, it
 * goes on word by word, since one line holds all of a partition's settings.
 */
final class ThreeWayMerge {
  private static final Pattern LINE = Pattern.compile("[^\\n]*\\n|[^\\n]+");

  /** A string is apart from its comma, so that an item can be added after the last of a list. */
  private static final Pattern WORD = Pattern.compile("[ \\t]*(\"[^\"\\n]*\"|[^\\s\"]+|\")|\\s");

  private static final Pattern KEY = Pattern.compile("([\\w+]+) ?=");

  /** A stretch of the result. It is a conflict if the two sides differ. */
  record Part(String admins, String converts) {
    boolean isConflict() {
      return !admins.equals(converts);
    }
  }

  /** One side's change to the base's items from {@code start} up to {@code end}. */
  private record Change(boolean isAdmins, int start, int end, String text) {}

  private ThreeWayMerge() {}

  /** Each part is of whole lines. */
  static List<Part> of(String base, String admins, String converts) {
    return merge(LINE, base, admins, converts);
  }

  private static List<Part> merge(Pattern item, String base, String admins, String converts) {
    List<String> items = split(item, base);
    List<Change> changes =
        Stream.concat(
                changes(true, items, split(item, admins)),
                changes(false, items, split(item, converts)))
            .sorted(Comparator.comparingInt(Change::start).thenComparingInt(Change::end))
            .toList();
    List<Part> parts = new ArrayList<>();
    int done = 0;
    for (int first = 0, next; first < changes.size(); first = next) {
      int start = changes.get(first).start();
      int end = changes.get(first).end();
      for (next = first + 1; next < changes.size(); next++) {
        Change change = changes.get(next);
        if (change.start() >= end && change.end() != start) {
          break;
        }
        end = Math.max(end, change.end());
      }
      List<Change> together = changes.subList(first, next);
      parts.add(agreed(join(items, done, start)));
      parts.add(
          settle(
              item,
              join(items, start, end),
              apply(items, start, end, together.stream().filter(Change::isAdmins)),
              apply(items, start, end, together.stream().filter(it -> !it.isAdmins()))));
      done = end;
    }
    parts.add(agreed(join(items, done, items.size())));
    return parts;
  }

  private static Part settle(Pattern item, String base, String admins, String converts) {
    if (admins.equals(base) || admins.equals(converts)) {
      return agreed(converts);
    } else if (converts.equals(base)) {
      return agreed(admins);
    } else if (base.isEmpty()) {
      boolean areRivals =
          item.equals(LINE)
              ? !Collections.disjoint(Statements.subjects(admins), Statements.subjects(converts))
              : !Collections.disjoint(split(KEY, admins), split(KEY, converts));
      return areRivals ? new Part(admins, converts) : agreed(converts + admins);
    } else if (item.equals(LINE) && areOneLine(base, admins) && areOneLine(base, converts)) {
      List<Part> words = merge(WORD, base, admins, converts);
      String merged = words.stream().map(Part::admins).collect(joining());
      if (words.stream().noneMatch(Part::isConflict)
          && repeatedKeys(merged) <= Math.max(repeatedKeys(admins), repeatedKeys(converts))) {
        return agreed(merged);
      }
    }
    return new Part(admins, converts);
  }

  /** Both sides may have added one key, at different places in a line. */
  private static long repeatedKeys(String text) {
    return text.lines()
        .map(line -> split(KEY, line))
        .mapToLong(keys -> keys.size() - keys.stream().distinct().count())
        .sum();
  }

  private static Part agreed(String text) {
    return new Part(text, text);
  }

  private static Stream<Change> changes(boolean isAdmins, List<String> base, List<String> side) {
    return diff(base, side).stream().flatMap(delta -> pieces(isAdmins, delta));
  }

  private static List<AbstractDelta<String>> diff(List<String> from, List<String> to) {
    return DiffUtils.diff(from, to).getDeltas();
  }

  /**
   * Pairs off the items that are about the same thing, so that each is a change of its own, and a
   * conflict is no wider than need be.
   */
  private static Stream<Change> pieces(boolean isAdmins, AbstractDelta<String> delta) {
    int start = delta.getSource().getPosition();
    List<String> old = delta.getSource().getLines();
    List<String> fresh = delta.getTarget().getLines();
    List<Change> pieces = new ArrayList<>();
    int from = 0;
    int to = 0;
    for (AbstractDelta<String> unpaired : diff(subjects(old), subjects(fresh))) {
      for (; from < unpaired.getSource().getPosition(); from++) {
        pieces.add(new Change(isAdmins, start + from, start + from + 1, fresh.get(to++)));
      }
      String text = join(fresh, to, to + unpaired.getTarget().size());
      pieces.add(
          new Change(isAdmins, start + from, start + from + unpaired.getSource().size(), text));
      from += unpaired.getSource().size();
      to += unpaired.getTarget().size();
    }
    for (; from < old.size(); from++) {
      pieces.add(new Change(isAdmins, start + from, start + from + 1, fresh.get(to++)));
    }
    return pieces.stream();
  }

  private static List<String> subjects(List<String> items) {
    return items.stream().map(Statements::subject).toList();
  }

  /** An edit of one partition's line must not end up in another's. */
  private static boolean areOneLine(String base, String side) {
    return side.lines().count() == 1
        && base.lines().count() == 1
        && (Statements.subject(base).equals(Statements.subject(side))
            || !Collections.disjoint(Statements.subjects(base), Statements.subjects(side)));
  }

  private static String apply(List<String> items, int start, int end, Stream<Change> changes) {
    StringBuilder text = new StringBuilder();
    int done = start;
    for (Change change : changes.toList()) {
      text.append(join(items, done, change.start())).append(change.text());
      done = change.end();
    }
    return text + join(items, done, end);
  }

  private static String join(List<String> items, int start, int end) {
    return String.join("", items.subList(start, end));
  }

  private static List<String> split(Pattern item, String text) {
    return item.matcher(text).results().map(MatchResult::group).toList();
  }
}
