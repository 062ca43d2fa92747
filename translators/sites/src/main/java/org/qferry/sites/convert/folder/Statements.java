package org.qferry.sites.convert.folder;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;

/** What the lines of convert's files are about, as far as their form shows. */
final class Statements {
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|\\S)+");
  private static final Pattern COMMENT = Pattern.compile("(^|\\s)(#|--\\s).*", Pattern.DOTALL);
  private static final Pattern NAMED =
      Pattern.compile("(?i)(reserve\\s+Reservation|Partition|Node)Name=\\S+");

  private Statements() {}

  /** Those before any comment. */
  static List<String> words(String line) {
    return WORD.matcher(COMMENT.matcher(line).replaceFirst(""))
        .results()
        .map(MatchResult::group)
        .toList();
  }

  /**
   * {@code PartitionName=long}, {@code MaxJobCount} or {@code acct modify qos high set}. Empty for
   * a comment.
   */
  static String subject(String line) {
    List<String> words = words(line);
    Matcher named = NAMED.matcher(String.join(" ", words));
    if (named.lookingAt()) {
      return named.group();
    }
    return words.isEmpty() || words.get(0).contains("=")
        ? words.stream().findFirst().map(Statements::key).orElse("")
        : words.stream().takeWhile(word -> !word.contains("=")).collect(joining(" "));
  }

  static String key(String word) {
    return word.split("=", 2)[0];
  }

  /** In lower case, with one for each node of a list, and as often as they occur. */
  static List<String> subjects(String text) {
    return text.lines()
        .map(line -> subject(line).toLowerCase(Locale.ROOT))
        .filter(subject -> !subject.isEmpty())
        .flatMap(Statements::eachNode)
        .toList();
  }

  private static Stream<String> eachNode(String subject) {
    String key = "nodename=";
    try {
      return subject.startsWith(key)
          ? HostLists.expand(subject.substring(key.length())).stream().map(host -> key + host)
          : Stream.of(subject);
    } catch (SyntaxException mistyped) {
      return Stream.of(subject);
    }
  }
}
