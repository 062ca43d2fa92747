package org.qferry.scripts.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.OtherCalls;
import org.qferry.scripts.call.arguments.OptionVariable;
import org.qferry.scripts.call.submit.SubmitCall;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.job.Delivery;
import org.qferry.scripts.job.JobScript;
import org.qferry.scripts.job.PipelineFacts;
import org.qferry.scripts.job.Surroundings;
import org.qferry.scripts.job.TranslatedJob;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;

/**
 * Translates every call and job script that is not left. Whatever then turns out to be uncertain is
 * left too, and the work starts afresh, until a whole pass meets no such thing.
 */
final class PipelineRewrite implements SubmitCall.Setting {
  private final PipelineScripts pipeline;
  private final CallGraph graph;
  private final LeftParts left;
  private final TranslateOptions choices;
  private final PipelineSurvey survey;
  private final OwnOutputs ownOutputs;
  private final SubmitterLimits limits;
  private final Map<Script, List<OldCall>> callsIn;
  private final Map<Script, JobScript> plans = new HashMap<>();
  private final Map<Script, List<Diagnostic>> refused = new HashMap<>();
  private final Map<TracedValues.Assigned, String> assigned = new HashMap<>();
  private final Map<Script, List<TranslatedJob>> parents = new HashMap<>();
  private PipelineFacts facts;
  private VariableUses variableUses;

  private interface Step {
    void run() throws Uncertain;
  }

  PipelineRewrite(PipelineScripts pipeline, CallGraph graph, TranslateOptions choices) {
    this.pipeline = pipeline;
    this.graph = graph;
    this.left = graph.left();
    this.choices = choices;
    this.survey = new PipelineSurvey(pipeline, graph, choices);
    this.ownOutputs = new OwnOutputs(pipeline, graph);
    this.limits = new SubmitterLimits(graph);
    this.facts = survey.facts();
    this.variableUses = new VariableUses(pipeline, graph);
    this.callsIn = graph.calls().stream().collect(Collectors.groupingBy(OldCall::script));
  }

  void run() {
    for (OldCall call : choices.keepBody() ? graph.calls() : List.<OldCall>of()) {
      left.leave(call, "the body is kept as it is");
    }
    for (Script script : choices.keepBody() ? graph.generatedScripts() : List.<Script>of()) {
      left.leave(script, "the body is kept as it is");
    }
    CallOverrides.leaveCalls(pipeline, graph);
    CommandLookups.tie(graph);
    int count;
    do {
      count = left.count();
      graph.scripts().forEach(script -> Stream.of(script, script.file()).forEach(Script::reset));
      plans.clear();
      assigned.clear();
      parents.clear();
      facts = survey.facts();
      for (SubmitCall submission : graph.submissions().values()) {
        attempt(submission.call(), () -> submission.readJobs(facts));
      }
      survey.leaveWhatOthersNeed();
      graph.jobs().keySet().forEach(script -> attempt(script, () -> plan(script)));
      if (left.count() == count) {
        write();
      }
    } while (left.count() > count);
    new LeftFindings(pipeline, graph, survey, choices).report();
  }

  private void plan(Script script) throws Uncertain {
    Set<SubmitCall> submitters = graph.submittersOf(script);
    Dialect dialect = requireNonNull(graph.jobs().get(script));
    Delivery delivery =
        submitters.stream()
            .map(SubmitCall::delivery)
            .max(Comparator.naturalOrder())
            .orElse(Delivery.OPERAND);
    // A script that a call makes is never submitted without that call's options.
    boolean isFile = script.maker().isEmpty() || graph.generatedScripts().contains(script);
    TranslatedJob alone =
        isFile
            ? TranslatedJob.alone(dialect, script, facts)
            : submitters.iterator().next().jobsOf(script).findFirst().orElseThrow();
    if (!alone.reading().mistakes().isEmpty() && submitters.isEmpty() && script.maker().isEmpty()) {
      refused.put(
          script,
          alone.reading().diagnostics().stream()
              .map(finding -> script.placed(finding, 0))
              .toList());
      left.leave(script, "the old command would have refused it");
      return;
    }
    Uncertain.unless(
        alone.reading().mistakes().isEmpty(),
        alone.reading().mistakes().stream()
            .map(mistake -> mistake.diagnostic().message())
            .findFirst()
            .orElse(""));
    Surroundings around =
        new Surroundings(
            survey.variablesReadFor(script),
            offset -> graph.isExplained(script, offset),
            graph.uses().isRunDirectly(script));
    List<TranslatedJob> submitted =
        submitters.stream().flatMap(call -> call.jobsOf(script)).toList();
    Optional<Diagnostic> ownOutput =
        ownOutputs.firstUse(script, submitted.isEmpty() ? List.of(alone) : submitted);
    if (ownOutput.isPresent()) {
      Uncertain.unless(submitted.isEmpty(), ownOutput.get().message());
      script.report(ownOutput.get());
    }
    plans.put(script, new JobScript(script, alone, submitted, delivery, around, choices));
  }

  /**
   * A script's variables are renamed before anything copies them, and inner scripts come before the
   * calls that hold them.
   */
  private void write() {
    int count = left.count();
    variableUses = new VariableUses(pipeline, graph);
    plans.values().forEach(JobScript::renameVariables);
    graph.lookups().forEach(lookup -> attempt(lookup, lookup::rename));
    List<Script> innermostFirst = new ArrayList<>(graph.scripts());
    Collections.reverse(innermostFirst);
    // A variable's assignments may lie in any file, so no file is finished before all calls are.
    for (Script script : innermostFirst) {
      List<OldCall> calls = new ArrayList<>(callsIn.getOrDefault(script, List.of()));
      Collections.reverse(calls);
      calls.forEach(call -> attempt(call, () -> rewrite(call)));
      if (script.maker().isPresent()) {
        finish(script);
      }
    }
    innermostFirst.stream().filter(script -> script.maker().isEmpty()).forEach(this::finish);
    if (left.count() == count) {
      graph
          .submissions()
          .forEach((call, submission) -> attempt(call, submission::requireSameEdits));
      RepeatedCommands repeated = new RepeatedCommands(pipeline.unknowns());
      graph
          .submissions()
          .forEach((call, submission) -> attempt(call, () -> repeated.requireNone(submission)));
    }
  }

  private void finish(Script script) {
    attempt(
        script,
        () -> {
          Optional.ofNullable(plans.get(script)).ifPresent(JobScript::writeHeader);
          Set<Map<Range, String>> conditional = new HashSet<>();
          for (SubmitCall submission : graph.submittersOf(script)) {
            conditional.add(submission.conditionalDirectives(this));
            submission
                .movedLines()
                .forEach(
                    line -> script.edits().replace(line.range().start(), line.range().end(), ""));
          }
          Uncertain.unless(
              conditional.size() <= 1, "its calls need other directives under one condition");
          conditional.forEach(
              lines ->
                  lines.forEach(
                      (range, text) -> script.edits().replace(range.start(), range.end(), text)));
          script.finish();
        });
  }

  private void rewrite(OldCall call) throws Uncertain {
    Uncertain.unless(
        !call.script().isCopied(call.range().start()),
        "it stands within the options or the script of another call");
    SubmitCall submission = graph.submissions().get(call);
    if (submission == null) {
      new OtherCalls(call, facts).rewrite(survey.isAnswerRead(call), survey.readsTaskNumbers());
    } else {
      submission.rewrite(this, survey.replyOf(submission), survey.readsJobNames());
    }
  }

  private void attempt(OldCall call, Step step) {
    try {
      if (!left.has(call)) {
        step.run();
      }
    } catch (Uncertain doubt) {
      left.leave(call, doubt.reason());
    }
  }

  private void attempt(Script script, Step step) {
    try {
      if (!left.has(script)) {
        step.run();
      }
    } catch (Uncertain doubt) {
      left.leave(script, doubt.reason());
    }
  }

  @Override
  public JobScript planOf(Script script) {
    return requireNonNull(plans.get(script));
  }

  @Override
  public List<TranslatedJob> parentsOf(OldCall call) {
    // Only which options a parent has matters, and whether it sets limits.
    Set<List<?>> seen = new HashSet<>();
    return parents.computeIfAbsent(
        call.script().host(),
        any ->
            graph
                .uses()
                .jobsAround(call)
                .map(plans::get)
                .filter(Objects::nonNull)
                .flatMap(plan -> plan.jobs().stream())
                .filter(
                    job ->
                        seen.add(
                            List.of(
                                job.setsLimits(),
                                job.options().stream().map(SbatchOption::name).toList())))
                .toList());
  }

  @Override
  public boolean mayHaveOwnLimits(OldCall call) {
    return limits.mayBeSetBefore(call)
        || parentsOf(call).stream().anyMatch(TranslatedJob::setsLimits);
  }

  @Override
  public boolean ownsWholly(OptionVariable variable) {
    return variableUses.areAllInCalls(variable);
  }

  @Override
  public boolean passesOnByName(OptionVariable variable) {
    return variableUses.includePassingOn(variable);
  }

  @Override
  public boolean assign(OptionVariable variable, TracedValues.Assigned assignment, String text)
      throws Uncertain {
    Uncertain.unless(
        !left.has(assignment.script()), "its options are set in a script that is left");
    String earlier = assigned.putIfAbsent(assignment, text);
    Uncertain.unless(
        earlier == null || earlier.equals(text),
        variable.standIn() + " means other options for another call");
    return earlier == null;
  }

  boolean isRewritten(OldCall call) {
    return !left.has(call);
  }

  Translation translationOf(PipelineFile file) {
    Script script = pipeline.byFile().get(file);
    if (script == null) {
      return file.fault()
          .map(fault -> Translation.refused(List.of(fault)))
          .orElse(Translation.skipped(List.of()));
    } else if (refused.containsKey(script)) {
      return Translation.refused(refused.get(script));
    }
    return FileTranslation.of(file, script.file(), plans.containsKey(script));
  }
}
