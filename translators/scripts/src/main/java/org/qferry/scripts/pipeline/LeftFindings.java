package org.qferry.scripts.pipeline;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.stream.Stream;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.source.Markers;
import org.qferry.scripts.call.submit.Proposal;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;

/** Reports all that still needs the old system, each at its line. */
final class LeftFindings {
  private final PipelineScripts pipeline;
  private final CallGraph graph;
  private final PipelineSurvey survey;
  private final TranslateOptions choices;
  private final Map<String, Boolean> exported = new HashMap<>();

  LeftFindings(
      PipelineScripts pipeline, CallGraph graph, PipelineSurvey survey, TranslateOptions choices) {
    this.pipeline = pipeline;
    this.graph = graph;
    this.survey = survey;
    this.choices = choices;
  }

  void report() {
    Stream.concat(graph.calls().stream(), graph.lookups().stream())
        .forEach(call -> graph.left().reasonFor(call).ifPresent(reason -> report(call, reason)));
    for (Script script : graph.scripts()) {
      // One that a call makes is spoken for by that call.
      if (script.maker().isEmpty()
          || (graph.submittersOf(script).isEmpty() && script.evaluation().isEmpty())) {
        TranslateCode code =
            script.maker().isEmpty() ? TranslateCode.SCRIPT_LEFT : TranslateCode.NESTED_SCRIPT;
        graph
            .left()
            .reasonFor(script)
            .ifPresent(
                reason -> warn(script, code, 0, "this job script is left as it is: " + reason));
      }
      if (graph.uses().isPlainScript(script)) {
        script.report(
            TranslateCode.SCRIPT_LEFT.note(
                script.place(0, 0),
                "a job runs this as a plain script, so its directives have no effect, and stay"));
      }
      strayDirective(script)
          .ifPresent(
              at ->
                  warn(
                      script,
                      TranslateCode.NESTED_SCRIPT,
                      at,
                      "this job script is left as it is: how it is put together cannot be followed"));
      if (script.maker().isEmpty()
          && !graph.jobs().containsKey(script)
          && !survey.isServed(script)) {
        strayVariable(script);
      }
    }
  }

  private void report(OldCall call, String reason) {
    String remedy =
        Proposal.of(call, choices)
            .map(line -> "With its script translated, use: " + line)
            .orElse("Slurm's counterpart is " + call.counterpart() + ".");
    call.script()
        .report(
            TranslateCode.CALL_NOT_REWRITTEN
                .warning(
                    call.place(),
                    call.name() + " is left as it is: " + pipeline.unknowns().asWritten(reason))
                .withRemedy(remedy));
  }

  /** In another language, a line of a long string looks like a comment. */
  private Optional<Integer> strayDirective(Script script) {
    boolean countsComments =
        !script.language().isShell()
            && !graph.jobs().containsKey(script)
            && !pipeline.fileOf(script).isSlurm();
    return Markers.DIRECTIVE
        .matcher(script.raw())
        .results()
        .map(MatchResult::start)
        .filter(at -> (countsComments || !script.isComment(at)) && !graph.isExplained(script, at))
        .filter(
            at ->
                script.syntax().commands().stream()
                    .noneMatch(
                        command ->
                            command.name().equals("sed")
                                && graph.isUnderstood(command)
                                && command.start() < at
                                && at < command.end()))
        .findFirst();
  }

  private void strayVariable(Script script) {
    Set<Range> expanded = new HashSet<>(script.syntax().variables());
    survey
        .ownVariables(script)
        .filter(name -> !script.language().isShell() || expanded.contains(name))
        .filter(name -> name.in(script.raw()).contains("_") && !isSet(name.in(script.raw())))
        .findFirst()
        .ifPresent(
            name ->
                script.report(
                    TranslateCode.NO_DIRECTIVES_SKIPPED
                        .warning(
                            script.place(name.start(), name.end()),
                            name.in(script.raw())
                                + " is not set under Slurm, and no translated job is seen to run this file")
                        .withRemedy(
                            "If it is a job script, give --dialect. If a job runs it, translate that job with --keep-body.")));
  }

  /** As by a job that was translated before. */
  private boolean isSet(String variable) {
    return pipeline.values().isAssigned(variable)
        || exported.computeIfAbsent(
            variable,
            any -> pipeline.contains(LinePattern.of("export " + variable + "=", variable)));
  }

  private void warn(Script script, TranslateCode code, int offset, String message) {
    script.report(
        code.warning(script.place(offset, offset), pipeline.unknowns().asWritten(message)));
  }
}
