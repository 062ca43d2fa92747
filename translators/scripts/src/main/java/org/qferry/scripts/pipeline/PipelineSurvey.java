package org.qferry.scripts.pipeline;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.site.Site;
import org.qferry.model.source.Span;
import org.qferry.scripts.call.GeneratedFile;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.Replies;
import org.qferry.scripts.call.SubmitCall;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.job.JobVariables;
import org.qferry.scripts.job.KnownDirectories;
import org.qferry.scripts.job.PipelineFacts;
import org.qferry.scripts.job.TranslatedJob;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/** What holds of a pipeline as a whole, and bears on how each part of it is translated. */
final class PipelineSurvey {
  private static final Pattern PBS_ARRAY =
      Pattern.compile("(?:qsub|#PBS)(?:.|\\\\\n){0,400}? -[tJ] *\"?[0-9$]|=\"-t ");
  private static final Pattern LSF_ARRAY =
      Pattern.compile("-J[ \"'][^\n]{0,200}?\\[|\\[1-[0-9$]+.{0,40}]\"");
  private static final Pattern COPIED_JOB_ID =
      Pattern.compile("(?m)^[^#\n]*?(=\\S*|echo .*)PBS_JOBID");
  private static final Pattern LSF_REPORT =
      Pattern.compile(
          "(grep|awk|=~).*Successfully completed|Successfully completed\\.|Exited with exit code|Resource usage summary|TERM_(MEM|RUN)LIMIT");
  private static final Pattern TASK_NUMBER = Pattern.compile("PBS_V?NODENUM|PBS_TASKNUM");

  private final PipelineScripts pipeline;
  private final CallGraph graph;
  private final LeftParts left;
  private final TranslateOptions choices;

  private final KnownDirectories directories;

  private final boolean hasArrays;
  private final boolean copiesJobId;
  private final Set<OldCall> needWholeId = new HashSet<>();
  private final Set<Script> readByOthers = new HashSet<>();
  private final List<Script> strayReaders;
  private boolean leavesPbsCalls;

  PipelineSurvey(PipelineScripts pipeline, CallGraph graph, TranslateOptions choices) {
    this.pipeline = pipeline;
    this.graph = graph;
    this.left = graph.left();
    this.choices = choices;
    // A script is usually submitted from where it lies, or from where its caller does.
    List<PipelineFile> places =
        Stream.concat(
                graph.submissions().keySet().stream().map(OldCall::script),
                graph.jobs().keySet().stream().filter(job -> graph.submittersOf(job).isEmpty()))
            .map(pipeline::fileOf)
            .distinct()
            .toList();
    this.directories =
        new KnownDirectories(
            graph.scripts(),
            pipeline.values(),
            pipeline.unknowns(),
            path -> places.stream().anyMatch(file -> file.isDirectory(path)));
    boolean hasCalls = !graph.calls().isEmpty();
    this.hasArrays = hasCalls && (pipeline.contains(PBS_ARRAY) || pipeline.contains(LSF_ARRAY));
    this.copiesJobId = hasCalls && pipeline.contains(COPIED_JOB_ID);
    for (Script script : graph.scripts()) {
      for (ShellCommand command : script.syntax().commands()) {
        if (command.isCaptured() && hasCalls) {
          command.words().stream()
              .limit(2)
              .forEach(
                  word -> pipeline.namedIn(script, script.value(word)).forEach(readByOthers::add));
        }
      }
    }
    graph.submissions().keySet().stream()
        .filter(call -> call.isOfPbs() && Replies.needsWholeId(call, hasArrays))
        .forEach(needWholeId::add);
    // Something names these, so a job may reach them through a variable.
    this.strayReaders =
        pipeline.byFile().values().stream()
            .filter(
                script ->
                    !graph.jobs().containsKey(script)
                        && !graph.uses().isRunByAJob(script)
                        && graph.uses().isNamed(script))
            .filter(
                script -> graph.calls().stream().noneMatch(call -> call.script().equals(script)))
            .toList();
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
        copiesJobId,
        hasArrays);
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
    for (SubmitCall submission : graph.submissions().values()) {
      OldCall call = submission.call();
      Stream<String> texts =
          Stream.concat(Stream.of(call.text()), submission.scripts().stream().map(Script::raw));
      if (!call.isOfPbs() && readsReports) {
        left.leave(call, "the pipeline reads the report that LSF adds to a job's output");
      } else if (!call.isOfPbs()
          && usesGroups.isPresent()
          && (!submission.variables().isEmpty()
              || texts.anyMatch(text -> text.matches("(?s).*\\s-g\\s.*")))) {
        Span place = usesGroups.get().place();
        left.leave(
            call,
            "Slurm has no job groups, which %s:%d needs".formatted(place.path(), place.line()));
      }
    }
  }

  /** The words that make a call answer as it used to, if anything needs that. */
  List<String> replyOf(SubmitCall submission) throws Uncertain {
    OldCall call = submission.call();
    if (!call.isOfPbs()) {
      return Replies.mayBeRead(call) || readByOthers.contains(call.script())
          ? Replies.asBefore(call, Optional.empty())
          : List.of();
    }
    boolean isWhole = needWholeId.contains(call);
    List<Boolean> arrays = submission.jobs().map(TranslatedJob::isArray).distinct().toList();
    if (!isWhole && !(leavesPbsCalls && arrays.contains(true))) {
      return List.of();
    }
    Optional<String> server =
        choices.site().flatMap(site -> site.get(Site.SERVER_NAME)).map(name -> "." + name);
    Uncertain.unless(
        arrays.size() == 1, "whether it prints an array's id is known only when it runs");
    Uncertain.unless(
        server.isPresent() || !isWhole,
        "the script takes the job's id apart, and only --site gives the server's name");
    return Replies.asBefore(call, Optional.of((arrays.get(0) ? "[]" : "") + server.orElse("")));
  }

  /**
   * The old variables in the programs that a job may run, and in the strings from which its script
   * is made.
   */
  Set<String> variablesReadFor(Script job) {
    Set<String> names = new HashSet<>();
    Stream.concat(graph.uses().programsOf(job).stream(), strayReaders.stream())
        .forEach(
            program -> ownVariables(program).forEach(name -> names.add(name.in(program.raw()))));
    for (SubmitCall submission : graph.submittersOf(job)) {
      Script caller = submission.call().script();
      Set<Range> expanded = new HashSet<>(caller.syntax().variables());
      boolean isPutTogether =
          job.maker().isPresent()
              ? pipeline.unknowns().occurIn(job.raw())
              : !GeneratedFile.in(caller).isEmpty();
      ownVariables(caller)
          .filter(name -> isPutTogether && !caller.equals(job) && !expanded.contains(name))
          .forEach(name -> names.add(name.in(caller.raw())));
    }
    return names;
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
    return pipeline.contains(TASK_NUMBER);
  }

  boolean readsJobNames() {
    return graph.calls().stream().anyMatch(call -> call.name().equals("bjobs"));
  }
}
