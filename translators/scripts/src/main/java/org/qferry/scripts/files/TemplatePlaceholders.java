package org.qferry.scripts.files;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.call.source.SedCommand;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.shell.ShellSyntax.Range;

/** Finds the words in a job script's directives that another program is to replace. */
public final class TemplatePlaceholders {
  private static final String USUAL =
      "@[A-Za-z_]\\w*@|(?<==|\\s)@[A-Z][A-Z0-9_]+\\b|%[A-Z][A-Z0-9_]{2,}%|%[A-Z&&[^JI]][A-Z0-9_]?%|\\{\\{[^{}\n]*}}|(?<![$\\w{])\\{\\w+}|<+[A-Za-z_]\\w*>+|>>>\\w+<<<"
          + "|__[A-Za-z]\\w*?__|%\\(\\w+\\)[sd]|(?<=\\b(?:nodes|ppn|select|ncpus|mpiprocs|walltime|mem)=)[A-Z][A-Z_]{2,}(?=[:,\\s]|[mg]b|$)";
  private static final LinePattern DIRECTIVE_LINE =
      LinePattern.of("(?m)^[ \t]*#[ \t]*(?:PBS|BSUB)(.*)", "PBS", "BSUB");
  private static final Pattern USUAL_ALONE = Pattern.compile(USUAL);

  private TemplatePlaceholders() {}

  /** The words that the sed commands in a text replace. */
  public static Stream<String> replacedIn(String text) {
    return text.contains("sed ")
        ? SedCommand.FORM
            .matcher(text)
            .results()
            .map(command -> command.group(2).replace("\\", ""))
            .filter(
                word ->
                    word.matches("[\\w@%{}<>]*[A-Za-z][\\w@%{}<>]*")
                        && !word.matches("[a-z]{1,2}|.*(PBS|BSUB).*"))
        : Stream.of();
  }

  /**
   * @param replaced words that are known to be replaced, whatever they look like
   */
  public static List<Range> in(SourceFile script, Set<String> replaced) {
    // An option's own name is none.
    Pattern pattern =
        replaced.isEmpty()
            ? USUAL_ALONE
            : Pattern.compile(
                replaced.stream()
                    .sorted(
                        Comparator.comparing(String::length).reversed().thenComparing(word -> word))
                    .map(Pattern::quote)
                    .collect(joining("|", "(?<!\\s-)(?:", ")(?!\\w*=)|" + USUAL)));
    return DIRECTIVE_LINE
        .in(script.raw())
        .flatMap(
            line ->
                pattern
                    .matcher(script.raw())
                    .region(line.start(1), endOfOptions(line))
                    .useTransparentBounds(true)
                    .results())
        .map(word -> new Range(word.start(), word.end()))
        .toList();
  }

  private static int endOfOptions(MatchResult line) {
    int comment = line.group(1).indexOf(" #");
    return comment < 0 ? line.end(1) : line.start(1) + comment;
  }
}
