package org.qferry.dialects.torque.maui;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Node;
import org.qferry.model.site.Written;

/** Maui's host lists: regular expressions between commas, each matching any part of a name. */
final class HostPatterns {
  private static final Pattern PLAIN = Pattern.compile("[\\w.-]+");
  private static final Pattern LONG_RANGE =
      Pattern.compile("\\[[^\\]]*([0-9]{2}-[0-9]|[0-9]-[0-9]{2})(?!-)[^\\]]*\\]");
  private static final int MOST_STEPS_PER_NAME = 100_000;

  private HostPatterns() {}

  static List<String> match(Written setting, SiteDraft draft) throws BadValue {
    Set<String> plain = new HashSet<>();
    List<Pattern> patterns = new ArrayList<>();
    for (String text : setting.value().split("\\s+|,(?![^\\[{]*[\\]}])")) {
      if (PLAIN.matcher(text).matches() && !text.equals("ALL")) {
        plain.add(text.toLowerCase(Locale.ROOT));
      } else if (!text.isEmpty()) {
        patterns.add(compile(text.equals("ALL") ? "." : text, setting, draft.ledger()));
      }
    }
    Set<Integer> lengths = plain.stream().map(String::length).collect(Collectors.toSet());
    List<String> matched = new ArrayList<>();
    List<String> byChance = new ArrayList<>();
    for (SettingsDraft<Node> node : draft.nodes()) {
      String name = node.name().toLowerCase(Locale.ROOT);
      if (plain.contains(name)
          || plain.contains(name.split("\\.", -1)[0])
          || matchesAny(patterns, name)) {
        matched.add(node.name());
      } else if (holdsAny(name, plain, lengths)) {
        matched.add(node.name());
        byChance.add(node.name());
      }
    }
    if (!byChance.isEmpty() && plain.stream().anyMatch(name -> draft.findNode(name).isPresent())) {
      draft
          .ledger()
          .report(
              SiteCode.HOST_PATTERN
                  .warning(
                      setting.place(),
                      "Maui matches any part of a name, so this also takes in "
                          + SiteDraft.someOf(byChance))
                  .withRemedy("To mean one host, write ^name$."));
    }
    if (matched.isEmpty() && !draft.nodes().isEmpty()) {
      draft
          .ledger()
          .report(
              SiteCode.UNDEFINED_NAME.warning(
                  setting.place(), "no node matches " + setting.value()));
    }
    return matched;
  }

  private static Pattern compile(String text, Written setting, Ledger ledger) throws BadValue {
    Matcher range = LONG_RANGE.matcher(text);
    if (range.find()) {
      ledger.report(
          SiteCode.HOST_PATTERN
              .warning(
                  setting.place(), range.group() + " matches one character, not a range of numbers")
              .withRemedy("Spell the numbers out, as in ^node([0-9]|1[0-3])$."));
    }
    try {
      return Pattern.compile(text, Pattern.CASE_INSENSITIVE);
    } catch (java.util.regex.PatternSyntaxException mistake) {
      throw new BadValue("it is not a regular expression: " + mistake.getDescription());
    }
  }

  /** Costs the same however long the list is. */
  private static boolean holdsAny(String name, Set<String> parts, Set<Integer> lengths) {
    return lengths.stream()
        .anyMatch(
            length ->
                IntStream.rangeClosed(0, name.length() - length)
                    .anyMatch(at -> parts.contains(name.substring(at, at + length))));
  }

  private static boolean matchesAny(List<Pattern> patterns, String name) throws BadValue {
    try {
      return patterns.stream().anyMatch(pattern -> pattern.matcher(new Metered(name)).find());
    } catch (IllegalStateException exhausted) {
      throw new BadValue("it takes too long to match");
    }
  }

  /** Stops a pattern that would backtrack for ever. */
  private static final class Metered implements CharSequence {
    private final String text;
    private int steps;

    Metered(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++steps > MOST_STEPS_PER_NAME) {
        throw new IllegalStateException();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
