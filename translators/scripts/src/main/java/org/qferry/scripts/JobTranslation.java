package org.qferry.scripts;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.options.ScriptChecks;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Resources;
import org.qferry.model.request.value.Export;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.body.Body;
import org.qferry.scripts.body.Calls;
import org.qferry.scripts.body.NestedScripts;
import org.qferry.scripts.body.Variables;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.header.SbatchWriter;
import org.qferry.scripts.header.SetupStep;
import org.qferry.scripts.shell.Language;

/** The translation of one script whose dialect is known, and whose line ends are Unix's. */
final class JobTranslation {
  /** Job scripts within job scripts. */
  private static final int DEEPEST_NESTING = 4;

  /** What sbatch's own reader of old directives looks for, even below the first command. */
  private static final List<String> LIVE_MARKERS = List.of("#PBS", "#BSUB");

  private static final Origin ADDED = new Origin.Default("qferry");

  private final SourceFile script;
  private final TranslateOptions choices;
  private final int depth;
  private final List<Diagnostic> findings = new ArrayList<>();

  JobTranslation(SourceFile script, TranslateOptions choices, int depth) {
    this.script = script;
    this.choices = choices;
    this.depth = depth;
  }

  Translation ofJob(Dialect dialect, Predicate<String> isDirectory) {
    Reading reading = JobReaders.of(dialect).read(script, choices.context(isDirectory));
    findings.addAll(reading.diagnostics());
    if (!reading.mistakes().isEmpty()) {
      return Translation.refused(findings);
    }
    SbatchHeader job = SbatchWriter.write(reading, choices);
    Interpreter interpreter = Interpreter.of(script, job.request());
    interpreter.finding().ifPresent(findings::add);
    Body body = new Body(script, interpreter.language());
    job.diagnostics().forEach(this::report);
    noteSiteDefaults(job);
    List<String> setup = setup(job, body);
    Variables variables = new Variables(body, job, choices);
    variables.rename();
    NestedScripts nested = translateCalls(body);
    setup.addAll(variables.definitions(nested));

    // A directive in a string is part of that string, whatever bsub made of it.
    List<Directive> directives =
        reading.directives().stream()
            .filter(d -> body.isComment(script.raw().indexOf('#', d.start())))
            .toList();
    HeaderEditor header = new HeaderEditor(script, directives, body.edits());
    disableOthers(dialect, header);
    List<SbatchOption> options = new ArrayList<>(job.options());
    if (variables.countsTasks() && !job.request().has(Resources.CHUNKS)) {
      options.add(new SbatchOption("--ntasks", "1", ADDED));
    }
    if (leavesLiveMarkers(directives, nested)) {
      options.add(new SbatchOption("--ignore-pbs", "", ADDED));
    }
    header.write(interpreter.added(), options, findings, setup);
    return finish(body);
  }

  /** Of a script that is no job itself, but submits some. */
  Translation ofDriver(Body body) {
    translateCalls(body);
    return finish(body);
  }

  private NestedScripts translateCalls(Body body) {
    NestedScripts nested = new NestedScripts(body, choices);
    nested.translate(
        (inner, dialect) ->
            depth < DEEPEST_NESTING
                ? new JobTranslation(inner, choices, depth + 1).ofJob(dialect, path -> false)
                : Translation.refused(List.of()));
    new Calls(body, choices, nested).translate();
    return nested;
  }

  private Translation finish(Body body) {
    findings.addAll(body.diagnostics());
    return Translation.of(Bytes.ofRaw(body.edits().result()), findings);
  }

  private List<String> setup(SbatchHeader job, Body body) {
    List<SetupStep> steps = new ArrayList<>();
    job.move().filter(move -> !body.setsOwnDirectory()).ifPresent(steps::add);
    steps.addAll(job.setup());
    List<String> lines = new ArrayList<>();
    if (!job.request().get(Launch.EXPORT).orElse(Export.ALL).all() && body.language().isShell()) {
      // Otherwise srun and mpirun would withhold the job's own variables from its tasks.
      lines.add((body.language() == Language.CSH ? "unsetenv" : "unset") + " SLURM_EXPORT_ENV");
    }
    for (SetupStep step : steps) {
      String line = step.lines().get(body.language());
      if (line != null) {
        lines.add(line);
      } else {
        report(
            TranslateCode.NOT_TRANSLATED.warning(
                step.origin(),
                "no #SBATCH line can ask for "
                    + step.purpose()
                    + ", and in this script's language no line is added for it"));
      }
    }
    return lines;
  }

  private void noteSiteDefaults(SbatchHeader job) {
    for (SbatchOption option : job.options()) {
      if (option.origin() instanceof Span span && !span.path().equals(script.path())) {
        report(
            TranslateCode.SITE_DEFAULT.note(
                span, option.asShellWord() + " comes from " + span.path() + ":" + span.line()));
      }
    }
  }

  /** The old command read only its own directives, so only they say what the job was. */
  private void disableOthers(Dialect dialect, HeaderEditor header) {
    for (Dialect other : EnumSet.complementOf(EnumSet.of(dialect))) {
      List<Directive> foreign = Directives.inHeader(other, script);
      foreign.forEach(header::disable);
      foreign.stream()
          .findFirst()
          .ifPresent(
              first ->
                  report(
                      ScriptCode.FOREIGN_DIRECTIVE.warning(
                          ScriptChecks.place(first, script),
                          "these directives are for another system, and are disabled in favour of the translated ones")));
    }
  }

  private boolean leavesLiveMarkers(List<Directive> replaced, NestedScripts nested) {
    Set<Integer> gone =
        replaced.stream()
            .filter(d -> d.place() != Directive.Place.HERE_DOCUMENT)
            .map(Directive::start)
            .collect(Collectors.toSet());
    String raw = script.raw();
    for (int at = raw.indexOf("\n#"); at >= 0; at = raw.indexOf("\n#", at + 1)) {
      int line = at + 1;
      if (LIVE_MARKERS.stream().anyMatch(marker -> raw.startsWith(marker, line))
          && !gone.contains(line)
          && !nested.isTranslated(line)) {
        return true;
      }
    }
    return false;
  }

  /** Every finding points into the script, even one about what the script leaves unsaid. */
  private void report(Diagnostic finding) {
    boolean isInScript = finding.place() instanceof Span span && span.path().equals(script.path());
    findings.add(
        isInScript
            ? finding
            : new Diagnostic(
                finding.code(),
                finding.severity(),
                script.span(0, 0),
                finding.message(),
                finding.remedy()));
  }
}
