package org.qferry.scripts.job;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.dialects.script.CommandLine;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.GivenOption;
import org.qferry.dialects.script.JobReader;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.request.Chunk;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Launch;
import org.qferry.model.request.Timing;
import org.qferry.model.request.value.Export;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.header.SbatchHeader;
import org.qferry.scripts.header.SbatchOption;
import org.qferry.scripts.header.SbatchWriter;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.Uncertain;

/**
 * One job in Slurm's terms, with stand-ins for what is known only at run time.
 *
 * @param header its request has sample numbers for sizes that are not known
 * @param constants the old variables that say what was asked for, where that can be worked out
 */
public record TranslatedJob(Reading reading, SbatchHeader header, Map<String, String> constants) {

  /** As if the script were submitted the usual way, with no options. */
  public static TranslatedJob alone(Dialect dialect, Script script, PipelineFacts facts)
      throws Uncertain {
    List<Bytes> operands =
        Profiles.of(dialect).has(Trait.SUBMITS_COMMANDS)
            ? List.of()
            : List.of(Bytes.of(script.source().path()));
    return of(
        dialect,
        new CommandLine(List.of(), operands, List.of()),
        Optional.of(script),
        Optional.empty(),
        facts);
  }

  /**
   * @param script nothing for a command that bsub is to run
   * @param submitter nothing for a script by itself
   */
  public static TranslatedJob of(
      Dialect dialect,
      CommandLine line,
      Optional<Script> script,
      Optional<CallSite> submitter,
      PipelineFacts facts)
      throws Uncertain {
    JobReader reader = JobReaders.of(dialect);
    Context context = facts.choices().context(facts.directories()::contains);
    Reading written = reader.read(line, script.map(Script::source), context);
    RunTimeValues late = new RunTimeValues(dialect, written.options(), script, submitter, facts);
    List<GivenOption> settled = late.settled();
    SizeSamples sizes = new SizeSamples(dialect, settled, facts);
    if (settled.equals(written.options()) && sizes.isEmpty()) {
      return of(written, SbatchWriter.write(written, facts.choices()), facts);
    }

    // The options are read again by themselves. What was found about the lines that hold them
    // stays.
    Function<List<GivenOption>, Reading> again =
        options ->
            reader.read(
                new CommandLine(options, line.operands(), List.of()), Optional.empty(), context);
    List<Diagnostic> aboutValues = again.apply(written.options()).diagnostics();
    List<Diagnostic> aboutLines =
        written.diagnostics().stream().filter(finding -> !aboutValues.contains(finding)).toList();
    boolean isRouted = sizes.isEmpty() && !late.hasTime();
    TranslatedJob job =
        sizes.fit(
            options -> {
              Reading read = again.apply(options);
              Reading whole =
                  new Reading(
                      read.request(),
                      Stream.concat(aboutLines.stream(), read.diagnostics().stream()).toList(),
                      read.mistakes(),
                      written.script(),
                      written.options(),
                      written.directives());
              return late.withoutFindingsOfSamples(
                  of(
                      whole,
                      isRouted
                          ? SbatchWriter.write(whole, facts.choices())
                          : SbatchWriter.writeUnrouted(whole, facts.choices()),
                      facts));
            });
    return late.restored(job);
  }

  private static TranslatedJob of(Reading reading, SbatchHeader header, PipelineFacts facts) {
    // A name that is not known cannot be looked up at the site.
    Stream<Diagnostic> findings =
        Stream.concat(reading.diagnostics().stream(), header.diagnostics().stream())
            .filter(
                finding ->
                    !(finding.is(TranslateCode.ASSUMED)
                        && finding.message().contains(" has no queue ")
                        && facts.unknowns().occurIn(finding.message())));
    Stream<Diagnostic> obstacles =
        Stream.concat(
            reading.diagnostics().stream().filter(TranslatedJob::changesResults),
            header.obstacles().stream());
    return new TranslatedJob(reading, header, OldVariables.constants(header.request()))
        .with(header.options(), findings.toList(), obstacles.toList());
  }

  /** What only the old command could do is not acted on, and is no hint. */
  private static boolean changesResults(Diagnostic finding) {
    return finding.isError()
        || finding.is(ScriptCode.NOT_HONOURED)
        || finding.is(ScriptCode.UNKNOWN_RESOURCE)
        || (finding.is(ScriptCode.NOT_ACTED_ON) && finding.message().contains("when bsub submits"));
  }

  TranslatedJob with(
      List<SbatchOption> options, List<Diagnostic> findings, List<Diagnostic> obstacles) {
    return new TranslatedJob(
        reading,
        new SbatchHeader(request(), options, header.move(), header.setup(), findings, obstacles),
        constants);
  }

  public JobRequest request() {
    return header.request();
  }

  public List<SbatchOption> options() {
    return header.options();
  }

  /** The paths of its output and error files, with Slurm's patterns. */
  public Stream<String> outputPaths() {
    return options().stream()
        .filter(option -> option.name().equals("--output") || option.name().equals("--error"))
        .map(SbatchOption::value);
  }

  public List<Diagnostic> findings() {
    return header.diagnostics();
  }

  /**
   * The reader's warnings are about the original. One that a call gives rise to says nothing
   * against a translation that does just the same.
   */
  public Diagnostic asOfCall(Diagnostic finding) {
    boolean isAboutOriginal =
        reading.diagnostics().contains(finding) && !finding.is(ScriptCode.NOT_ACTED_ON);
    return isAboutOriginal
        ? new Diagnostic(
            finding.code(), Severity.NOTE, finding.place(), finding.message(), finding.remedy())
        : finding;
  }

  public boolean isArray() {
    return request().has(Timing.ARRAY);
  }

  /**
   * As with LSF's {@code -n 3} and {@code ptile=2}. A size that is not known has the first sample's
   * number.
   */
  boolean mayLeaveLastNodeShort() {
    Chunk chunk = request().chunks().get(0);
    return Profiles.of(request()).has(Trait.SUBMITS_COMMANDS)
        && chunk
            .get(Chunk.TASKS_PER_NODE)
            .filter(each -> chunk.fewestTasks() % each != 0)
            .isPresent();
  }

  /** Whether its script is given a line that sets a resource limit. */
  public boolean setsLimits() {
    return header.setup().stream()
        .anyMatch(step -> step.lines().getOrDefault(Language.SH, "").startsWith("ulimit "));
  }

  boolean exportsAll() {
    return request().get(Launch.EXPORT).orElse(Export.ALL).all();
  }

  public void requireSameResults() throws Uncertain {
    if (!header.obstacles().isEmpty()) {
      throw new Uncertain(
          header
              .obstacles()
              .get(0)
              .message()
              .replaceFirst(", so (it is left out|the job is held.*)$", ""));
    }
  }
}
