package org.qferry.scripts.commands;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.options.OptionValues;
import org.qferry.grammars.site.PlainCommands;

/**
 * What Slurm calls one use of an old command. Both parts test the call's {@link Values}: {@code -u}
 * holds if there is such a value, {@code -u=all} if it is that, and {@code -r|-s} if either holds.
 *
 * @param condition tests that must all hold
 * @param template lines for a shell. {@code {-u}} is the values joined by commas, {@code {ids...}}
 *     a word for each, and {@code {ids*}} a line for each. {@code {-t:--array}} is a text if a test
 *     holds, and a semicolon adds to a list. A word whose braces give nothing is left out.
 */
public record SlurmEquivalent(String condition, String template) {
  private static final Pattern BRACES = Pattern.compile("(.*)\\{(.+?)(\\.\\.\\.|\\*)?}(.*)");

  /** An option's value, by the option's name, or something that a call's operands stand for. */
  public interface Values<E extends Exception> {
    List<String> named(String name) throws E;
  }

  /** The words before the first that depends on the call. */
  String command() {
    return Stream.of(template.split("\\s+"))
        .takeWhile(word -> word.matches("[^{#]+"))
        .collect(joining(" "));
  }

  <E extends Exception> boolean appliesTo(Values<E> call) throws E {
    for (String test : OptionValues.list(condition)) {
      if (passing(test, call).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  <E extends Exception> List<String> lines(Values<E> call) throws E {
    List<String> lines = new ArrayList<>();
    for (String line : template.lines().toList()) {
      lines.addAll(expanded(line, call));
    }
    return lines.isEmpty()
        ? List.of("# " + command() + " needs to be told what to act on, by its id or name")
        : lines;
  }

  private static <E extends Exception> List<String> expanded(String line, Values<E> call) throws E {
    List<String> lines = List.of("");
    for (String word : line.split(" ", -1)) {
      List<String> choices = choices(word, call);
      lines = lines.stream().flatMap(start -> choices.stream().map(start::concat)).toList();
    }
    return lines.stream().map(String::strip).toList();
  }

  /** What a word adds to each of the lines that it makes. */
  private static <E extends Exception> List<String> choices(String word, Values<E> call) throws E {
    Matcher parts = BRACES.matcher(word);
    if (!parts.matches()) {
      return List.of(" " + word);
    }
    List<String> values = new ArrayList<>();
    for (String part : parts.group(2).split(";", -1)) {
      String[] sides = part.split(":", 2);
      List<String> found = passing(sides[0], call);
      values.addAll(sides.length == 1 || found.isEmpty() ? found : List.of(sides[1]));
    }
    boolean joined = parts.group(3) == null && !values.isEmpty();
    Stream<String> words =
        (joined ? Stream.of(String.join(",", values)) : values.stream())
            .map(value -> " " + PlainCommands.quote(parts.group(1) + value + parts.group(4)));
    return "*".equals(parts.group(3)) ? words.toList() : List.of(words.collect(joining()));
  }

  /** The values of the first alternative that holds. */
  private static <E extends Exception> List<String> passing(String test, Values<E> call) throws E {
    for (String alternative : test.split("\\|", -1)) {
      String[] sides = alternative.split("=", 2);
      List<String> values = call.named(sides[0]);
      if (sides.length == 1 ? !values.isEmpty() : values.contains(sides[1])) {
        return values;
      }
    }
    return List.of();
  }
}
