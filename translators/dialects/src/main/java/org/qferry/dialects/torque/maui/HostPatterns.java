package org.qferry.dialects.torque.maui;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.BadValue;
import org.qferry.dialects.site.reading.SettingsDraft;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.site.Written;

/** Maui's host lists: regular expressions between commas, each matching any part of a name. */
final class HostPatterns {
  private static final Pattern PLAIN = Pattern.compile("[\\w.-]+");
  private static final Pattern LONG_RANGE =
      Pattern.compile("\\[[^\\]]*([0-9]{2}-[0-9]|[0-9]-[0-9]{2})(?!-)[^\\]]*\\]");
  private static final int MOST_STEPS_PER_NAME = 100_000;

  private final SiteDraft draft;
  private List<String> names = List.of();

  /** By length, each stretch of a name with the places of the names that hold it. */
  private final Map<Integer, Map<String, List<Integer>>> holders = new HashMap<>();

  HostPatterns(SiteDraft draft) {
    this.draft = draft;
  }

  List<String> match(Written setting) throws BadValue {
    Set<String> plain = new HashSet<>();
    List<Pattern> patterns = new ArrayList<>();
    for (String text : setting.value().split("\\s+|,(?![^\\[{]*[\\]}])")) {
      if (PLAIN.matcher(text).matches() && !text.equals("ALL")) {
        plain.add(text.toLowerCase(Locale.ROOT));
      } else if (!text.isEmpty()) {
        patterns.add(compile(text.equals("ALL") ? "." : text, setting, draft.ledger()));
      }
    }
    if (names.size() != draft.nodes().size()) {
      names = draft.nodes().stream().map(SettingsDraft::name).toList();
      holders.clear();
    }
    BitSet meant = new BitSet();
    BitSet found = new BitSet();
    for (String part : plain) {
      for (int at :
          holders.computeIfAbsent(part.length(), this::stretches).getOrDefault(part, List.of())) {
        found.set(at);
        if (lowerCase(at).equals(part) || lowerCase(at).split("\\.", -1)[0].equals(part)) {
          meant.set(at);
        }
      }
    }
    for (int at = 0; !patterns.isEmpty() && at < names.size(); at++) {
      if (!meant.get(at) && matchesAny(patterns, lowerCase(at))) {
        meant.set(at);
        found.set(at);
      }
    }
    List<String> matched = found.stream().mapToObj(names::get).toList();
    List<String> byChance =
        found.stream().filter(at -> !meant.get(at)).mapToObj(names::get).toList();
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

  private String lowerCase(int at) {
    return names.get(at).toLowerCase(Locale.ROOT);
  }

  /** So that a list of plain names costs no look at every node. */
  private Map<String, List<Integer>> stretches(int length) {
    Map<String, List<Integer>> found = new HashMap<>();
    for (int at = 0; at < names.size(); at++) {
      String name = lowerCase(at);
      for (int start = 0; start + length <= name.length(); start++) {
        found
            .computeIfAbsent(name.substring(start, start + length), any -> new ArrayList<>(1))
            .add(at);
      }
    }
    return found;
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
