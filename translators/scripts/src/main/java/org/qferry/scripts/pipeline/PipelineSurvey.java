package org.qferry.scripts.pipeline;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.request.Labels;
import org.qferry.model.site.Site;
import org.qferry.model.source.Span;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.Replies;
import org.qferry.scripts.call.submit.SubmitCall;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.job.JobVariables;
import org.qferry.scripts.job.KnownDirectories;
import org.qferry.scripts.job.PipelineFacts;
import org.qferry.scripts.job.RunTimeDependencies;
import org.qferry.scripts.job.TranslatedJob;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Evaluation;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/** What holds of a pipeline as a whole, and bears on how each part of it is translated. */
final class PipelineSurvey {
  private static final LinePattern PBS_ARRAY =
      LinePattern.of("(qsub.*|#PBS.*|=[\"'].*|^\\s*)\\B-[tJ] *\"?[0-9$]", "-t", "-J");
  private static final LinePattern LSF_ARRAY =
      LinePattern.of(
          "-J[ \t]*(\"[^\"\n]{0,200}\"?|'[^'\n]{0,200}'?|\\S{0,200})\\[|\\[1-[0-9$]+.{0,40}]\"",
          "-J",
          "[1-");
  private static final LinePattern COPIED_JOB_ID =
      LinePattern.of("(?m)^[^#\n]*?(=\\S*|echo .*)PBS_JOBID", "PBS_JOBID");
  private static final LinePattern LSF_REPORT =
      LinePattern.of(
          "(grep|awk|sed|=~).*(Successfully completed|\\bExited\\b|The output\\b|CPU time|Max (Memory|Swap)|Started at|Results reported)|Successfully completed\\.|Exited with exit code|Resource usage summary|TERM_(MEM|RUN)LIMIT",
          "Successfully",
          "Exited",
          "The output",
          "CPU time",
          "Max ",
          "Started at",
          "Results reported",
          "Resource usage",
          "TERM_");

  private static final LinePattern TASK_NUMBER = LinePattern.of("PBS_V?NODENUM|PBS_TASKNUM", "NUM");

  private final PipelineScripts pipeline;
  private final CallGraph graph;
  private final LeftParts left;
  private final TranslateOptions choices;

  private final KnownDirectories directories;

  private final boolean hasPbsArrays;
  private final boolean hasLsfArrays;
  private final boolean copiesJobId;
  private final Set<OldCall> needWholeId = new HashSet<>();
  private final CallAnswers answers;
  private final Set<Script> strayReaders;
  private final Set<String> readByStrays;
  private final boolean readsTaskNumbers;
  private final boolean readsJobNames;
  private final Map<Script, Set<String>> variables = new HashMap<>();
  private final Map<Script, Set<String>> variablesInStrings = new HashMap<>();
  private boolean leavesPbsCalls;

  PipelineSurvey(PipelineScripts pipeline, CallGraph graph, TranslateOptions choices) {
    this.pipeline = pipeline;
    this.graph = graph;
    this.left = graph.left();
    this.choices = choices;
    // A script is usually submitted from where it lies, or from where its caller does.
    Map<String, Boolean> inTree = new HashMap<>();
    Set<String> seen = new HashSet<>();
    List<PipelineFile> places =
        Stream.concat(
                graph.submissions().keySet().stream().map(OldCall::script),
                graph.jobs().keySet().stream().filter(job -> graph.submittersOf(job).isEmpty()))
            .map(pipeline::fileOf)
            .filter(
                file -> seen.add(file.location().substring(0, file.location().lastIndexOf('/'))))
            .toList();
    this.directories =
        new KnownDirectories(
            graph.scripts(),
            pipeline.values(),
            pipeline.unknowns(),
            path ->
                inTree.computeIfAbsent(
                    path, any -> places.stream().anyMatch(file -> file.isDirectory(path))));
    boolean hasCalls = !graph.calls().isEmpty();
    this.hasPbsArrays = hasCalls && pipeline.contains(PBS_ARRAY);
    this.hasLsfArrays = hasCalls && pipeline.contains(LSF_ARRAY);
    this.copiesJobId = hasCalls && pipeline.contains(COPIED_JOB_ID);
    this.answers = new CallAnswers(pipeline, graph, hasPbsArrays);
    graph.submissions().keySet().stream().filter(answers::needsWholeId).forEach(needWholeId::add);
    Set<Script> callers =
        graph.calls().stream().map(call -> call.script().host()).collect(Collectors.toSet());
    // Something names these, so a job may reach them through a variable.
    this.strayReaders =
        pipeline.byFile().values().stream()
            .filter(
                script ->
                    !graph.jobs().containsKey(script)
                        && !graph.uses().isRunByAJob(script)
                        && graph.uses().isNamed(script))
            .filter(script -> !callers.contains(script))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    this.readByStrays =
        strayReaders.stream().flatMap(this::variablesIn).collect(Collectors.toSet());
    this.readsTaskNumbers = hasCalls && pipeline.contains(TASK_NUMBER);
    this.readsJobNames = graph.calls().stream().anyMatch(call -> call.name().equals("bjobs"));
  }

  PipelineFacts facts() {
    leavesPbsCalls = graph.calls().stream().anyMatch(call -> call.isOfPbs() && left.has(call));
    boolean keepsOldIds = leavesPbsCalls || needWholeId.stream().anyMatch(call -> !left.has(call));
    return new PipelineFacts(
        choices,
        pipeline.unknowns(),
        pipeline.values(),
        directories,
        keepsOldIds,
        filesWithOldIds(),
        copiesJobId,
        hasPbsArrays,
        hasLsfArrays);
  }

  /** Those that take an id of the old form straight from a call. */
  private Set<Script> filesWithOldIds() {
    return graph.calls().stream()
        .filter(
            call ->
                call.isOfPbs()
                    && call.submits().isPresent()
                    && (left.has(call) || needWholeId.contains(call)))
        .filter(call -> call.command().isEmpty() || answers.isReadByOwnScript(call))
        .map(call -> call.script().file())
        .collect(Collectors.toSet());
  }

  /** Leaves the calls whose jobs some other part needs to be the old system's. */
  void leaveWhatOthersNeed() {
    if (graph.submissions().isEmpty()) {
      return;
    }
    Optional<OldCall> usesGroups =
        graph.calls().stream()
            .filter(
                call ->
                    left.has(call)
                        && call.submits().isEmpty()
                        && (call.name().matches("bg.*|bjgroup") || call.text().contains(" -g")))
            .findFirst();
    boolean readsReports = pipeline.contains(LSF_REPORT);
    AwaitedFiles awaited = new AwaitedFiles(pipeline, graph);
    for (SubmitCall submission : graph.submissions().values()) {
      OldCall call = submission.call();
      if (call.script().isEvaluatedAs(Evaluation.Kind.SHOWN)
          && (graph.uses().isNamed(call.script().host())
              || graph.jobs().containsKey(call.script().host()))) {
        left.leave(call, "it is printed, and a program may read that");
      } else if (call.outlets().anyMatch(Replies::comparesStatusOf)
          && submission.jobs().noneMatch(job -> job.header().has("--wait"))) {
        left.leave(call, "the script looks for an exit status that sbatch never has");
      } else if (waitsByElement(submission)
          && !(submission.jobs().allMatch(TranslatedJob::isArray) && arraysStartAtOne())) {
        left.leave(call, "LSF pairs two arrays' elements by their order, and Slurm by their index");
      } else if (submission.jobs().anyMatch(awaited::includeOutputOf)) {
        left.leave(call, "a loop waits for its output, which Slurm would make at the job's start");
      } else if (!call.isOfPbs() && readsReports) {
        left.leave(call, "the pipeline reads the report that LSF adds to a job's output");
      } else if (!call.isOfPbs()
          && usesGroups.isPresent()
          && submission.jobs().anyMatch(job -> job.request().has(Labels.JOB_GROUP))) {
        Span place = usesGroups.get().place();
        left.leave(
            call,
            "Slurm has no job groups, which %s:%d needs".formatted(place.path(), place.line()));
      }
    }
  }

  private boolean waitsByElement(SubmitCall submission) {
    return valuesOf("--dependency", submission)
        .flatMap(pipeline.unknowns()::behind)
        .map(word -> pipeline.unknowns().get(word).orElseThrow().written())
        .flatMap(text -> pipeline.values().of(text).stream())
        .anyMatch(text -> text.contains(RunTimeDependencies.EACH_ELEMENT));
  }

  private boolean arraysStartAtOne() {
    return graph.submissions().values().stream()
        .flatMap(submission -> valuesOf("--array", submission))
        .allMatch(indexes -> indexes.matches("1(-[^,:]+)?"));
  }

  private static Stream<String> valuesOf(String option, SubmitCall submission) {
    return submission
        .jobs()
        .flatMap(job -> job.options().stream())
        .filter(each -> each.name().equals(option))
        .map(SbatchOption::value);
  }

  /** The words that make a call answer as it used to, if anything needs that. */
  List<String> replyOf(SubmitCall submission) throws Uncertain {
    OldCall call = submission.call();
    if (!call.isOfPbs()) {
      return isAnswerRead(call) ? Replies.asBefore(call, Optional.empty()) : List.of();
    }
    boolean isWhole = needWholeId.contains(call);
    List<Boolean> arrays = submission.jobs().map(TranslatedJob::isArray).distinct().toList();
    if (!isWhole && !(leavesPbsCalls && arrays.contains(true) && isAnswerRead(call))) {
      return List.of();
    }
    Optional<String> server =
        choices.site().flatMap(site -> site.get(Site.SERVER_NAME)).map(name -> "." + name);
    Uncertain.unless(
        arrays.size() == 1, "whether it prints an array's id is known only when it runs");
    Uncertain.unless(
        server.isPresent() || !isWhole,
        "the script takes the job's id apart or passes it on, and only --site gives the server's name");
    return Replies.asBefore(call, Optional.of((arrays.get(0) ? "[]" : "") + server.orElse("")));
  }

  /**
   * The old variables in the programs that a job may run, and in the strings from which its script
   * is made.
   */
  Set<String> variablesReadFor(Script job) {
    Set<String> names = new HashSet<>(readByStrays);
    graph.uses().programsOf(job).stream().flatMap(this::variablesIn).forEach(names::add);
    if (graph.uses().isRunDirectly(job)) {
      // Whoever runs it may set them, as the old system would have.
      variablesIn(job).filter(pipeline.values()::isAssigned).forEach(names::add);
    }
    for (SubmitCall submission : graph.submittersOf(job)) {
      Script caller = submission.call().script();
      boolean isPutTogether =
          job.maker().isPresent()
              ? pipeline.unknowns().occurIn(job.raw())
              : submission.copiesScript();
      if (isPutTogether && !caller.equals(job)) {
        names.addAll(variablesInStrings.computeIfAbsent(caller, this::unexpandedVariablesIn));
      }
    }
    return names;
  }

  private Stream<String> variablesIn(Script script) {
    return variables
        .computeIfAbsent(
            script,
            any ->
                ownVariables(script).map(name -> name.in(script.raw())).collect(Collectors.toSet()))
        .stream();
  }

  private Set<String> unexpandedVariablesIn(Script script) {
    Set<Range> expanded = new HashSet<>(script.syntax().variables());
    return ownVariables(script)
        .filter(name -> !expanded.contains(name))
        .map(name -> name.in(script.raw()))
        .collect(Collectors.toSet());
  }

  /** Not those of the job scripts that it makes, nor those that it sets for itself. */
  Stream<Range> ownVariables(Script script) {
    Set<Range> expanded = new HashSet<>(script.syntax().variables());
    return script
        .find(JobVariables.NAME)
        .filter(name -> expanded.contains(name) || !graph.isExplained(script, name.start()))
        .filter(name -> !script.raw().startsWith("=", name.end()));
  }

  boolean isServed(Script reader) {
    return graph.uses().isRunByAJob(reader)
        || (strayReaders.contains(reader) && !graph.jobs().isEmpty());
  }

  boolean readsTaskNumbers() {
    return readsTaskNumbers;
  }

  boolean isAnswerRead(OldCall call) {
    return answers.isRead(call);
  }

  boolean readsJobNames() {
    return readsJobNames;
  }
}
