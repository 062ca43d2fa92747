package org.qferry.scripts.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Dialect;
import org.qferry.model.source.Span;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.source.GeneratedFile;
import org.qferry.scripts.call.submit.SubmitCall;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Token;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;

/** What a pipeline does with its scripts besides submitting them: it may run, read or edit them. */
final class FileUses {
  private static final Pattern INTERPRETER = Pattern.compile("\\.|source|(ba|da|k|z|t?c)?sh");

  /** These do the same with a translated script. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "for|foreach|case|export|local|declare|readonly|set|setenv|\\[\\[?|test|chmod|ls|rm|cd|mkdir|touch|cp|mv|ln|rsync|tar|git|"
              + "dirname|basename|readlink|realpath|echo|printf|done|fi|-[a-z]");

  /** Stands for all the job scripts that the pipeline names and is not seen to submit. */
  private record AnyScript(Dialect dialect) {}

  private record Reading(Script script, Span place) {}

  private final PipelineScripts pipeline;
  private final CallGraph graph;
  private final Map<Script, Set<Script>> runners = new HashMap<>();
  private final List<Reading> readings = new ArrayList<>();
  private final Set<Script> plainScripts = new HashSet<>();
  private final Set<Script> named = new HashSet<>();
  private final Map<Script, Set<Script>> programs = new HashMap<>();
  private final Map<Script, List<Script>> jobsRunning = new HashMap<>();

  FileUses(PipelineScripts pipeline, CallGraph graph) {
    this.pipeline = pipeline;
    this.graph = graph;
    pipeline.byFile().keySet().forEach(file -> pipeline.namedByFile(file).forEach(named::add));
    boolean hasOthers = graph.scripts().size() > 1;
    for (Script script : hasOthers ? graph.scripts() : Set.<Script>of()) {
      script.syntax().commands().stream()
          .filter(command -> !graph.isUnderstood(command))
          .forEach(command -> examine(script, command));
      if (!script.language().isShell()) {
        pipeline
            .namedByFile(pipeline.fileOf(script))
            .forEach(other -> readings.add(new Reading(other, placeOfName(script, other))));
      }
    }
  }

  private static Span placeOfName(Script script, Script other) {
    String path = other.source().path();
    int at = Math.max(0, script.raw().indexOf(path.substring(path.lastIndexOf('/') + 1)));
    return script.place(at, at);
  }

  private void examine(Script script, ShellCommand command) {
    if (graph.writesJobs()) {
      command.words().stream()
          .limit(command.name().matches("export|eval|xargs|parallel") ? Long.MAX_VALUE : 1)
          .flatMap(word -> word.literal().stream())
          .flatMap(word -> pipeline.generated().at(script, GeneratedFile.outputOf(word)).stream())
          .filter(file -> file.name().endsWith(GeneratedFile.outputOf("")))
          .flatMap(graph::scriptsIn)
          .forEach(
              other ->
                  readings.add(new Reading(other, script.place(command.start(), command.start()))));
    }
    if (TracedValues.takesArgumentsByNumber(script, command.name())) {
      // The commands in the function say what is done with them.
      return;
    }
    List<Token> words = new ArrayList<>(command.words());
    Token program = words.remove(0);
    if (INTERPRETER.matcher(command.name()).matches()) {
      program =
          words.stream()
              .filter(word -> !script.value(word).startsWith("-"))
              .findFirst()
              .orElse(program);
      words.remove(program);
    }
    String name = script.value(program);
    if (!name.contains(" ") && !HARMLESS.matcher(command.name()).matches()) {
      scriptsIn(script, name)
          .forEach(
              other -> runners.computeIfAbsent(other, any -> new HashSet<>()).add(script.host()));
    } else {
      words.add(program);
    }
    if (HARMLESS.matcher(command.name()).matches()
        || (command.name().equals("cat") && !command.isCaptured())) {
      return;
    }
    if (command.input() instanceof ShellCommand.FromFile file) {
      words.add(file.name());
    }
    Stream<String> texts =
        Stream.concat(
            words.stream().map(script::value),
            script.stretchesOf(command).skip(1).map(text -> text.in(script.raw())));
    texts
        .flatMap(text -> scriptsIn(script, text))
        .forEach(
            other ->
                readings.add(new Reading(other, script.place(command.start(), command.start()))));
  }

  private Stream<Script> scriptsIn(Script script, String text) {
    Stream<Script> generated =
        !graph.writesJobs()
            ? Stream.of()
            : Stream.of(text.split("[\\s;&|<>\"']+"))
                .flatMap(word -> pipeline.generated().at(script, word).stream())
                .flatMap(graph::scriptsIn);
    return Stream.concat(pipeline.namedIn(script, text), generated);
  }

  /** Says what must be left with what. */
  void tie(LeftParts left) {
    Set<Script> inJobs = new HashSet<>(graph.jobs().keySet());
    // So that a second translation leaves what the first did.
    pipeline
        .byFile()
        .forEach(
            (file, script) -> {
              if (file.isSlurm() || script.raw().contains("SLURM_")) {
                inJobs.add(script);
              }
            });
    List.copyOf(inJobs).forEach(job -> inJobs.addAll(programsOf(job)));
    runners.forEach(
        (script, by) -> {
          if (script.evaluation().isPresent()) {
            left.leave(script, "its lines are also run in a way that is not followed");
          }
          // Its directives are comments there, and its variables are those of the job that runs it.
          if (graph.jobs().containsKey(script)
              && by.stream()
                  .anyMatch(runner -> !runner.equals(script) && inJobs.contains(runner))) {
            if (graph.submittersOf(script).isEmpty()) {
              graph.jobs().remove(script);
              plainScripts.add(script);
            } else {
              left.leave(script, "a job also runs it as a plain script");
            }
          }
        });
    for (Script job : graph.jobs().keySet()) {
      programsOf(job)
          .forEach(
              program -> jobsRunning.computeIfAbsent(program, any -> new ArrayList<>()).add(job));
    }
    for (Reading reading : readings) {
      if (graph.jobs().containsKey(reading.script) || reading.script.evaluation().isPresent()) {
        left.leave(
            reading.script,
            reading.place,
            "the script is read, edited or submitted in a way that is not followed");
      }
    }
    for (OldCall call : graph.calls()) {
      if (graph.jobs().containsKey(call.script().host())) {
        left.follow(call.script().host(), call);
      }
      // A translated job has a login's PATH, which may lack the old commands.
      jobsAround(call)
          .filter(job -> !graph.submittersOf(job).isEmpty())
          .forEach(job -> left.follow(call, job));
      if (call.submits().isPresent() && !graph.submissions().containsKey(call)) {
        candidates(call).forEach(script -> left.follow(call, script));
      }
    }
    for (Script script : graph.jobs().keySet()) {
      if (graph.submittersOf(script).isEmpty()
          && (named.contains(script) || graph.generatedScripts().contains(script))) {
        left.follow(new AnyScript(requireNonNull(graph.jobs().get(script))), script);
      }
    }
  }

  /** The scripts that a call which was not followed may submit. */
  private Stream<?> candidates(OldCall call) {
    Script caller = call.script();
    String text =
        call.command()
            .map(command -> command.wordsAndInput().map(caller::value).collect(joining(" ")))
            .orElse(call.text());
    boolean namesItself =
        text.contains("$0")
            || caller.unknowns().in(text).stream()
                .anyMatch(
                    word ->
                        PipelineScripts.isOwnName(
                            caller.unknowns().get(word).orElseThrow().written()));
    List<Script> inText =
        Stream.concat(scriptsIn(caller, text), Stream.of(caller).filter(any -> namesItself))
            .filter(graph.jobs()::containsKey)
            .toList();
    boolean hasOwnScript =
        call.command()
            .map(command -> command.input() instanceof ShellCommand.FromHereDocument)
            .orElse(text.contains("<<"));
    if (!inText.isEmpty() || hasOwnScript) {
      return inText.stream();
    }
    // A job that works out which script to submit may well submit its own.
    Stream<Script> own =
        Stream.of(caller)
            .filter(
                any ->
                    call.command().isPresent()
                        && pipeline
                            .unknowns()
                            .get(text.substring(text.lastIndexOf(' ') + 1))
                            .isPresent());
    return Stream.concat(
        own.filter(
            script -> graph.jobs().containsKey(script) && graph.submittersOf(script).isEmpty()),
        Stream.of(new AnyScript(call.submits().orElseThrow())));
  }

  /** The job scripts from within which a call may be made. */
  Stream<Script> jobsAround(OldCall call) {
    return Stream.concat(
        Stream.of(call.script().host()).filter(graph.jobs()::containsKey),
        jobsRunning.getOrDefault(call.script().host(), List.of()).stream());
  }

  /** The files that a job may run, source or import, however indirectly. */
  Set<Script> programsOf(Script job) {
    return programs.computeIfAbsent(job, this::findPrograms);
  }

  private Set<Script> findPrograms(Script job) {
    Set<Script> found = new LinkedHashSet<>();
    Deque<Script> open = new ArrayDeque<>();
    (job.maker().isPresent()
            ? pipeline.namedIn(job, job.raw())
            : pipeline.namedByFile(pipeline.fileOf(job)))
        .forEach(open::add);
    for (SubmitCall submission : graph.submittersOf(job)) {
      Script caller = submission.call().script();
      submission
          .call()
          .command()
          .orElseThrow()
          .arguments()
          .forEach(word -> pipeline.namedIn(caller, caller.value(word)).forEach(open::add));
    }
    while (!open.isEmpty()) {
      Script next = open.remove();
      boolean isOnlySubmitted =
          graph.jobs().containsKey(next)
              && runners.getOrDefault(next, Set.of()).stream()
                  .noneMatch(runner -> runner.equals(job) || found.contains(runner));
      if (!next.equals(job) && !isOnlySubmitted && found.add(next)) {
        pipeline.namedByFile(pipeline.fileOf(next)).forEach(open::add);
      }
    }
    return found;
  }

  boolean isRunByAJob(Script script) {
    return jobsRunning.containsKey(script);
  }

  boolean isRunDirectly(Script script) {
    return runners.containsKey(script);
  }

  /** Whether it has directives, but a job runs it and nothing submits it. */
  boolean isPlainScript(Script script) {
    return plainScripts.contains(script);
  }

  boolean isNamed(Script script) {
    return named.contains(script);
  }

  /** The closest of each two files. */
  List<Pipeline.Link> links() {
    Map<List<Script>, Pipeline.Link.Kind> kinds = new LinkedHashMap<>();
    BiConsumer<List<Script>, Pipeline.Link.Kind> add =
        (ends, kind) -> kinds.putIfAbsent(ends.stream().map(Script::file).toList(), kind);
    for (SubmitCall submission : graph.submissions().values()) {
      submission.scripts().stream()
          .filter(script -> script.maker().isEmpty())
          .forEach(
              script ->
                  add.accept(
                      List.of(submission.call().script(), script), Pipeline.Link.Kind.SUBMITS));
    }
    pipeline
        .byFile()
        .forEach(
            (file, script) ->
                pipeline
                    .namedByFile(file)
                    .forEach(
                        other ->
                            add.accept(
                                List.of(script, other),
                                runners.getOrDefault(other, Set.of()).stream()
                                        .anyMatch(runner -> runner.file().equals(script.file()))
                                    ? Pipeline.Link.Kind.RUNS
                                    : Pipeline.Link.Kind.NAMES)));
    return kinds.entrySet().stream()
        .map(
            link ->
                new Pipeline.Link(
                    link.getKey().get(0).source().path(),
                    link.getKey().get(1).source().path(),
                    link.getValue()))
        .toList();
  }
}
