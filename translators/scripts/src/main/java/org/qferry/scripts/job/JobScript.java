package org.qferry.scripts.job;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
import org.qferry.model.source.Span;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/**
 * A script together with all the jobs that run it. It gets the directives and opening lines that
 * hold for all of them, and each call gives the rest.
 */
public final class JobScript {
  /** What sbatch's own reader of old directives looks for, even below the first command. */
  private static final LinePattern LIVE_MARKER =
      LinePattern.of("(?m)^#(PBS|BSUB)", "#PBS", "#BSUB");

  private static final Origin ADDED = new Origin.Default("qferry");

  private final Script script;
  private final TranslatedJob alone;
  private final List<TranslatedJob> jobs;
  private final boolean isSubmitted;
  private final Delivery delivery;
  private final Interpreter interpreter;
  private final JobVariables variables;
  private final List<Directive> directives;
  private final List<SbatchOption> header = new ArrayList<>();
  private final OpeningLines openingLines;
  private final List<Diagnostic> findings = new ArrayList<>();

  /**
   * @param alone the script with no options
   * @param submitted the jobs of the pipeline's calls. With none, the script is taken to be
   *     submitted by hand, and is translated even where the results may differ
   */
  public JobScript(
      Script script,
      TranslatedJob alone,
      List<TranslatedJob> submitted,
      Delivery delivery,
      Surroundings around,
      TranslateOptions choices)
      throws Uncertain {
    this.script = script;
    this.alone = alone;
    this.isSubmitted = !submitted.isEmpty();
    this.jobs = isSubmitted ? submitted : List.of(alone);
    this.delivery = delivery;
    Uncertain.unless(
        isSubmitted || script.conditionalLines().isEmpty(),
        "whether it gets some directives is known only when it is made");
    this.interpreter = interpreter();
    this.variables = new JobVariables(script, alone, submitted, around, choices);
    // A directive in a string is part of that string, whatever bsub made of it.
    this.directives =
        alone.reading().directives().stream()
            .filter(each -> script.isComment(script.raw().indexOf('#', each.start())))
            .toList();
    for (TranslatedJob job : submitted) {
      job.requireSameResults();
    }
    jobs.stream()
        .flatMap(
            job ->
                job.findings().stream()
                    .map(
                        finding ->
                            alone.findings().contains(finding) ? finding : job.asOfCall(finding)))
        .filter(
            finding ->
                !isSubmitted
                    || (finding.place() instanceof Span && !finding.is(TranslateCode.NO_ARRAY)))
        .distinct()
        .forEach(findings::add);
    chooseHeader();
    this.openingLines =
        new OpeningLines(
            script,
            interpreter.language(),
            alone,
            submitted,
            delivery,
            variables,
            around.isRunDirectly());
    findings.addAll(openingLines.findings());
    if (isSubmitted && !variables.obstacles().isEmpty()) {
      throw new Uncertain(variables.obstacles().get(0).message());
    }
  }

  private Interpreter interpreter() throws Uncertain {
    if (delivery == Delivery.WRAP) {
      return new Interpreter(Language.SH, Optional.empty(), Optional.empty());
    }
    List<Interpreter> all =
        jobs.stream()
            .map(job -> Interpreter.of(script.source(), job.request()))
            .distinct()
            .toList();
    Language language = all.get(0).language();
    Uncertain.unless(
        !isSubmitted
            || (all.size() == 1
                && language.isShell() == script.language().isShell()
                && (language == Language.CSH) == (script.language() == Language.CSH)),
        "its script's shell is chosen by the call");
    return all.get(0);
  }

  private List<SbatchOption> optionsOf(TranslatedJob job) {
    List<SbatchOption> options = new ArrayList<>(job.options());
    if (variables.countsTasks() && !job.request().has(Resources.CHUNKS)) {
      options.add(new SbatchOption("--ntasks", "1", ADDED));
    }
    return options;
  }

  /** A command line can replace a directive, but cannot take one away. */
  private void chooseHeader() throws Uncertain {
    if (isSubmitted && directives.isEmpty()) {
      return;
    }
    // Nobody submits by hand a script that another makes.
    boolean isMade = script.maker().isPresent();
    for (SbatchOption option :
        isMade ? optionsOf(jobs.get(0)) : optionsOf(alone).stream().map(this::withIndex).toList()) {
      boolean suitsAll =
          jobs.stream()
              .allMatch(
                  job ->
                      replacement(option, job).isPresent()
                          || optionsOf(job).stream()
                              .anyMatch(each -> each.name().equals(option.name())));
      if (suitsAll
          && script.canHold(option.value())
          && !(option.origin() instanceof Origin.CommandLine)) {
        header.add(option);
      } else if (!isMade && option.origin() instanceof Span place) {
        findings.add(
            TranslateCode.MOVED_TO_CALLS.note(
                place,
                "the calls that submit this script give what this line did; by hand, give it yourself"));
      }
    }
    for (SbatchOption option : header) {
      if (option.origin() instanceof Span span && !span.path().equals(script.source().path())) {
        findings.add(
            TranslateCode.SITE_DEFAULT.note(
                span, option.asShellWord() + " comes from " + span.path() + ":" + span.line()));
      }
    }
  }

  /** The files of a script that only ever runs as an array are named for that. */
  private SbatchOption withIndex(SbatchOption option) {
    return jobs.get(0).options().stream()
        .filter(
            own ->
                own.name().equals(option.name())
                    && own.origin().equals(option.origin())
                    && own.name().matches("--(output|error)"))
        .filter(
            own -> jobs.stream().allMatch(TranslatedJob::isArray) && script.canHold(own.value()))
        .findFirst()
        .orElse(option);
  }

  /** What undoes a directive for a job that joins its streams. */
  private static Optional<SbatchOption> replacement(SbatchOption directive, TranslatedJob job) {
    return job.options().stream()
        .filter(
            option ->
                directive.name().equals("--error")
                    && !job.header().has("--error")
                    && option.name().equals("--output"))
        .map(output -> new SbatchOption("--error", output.value(), output.origin()))
        .findFirst();
  }

  /** What a call of one of this script's jobs must give. */
  public CallOptions optionsFor(TranslatedJob job, Script caller) throws Uncertain {
    List<SbatchOption> options = new ArrayList<>(optionsOf(job));
    header.forEach(directive -> replacement(directive, job).ifPresent(options::add));
    List<Export.Named> environment = new ArrayList<>();
    job.header().setup().forEach(step -> step.variable().ifPresent(environment::add));
    List<String> exported = new ArrayList<>();
    variables
        .givenBy(caller, job)
        .forEach(
            (name, value) -> {
              if (value.matches("(?s).*[,'\"].*")) {
                environment.add(new Export.Named(name, Optional.of(Bytes.of(value))));
              } else {
                exported.add(name + "=" + value);
              }
            });
    environment.forEach(variable -> exported.add(variable.name()));
    if (!exported.isEmpty()) {
      Optional<SbatchOption> export =
          options.stream().filter(option -> option.name().equals("--export")).findFirst();
      export.ifPresent(options::remove);
      exported.add(0, export.map(SbatchOption::value).orElse("ALL"));
      exported.remove("NONE");
      options.add(
          new SbatchOption(
              "--export",
              String.join(",", exported),
              export.map(SbatchOption::origin).orElse(ADDED)));
    }
    Set<String> inHeader =
        header.stream().map(SbatchOption::asArgument).collect(Collectors.toSet());
    options.removeIf(
        option ->
            inHeader.contains(option.asArgument())
                && !(option.origin() instanceof Origin.CommandLine));
    return new CallOptions(
        options,
        environment,
        openingLines.isGivenArguments(job) ? job.request().list(Launch.ARGUMENTS) : List.of());
  }

  public List<SbatchOption> header() {
    return header;
  }

  public List<TranslatedJob> jobs() {
    return jobs;
  }

  /** Whether it would take the index of the job that submitted it for its own. */
  public boolean readsArrayVariables() {
    return variables.readsArrayVariables();
  }

  /** Must come before the script's calls are rewritten. */
  public void renameVariables() {
    variables.rename();
  }

  /** Must come after that. */
  public void writeHeader() {
    List<String> opening = new ArrayList<>(openingLines.lines());
    if (delivery == Delivery.WRAP) {
      opening.forEach(
          line ->
              script
                  .edits()
                  .insert(0, Bytes.of(line).raw() + (line.endsWith("then") ? " " : "; ")));
    } else {
      if (!opening.isEmpty() && script.maker().isEmpty()) {
        opening.addAll(
            0, List.of("", "# Added by qferry: what the old scheduler did for the job."));
      }
      editHeader(opening);
    }
    Stream.of(findings, variables.findings(), interpreter.finding().stream().toList())
        .flatMap(List::stream)
        .forEach(finding -> script.report(script.placed(finding, 0)));
  }

  private void editHeader(List<String> opening) {
    HeaderEditor editor = new HeaderEditor(script.source(), directives, script.edits());
    // The old command read only its own directives, so only they say what the job was.
    for (Dialect other : EnumSet.complementOf(EnumSet.of(alone.request().dialect()))) {
      List<Directive> foreign = Directives.inHeader(other, script.source());
      foreign.forEach(editor::disable);
      if (!foreign.isEmpty()) {
        findings.add(
            ScriptCode.FOREIGN_DIRECTIVE.warning(
                ScriptChecks.place(foreign.get(0), script.source()),
                "these directives are for another system, and are disabled in favour of the translated ones"));
      }
    }
    List<SbatchOption> options = new ArrayList<>(header);
    if (leavesLiveMarkers()) {
      options.add(new SbatchOption("--ignore-pbs", "", ADDED));
    }
    editor.write(
        interpreter.added(),
        options,
        findings,
        opening,
        script.conditionalLines().stream().mapToInt(lines -> lines.range().end()).max().orElse(0),
        this::directiveFor);
  }

  /** In quotes if the old one had them round a value that may come to hold blanks. */
  public String directiveFor(SbatchOption option) {
    return script.unknowns().occurIn(option.value())
            && option.origin() instanceof Span line
            && line.lineText().matches(".*[\"'].*")
        ? option.asQuotedDirective()
        : option.asDirective();
  }

  /** Whether a directive at this offset would have the last word on an option. */
  public boolean givesOnlyBefore(String name, int offset) {
    int last = directives.isEmpty() ? 0 : directives.get(directives.size() - 1).start();
    return header.stream()
        .filter(option -> option.name().equals(name))
        .allMatch(
            option ->
                last < offset
                    || (option.origin() instanceof Span line
                        && line.path().equals(script.source().path())
                        && line.startByte() < offset));
  }

  private boolean leavesLiveMarkers() {
    long replaced =
        directives.stream()
            .filter(each -> each.place() != Directive.Place.HERE_DOCUMENT)
            .filter(
                each ->
                    LIVE_MARKER
                        .pattern()
                        .matcher(script.raw())
                        .region(each.start(), each.end())
                        .lookingAt())
            .count();
    return LIVE_MARKER.in(script.edits().result()).count() > replaced;
  }
}
