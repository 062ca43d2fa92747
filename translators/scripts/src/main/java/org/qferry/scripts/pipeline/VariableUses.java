package org.qferry.scripts.pipeline;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.scripts.call.arguments.OptionVariable;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;

/** What else a pipeline does with the variables and functions that hold its calls' options. */
final class VariableUses {
  private static final Pattern NAME = Pattern.compile("(?:(?<![\\w/.#-])|(?<=\\{#))[A-Za-z_]\\w*+");

  private final PipelineScripts pipeline;
  private final CallGraph graph;
  private final Map<String, Integer> everywhere = new HashMap<>();
  private final Map<String, Integer> inMessages = new HashMap<>();
  private final Map<String, Integer> inCalls = new HashMap<>();

  /** The calls that are left when it is first asked count as other uses. */
  VariableUses(PipelineScripts pipeline, CallGraph graph) {
    this.pipeline = pipeline;
    this.graph = graph;
  }

  boolean areAllInCalls(OptionVariable variable) {
    if (everywhere.isEmpty()) {
      count();
    }
    String name = variable.name();
    long inAssignments =
        variable.kind() == OptionVariable.Kind.FUNCTION
            ? 1
            : pipeline.values().assignments(variable.standIn()).stream()
                .flatMap(each -> namesIn(each.script(), each.assignment().range()))
                .filter(name::equals)
                .count();
    // A message that shows the command is to show the new one.
    int shown = variable.isCommand() ? inMessages.getOrDefault(name, 0) : 0;
    return everywhere.getOrDefault(name, 0)
        == inAssignments + inCalls.getOrDefault(name, 0) + shown;
  }

  private void count() {
    for (Script script : pipeline.byFile().values()) {
      add(everywhere, namesIn(script, new Range(0, script.raw().length())));
      add(
          inMessages,
          script.syntax().commands().stream()
              .filter(command -> pipeline.values().onlyPrints(script, command))
              .flatMap(command -> command.arguments().stream().map(Token::range))
              .filter(word -> script.syntax().commandsIn(word).isEmpty())
              .flatMap(word -> namesIn(script, word)));
    }
    add(
        inCalls,
        graph.submissions().values().stream()
            .filter(submission -> !graph.left().has(submission.call()))
            .flatMap(submission -> submission.variables().stream())
            .map(OptionVariable::name));
  }

  private static void add(Map<String, Integer> counts, Stream<String> names) {
    names.forEach(name -> counts.merge(name, 1, Integer::sum));
  }

  private static Stream<String> namesIn(Script script, Range range) {
    return NAME.matcher(script.raw())
        .region(range.start(), range.end())
        .results()
        .filter(name -> !script.isComment(name.start()))
        .map(MatchResult::group);
  }

  /** Whether a line exports it, or gives it to a job, apart from its assignment. */
  boolean includePassingOn(OptionVariable variable) {
    String pattern =
        "(?m)(\\bexport|\\s-v|\\s-env)\\s(.*[\\s,\"'])?NAME\\b(?!=)|\\bNAME=\"?\\$\\{?NAME}?\"?(\\s|,|$)";
    return pipeline.contains(
        LinePattern.of(pattern.replace("NAME", variable.name()), variable.name()));
  }
}
