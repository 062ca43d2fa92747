package org.qferry.scripts.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Dialect;
import org.qferry.scripts.call.CommandMentions;
import org.qferry.scripts.call.OldCall;
import org.qferry.scripts.call.arguments.SubmitArguments;
import org.qferry.scripts.call.source.GeneratedFile;
import org.qferry.scripts.call.source.Markers;
import org.qferry.scripts.call.source.ScriptSource;
import org.qferry.scripts.call.source.SedCommand;
import org.qferry.scripts.call.submit.SubmitCall;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.job.Delivery;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;

/**
 * Finds a pipeline's calls and job scripts, and follows each call to the scripts that it submits.
 */
final class CallGraph {
  /** Job scripts within job scripts. */
  private static final int DEEPEST_NESTING = 6;

  private record Unresolved(SubmitCall call, ScriptSource source) {}

  private final PipelineScripts pipeline;
  private final TracedValues values;
  private final LeftParts left = new LeftParts();

  /** An outer one comes before those that it makes. */
  private final Map<Script, BitSet> explained = new LinkedHashMap<>();

  private final Deque<Script> unread = new ArrayDeque<>();
  private final Deque<Unresolved> unresolved = new ArrayDeque<>();
  private final List<OldCall> calls = new ArrayList<>();
  private final List<OldCall> lookups = new ArrayList<>();
  private final Map<OldCall, SubmitCall> submissions = new LinkedHashMap<>();
  private final Map<Script, Dialect> jobs = new LinkedHashMap<>();
  private final Map<Script, Set<SubmitCall>> submitters = new HashMap<>();
  private final Map<GeneratedFile, Set<Script>> originals = new HashMap<>();
  private final Map<GeneratedFile, Script> written = new HashMap<>();
  private final Set<Script> generatedScripts = new LinkedHashSet<>();
  private final Set<ShellCommand> understood = Collections.newSetFromMap(new IdentityHashMap<>());
  private final FileUses uses;
  private final boolean namesOldCommands;

  /**
   * @param assumed the dialect of scripts that look like jobs and have no directives
   */
  CallGraph(PipelineScripts pipeline, Optional<Dialect> assumed, boolean isNamedAlone) {
    this.pipeline = pipeline;
    this.values = pipeline.values();
    this.namesOldCommands =
        pipeline.byFile().values().stream().map(Script::raw).anyMatch(OldCall::isNamedIn);
    pipeline
        .byFile()
        .forEach(
            (file, script) -> {
              add(script);
              file.header()
                  .or(() -> file.isSlurm() ? Optional.empty() : belowACommand(script))
                  .ifPresent(dialect -> jobs.put(script, dialect));
            });
    while (!unread.isEmpty() || !unresolved.isEmpty()) {
      if (unread.isEmpty()) {
        resolve(unresolved.remove());
      } else {
        read(unread.remove());
      }
    }
    Set<Script> callers =
        calls.stream()
            .filter(call -> call.submits().isPresent())
            .map(OldCall::script)
            .collect(Collectors.toSet());
    if (namesOldCommands) {
      explained.forEach(
          (script, known) ->
              CommandMentions.in(script, known, callers.contains(script), values)
                  .forEach(this::mention));
    }
    written.forEach(
        (file, script) -> {
          if (script.evaluation().isPresent() && pipeline.generated().isAddedToOtherwise(file)) {
            left.leave(script, file.name() + " may be edited or added to under another name");
          }
        });
    this.uses = new FileUses(pipeline, this);
    for (Script script : assumed.isPresent() ? pipeline.byFile().values() : List.<Script>of()) {
      boolean readsVariables =
          script.syntax().variables().stream()
              .anyMatch(name -> name.in(script.raw()).matches("(PBS|LSB?)_\\w+"));
      if (script.language().isShell()
          && !pipeline.fileOf(script).isSlurm()
          && (isNamedAlone || (readsVariables && !uses.isNamed(script)))) {
        jobs.putIfAbsent(script, assumed.get());
      }
    }
    uses.tie(left);
  }

  /**
   * A shell script is a job even if its directives come too late, unless they are text that it
   * prints.
   */
  private static Optional<Dialect> belowACommand(Script script) {
    return Stream.concat(Profiles.with(Trait.READS_LATE_DIRECTIVES), Profiles.with(Trait.LEGACY))
        .filter(dialect -> script.language().isShell())
        .filter(
            dialect ->
                Directives.of(dialect, script.source()).stream()
                    .anyMatch(
                        each ->
                            each.place() == Directive.Place.BODY
                                && script.isComment(script.raw().indexOf('#', each.start()))))
        .findFirst();
  }

  private void add(Script script) {
    if (explained.putIfAbsent(script, new BitSet()) == null) {
      unread.add(script);
    }
  }

  private void read(Script script) {
    List<GeneratedFile> files = GeneratedFile.in(script);
    GeneratedFile.ofFunctions(script).forEach(pipeline.generated()::add);
    for (GeneratedFile file : files) {
      pipeline.generated().add(file);
      try {
        if (file.showsDirectives() && file.source() instanceof ScriptSource.Made made) {
          Optional<Dialect> dialect = PipelineFile.mostInHeader(made.script().source());
          if (dialect.isPresent()) {
            adopt(file, made.script());
            jobs.put(made.script(), dialect.get());
            Markers.requireAllShown(made.script(), dialect.get(), values, List.of());
          }
        }
      } catch (Uncertain doubt) {
        // Directives that no job accounts for are reported in the end.
        Optional.ofNullable(written.get(file)).ifPresent(job -> left.leave(job, doubt.reason()));
      }
    }
    if (namesOldCommands && depthOf(script) < DEEPEST_NESTING) {
      for (EvaluatedTexts.Text text : EvaluatedTexts.in(script, files, values)) {
        add(text.script());
        explain(script, text.stretches().stream());
        understood.addAll(text.commands());
        text.file().ifPresent(file -> written.put(file, text.script()));
      }
    }
    for (OldCall call : OldCall.in(script, values)) {
      if (understood.contains(call.command().orElseThrow())) {
        continue;
      }
      calls.add(call);
      if (script.evaluation().isPresent()) {
        // Its edits may turn out to have no spelling in the outer script.
        Stream.iterate(
                script, each -> each.evaluation().isPresent(), each -> each.maker().orElseThrow())
            .forEach(text -> left.follow(text, call));
      }
      explain(script, Stream.of(call.range()));
      try {
        if (call.submits().isPresent()) {
          follow(call);
        }
      } catch (Uncertain doubt) {
        left.leave(call, doubt.reason());
      }
    }
  }

  private void adopt(GeneratedFile file, Script script) throws Uncertain {
    requireShallow(script);
    add(script);
    written.put(file, script);
    generatedScripts.add(script);
    explain(file.script(), file.stretches());
    understood.addAll(file.writers());
  }

  private static void requireShallow(Script script) throws Uncertain {
    Uncertain.unless(
        depthOf(script) <= DEEPEST_NESTING, "job scripts lie too deep within each other");
  }

  private static long depthOf(Script script) {
    return Stream.iterate(
            Optional.of(script), Optional::isPresent, each -> each.flatMap(Script::maker))
        .count();
  }

  private void follow(OldCall call) throws Uncertain {
    Script caller = call.script();
    ShellCommand command = call.command().orElseThrow();
    values
        .assignments(caller.value(command.words().get(0)))
        .forEach(each -> explain(each.script(), Stream.of(each.assignment().range())));
    call.function().ifPresent(function -> explain(function.script(), Stream.of(function.range())));
    SubmitArguments arguments = new SubmitArguments(call, values);
    ScriptSource source = ScriptSource.of(arguments, values);
    SubmitCall submission = new SubmitCall(arguments, source, values);
    for (Markers.VariableLine line : submission.movedLines()) {
      values
          .assignments(line.standIn())
          .forEach(each -> explain(each.script(), Stream.of(each.assignment().range())));
    }
    if (source instanceof ScriptSource.Made made) {
      requireShallow(made.script());
      add(made.script());
      explain(
          caller, caller.stretchesOf(command).skip(submission.delivery() == Delivery.WRAP ? 0 : 1));
      if (submission.delivery() == Delivery.INPUT
          && command.input() instanceof ShellCommand.FromPipe pipe) {
        pipe.writers().forEach(writer -> explain(caller, caller.stretchesOf(writer)));
        understood.addAll(pipe.writers());
      }
      join(submission, made.script(), List.of());
      accept(submission);
    } else {
      unresolved.add(new Unresolved(submission, source));
    }
  }

  private void resolve(Unresolved named) {
    SubmitCall submission = named.call;
    try {
      if (named.source instanceof ScriptSource.InVariable held) {
        resolve(submission, held.content(), List.of(), 0);
      } else if (named.source instanceof ScriptSource.Named file) {
        resolve(
            submission,
            submission.call().script(),
            file,
            submission.call().command().orElseThrow(),
            0);
      }
      accept(submission);
    } catch (Uncertain doubt) {
      left.leave(submission.call(), doubt.reason());
    }
  }

  private void resolve(
      SubmitCall submission,
      Script user,
      ScriptSource.Named source,
      ShellCommand reader,
      int copies)
      throws Uncertain {
    Uncertain.unless(copies < DEEPEST_NESTING, "its script is copied too many times");
    understood.addAll(source.readers());
    GeneratedFiles generated = pipeline.generated();
    // A copy under the same name is the file itself.
    List<GeneratedFile> files =
        current(generated.submittedAs(user, source.name()), user, reader).stream()
            .filter(file -> !file.writers().contains(reader))
            .toList();
    boolean isGenerated =
        files.stream().anyMatch(file -> generated.isSpelledAs(file, source.name()));
    boolean mayBeInTree = files.isEmpty() || (!isGenerated && pipeline.has(user, source.name()));
    for (GeneratedFile file : files) {
      Uncertain.unless(
          generated.isSpelledAs(file, source.name())
              || file.looksLikeScript()
              || !(file.source() instanceof ScriptSource.Made)
              || (files.size() == 1 && !mayBeInTree),
          file.name() + " may be its script, or mere data");
    }
    for (Script script : mayBeInTree ? pipeline.at(user, source.name()) : List.<Script>of()) {
      Uncertain.unless(!pipeline.fileOf(script).isSlurm(), "its script is already Slurm's");
      join(submission, script, source.edits());
    }
    for (GeneratedFile file : files) {
      resolve(submission, file, source.edits(), copies);
      Uncertain.unless(
          !pipeline.generated().isAddedToOtherwise(file),
          file.name() + " may be added to under another name");
    }
  }

  private void resolve(
      SubmitCall submission, GeneratedFile file, List<SedCommand> later, int copies)
      throws Uncertain {
    if (file.source() instanceof ScriptSource.Made made) {
      Uncertain.unless(later.isEmpty(), "its script is edited by sed after it is made");
      adopt(file, made.script());
      join(submission, made.script(), List.of());
    } else if (file.source() instanceof ScriptSource.Named copied) {
      submission.markCopied();
      List<SedCommand> edits = Stream.concat(copied.edits().stream(), later.stream()).toList();
      resolve(
          submission,
          file.script(),
          new ScriptSource.Named(copied.name(), edits, copied.readers()),
          file.writers().get(0),
          copies + 1);
      originals.computeIfAbsent(file, any -> new HashSet<>()).addAll(submission.scripts());
    }
  }

  /**
   * Of files that take turns under one name, the last before the reader, if that is sure to have
   * been written.
   */
  private static List<GeneratedFile> current(
      List<GeneratedFile> files, Script user, ShellCommand reader) {
    return files.stream()
        .filter(
            file -> file.script().equals(user) && file.writers().get(0).start() < reader.start())
        .reduce((a, b) -> b)
        .filter(
            last ->
                last.writers().get(0).block() == reader.block()
                    && files.stream().allMatch(file -> file.name().equals(last.name())))
        .map(List::of)
        .orElse(files);
  }

  private void join(SubmitCall submission, Script script, List<SedCommand> edits) throws Uncertain {
    OldCall call = submission.call();
    Dialect dialect = call.submits().orElseThrow();
    left.tie(call, script);
    submitters.computeIfAbsent(script, any -> new LinkedHashSet<>()).add(submission);
    Uncertain.unless(
        jobs.computeIfAbsent(script, any -> dialect) == dialect,
        "its script is written for another system");
    if (script.maker().isPresent() && submission.delivery() != Delivery.WRAP) {
      Markers.requireAllShown(script, dialect, values, submission.movedLines());
    }
    submission.add(script, edits);
  }

  private void accept(SubmitCall submission) {
    submissions.put(submission.call(), submission);
    understood.add(submission.call().command().orElseThrow());
  }

  private void mention(OldCall mention) {
    if (CommandMentions.isLookup(mention)) {
      lookups.add(mention);
      return;
    }
    calls.add(mention);
    left.leave(
        mention,
        mention.script().language().isShell()
            ? "it is not called directly"
            : "only shell scripts are rewritten");
  }

  private void explain(Script script, Stream<Range> stretches) {
    BitSet known = explained.computeIfAbsent(script, any -> new BitSet());
    stretches.forEach(range -> known.set(range.start(), range.end()));
  }

  /** Files and the scripts that they make. */
  Set<Script> scripts() {
    return explained.keySet();
  }

  /** Whether the text there is a call's name, or belongs to a script that this one makes. */
  boolean isExplained(Script script, int offset) {
    return requireNonNull(explained.get(script)).get(offset);
  }

  /** Whether it is a call that was followed, or helps to make or copy a job's script. */
  boolean isUnderstood(ShellCommand command) {
    return understood.contains(command);
  }

  List<OldCall> calls() {
    return calls;
  }

  /** The places that only ask whether an old command exists. */
  List<OldCall> lookups() {
    return lookups;
  }

  /** The calls that were followed to their scripts. */
  Map<OldCall, SubmitCall> submissions() {
    return submissions;
  }

  /** The job scripts, with their dialects. */
  Map<Script, Dialect> jobs() {
    return jobs;
  }

  Set<SubmitCall> submittersOf(Script script) {
    return submitters.getOrDefault(script, Set.of());
  }

  /** The script that it holds, or those of which it is a copy that is submitted. */
  Stream<Script> scriptsIn(GeneratedFile file) {
    return Stream.concat(
        Stream.ofNullable(written.get(file)), originals.getOrDefault(file, Set.of()).stream());
  }

  boolean writesJobs() {
    return !(written.isEmpty() && originals.isEmpty());
  }

  Set<Script> generatedScripts() {
    return generatedScripts;
  }

  LeftParts left() {
    return left;
  }

  FileUses uses() {
    return uses;
  }
}
