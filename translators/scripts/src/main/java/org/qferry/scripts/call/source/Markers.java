package org.qferry.scripts.call.source;

import java.util.BitSet;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.Dialect;
import org.qferry.scripts.shell.ShellSyntax.HereDocument;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** What directives look like where they are text to a script. */
public final class Markers {
  public static final Pattern DIRECTIVE = Pattern.compile("#(?:PBS|BSUB)(?:[ \t]*-|[ \t]+\\$)");

  private static final Pattern FIRST_COMMAND = Pattern.compile("(?m)^[ \t]*[^#\\s]");

  private static final Pattern OPTION = Pattern.compile("[ \t]*-\\w");

  private Markers() {}

  /**
   * A line of a header that is just a variable with a directive.
   *
   * @param range with its line end
   */
  public record VariableLine(String standIn, Range range) {}

  /** Those before the script's first command. */
  public static List<VariableLine> variableLines(Script script, TracedValues values) {
    Matcher command = FIRST_COMMAND.matcher(script.raw());
    return Pattern.compile("(?m)^[ \t]*#(" + script.unknowns().pattern() + ")[ \t]*\n")
        .matcher(script.raw())
        .region(0, command.find() ? command.start() : script.raw().length())
        .results()
        .filter(
            line ->
                holdsDirective(line.group(1), values) && script.isCommentedOut(line.start(1) - 1))
        .map(line -> new VariableLine(line.group(1), new Range(line.start(), line.end())))
        .toList();
  }

  /**
   * Refuses a script whose directives are not all in its text: a line that is just a variable may
   * be one, or may be empty and so not end the header. The scripts that it makes are judged apart,
   * unless their directives count for it too.
   *
   * @param moved lines that its call gives instead
   */
  public static void requireAllShown(
      Script script, Dialect dialect, TracedValues values, List<VariableLine> moved)
      throws Uncertain {
    BitSet passedOver = new BitSet();
    boolean readsAllLines = Profiles.of(dialect).has(Trait.READS_LATE_DIRECTIVES);
    Stream.concat(
            script.syntax().hereDocuments().stream()
                .filter(any -> !readsAllLines)
                .map(HereDocument::body),
            moved.stream().map(VariableLine::range))
        .forEach(range -> passedOver.set(range.start(), range.end()));
    Unknowns unknowns = script.unknowns();
    for (Matcher word = unknowns.pattern().matcher(script.raw()); word.find(); ) {
      Uncertain.unless(
          passedOver.get(word.start()) || !mayStartDirective(script, word, values),
          word.group() + " holds a directive");
    }
    int lastDirective =
        DIRECTIVE
            .matcher(script.raw())
            .results()
            .mapToInt(MatchResult::start)
            .filter(at -> !passedOver.get(at))
            .max()
            .orElse(0);
    Matcher line =
        Pattern.compile("(?m)^[ \t]*(#(?:PBS|BSUB)[ \t]+)?(" + unknowns.pattern() + ")[ \t]*$")
            .matcher(script.raw());
    while (line.find()) {
      Uncertain.unless(
          passedOver.get(line.start()) || (line.group(1) == null && lastDirective < line.end()),
          line.group(2) + " stands among its directives");
      Uncertain.unless(
          passedOver.get(line.start())
              || !isInHeader(script, line.start())
              || !ScriptInVariable.mayHoldUnseenHeader(line.group(2), script, values),
          line.group(2) + " may hold directives");
    }
  }

  /** A line that is just an expansion may be empty, and so does not end it. */
  private static boolean isInHeader(Script script, int offset) {
    Matcher command = FIRST_COMMAND.matcher(script.raw()).region(0, offset);
    Matcher expansion = script.unknowns().pattern().matcher(script.raw());
    return command
        .results()
        .allMatch(
            start ->
                expansion.region(start.end() - 1, offset).lookingAt()
                    && script.raw().charAt(expansion.end()) == '\n');
  }

  private static boolean mayStartDirective(Script script, MatchResult word, TracedValues values) {
    String before =
        script.raw().substring(script.raw().lastIndexOf('\n', word.start()) + 1, word.start());
    boolean mayBeMarker =
        OPTION.matcher(script.raw()).region(word.end(), script.raw().length()).lookingAt()
            && (before.strip().equals("#")
                ? values.of(word.group()).stream()
                    .anyMatch(
                        value -> value.matches("PBS|BSUB") || script.unknowns().occurIn(value))
                : before.isBlank()
                    && values.of(word.group()).stream()
                        .anyMatch(value -> value.strip().matches("#(PBS|BSUB)")));
    return mayBeMarker
        || (holdsDirective(word.group(), values)
            && (script.unknowns().replace(before, any -> "").matches("[#\\s]*")
                || values.of(word.group()).stream().anyMatch(value -> value.contains("\n"))));
  }

  static boolean holdsDirective(String standIn, TracedValues values) {
    return values.of(standIn).stream().anyMatch(value -> DIRECTIVE.matcher(value).find());
  }
}
