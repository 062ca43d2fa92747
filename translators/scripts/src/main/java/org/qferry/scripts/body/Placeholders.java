package org.qferry.scripts.body;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.script.GivenOption;
import org.qferry.scripts.header.SbatchOption;

/**
 * Stands numbers in for a shell's expansions, so that a reader can read the text around them. The
 * result is certain only if each comes out again as it went in, and nothing was computed from it.
 */
final class Placeholders {
  /** Nine digits fit wherever a number does, and nobody writes these. */
  private static final int FIRST = 918_270_000;

  private static final Pattern ANY = Pattern.compile("91827[0-9]{4}");
  private static final int MOST = 10_000;
  private static final Set<String> SIZES = Set.of("--nodes", "--ntasks", "--ntasks-per-node");
  private static final Set<String> COPIED =
      Set.of(
          "--job-name",
          "--partition",
          "--account",
          "--output",
          "--error",
          "--input",
          "--chdir",
          "--dependency",
          "--export",
          "--mail-user",
          "--array",
          "--wrap",
          "--gres",
          "--qos");

  private final List<String> expansions = new ArrayList<>();

  static boolean occursIn(String text) {
    return ANY.matcher(text).find();
  }

  String add(String expansion) {
    expansions.add(expansion);
    return Integer.toString(FIRST + Math.min(MOST, expansions.size()) - 1);
  }

  /**
   * Whether the options hold every placeholder of the old options, and depend on them in no other
   * way.
   */
  boolean survive(List<GivenOption> old, List<SbatchOption> options) {
    boolean hasMemory = options.stream().anyMatch(option -> option.name().startsWith("--mem"));
    Set<String> kept = new HashSet<>();
    for (SbatchOption option : options) {
      List<String> found = in(option.value());
      if (!found.isEmpty()
          && !COPIED.contains(option.name())
          && !(SIZES.contains(option.name()) && !hasMemory)) {
        return false;
      }
      kept.addAll(found);
    }
    // A slot count that is not known cannot be divided among hosts.
    boolean divided =
        options.stream().filter(option -> SIZES.contains(option.name())).count() == SIZES.size()
            && options.stream()
                .anyMatch(option -> SIZES.contains(option.name()) && occursIn(option.value()));
    return expansions.size() < MOST
        && !divided
        && old.stream().allMatch(given -> kept.containsAll(in(given.text())));
  }

  /** The text with the expansions back in it, each part in the form that its function gives it. */
  String restore(String text, UnaryOperator<String> literal, UnaryOperator<String> expansion) {
    StringBuilder restored = new StringBuilder();
    Matcher placeholder = ANY.matcher(text);
    int from = 0;
    while (placeholder.find()) {
      int index = Integer.parseInt(placeholder.group()) - FIRST;
      if (index < expansions.size()) {
        restored.append(
            from < placeholder.start()
                ? literal.apply(text.substring(from, placeholder.start()))
                : "");
        restored.append(expansion.apply(expansions.get(index)));
        from = placeholder.end();
      }
    }
    return restored
        .append(from < text.length() ? literal.apply(text.substring(from)) : "")
        .toString();
  }

  List<String> expansionsIn(String text) {
    return in(text).stream()
        .mapToInt(number -> Integer.parseInt(number) - FIRST)
        .filter(index -> index < expansions.size())
        .mapToObj(expansions::get)
        .toList();
  }

  private static List<String> in(String text) {
    return ANY.matcher(text).results().map(match -> match.group()).toList();
  }
}
