package org.qferry.cli.script;

import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.cli.clients.ClientDoctor;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.ScriptFiles;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.Reading;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Directives;
import org.qferry.model.Dialect;
import org.qferry.model.Environment;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.job.Refusal;
import org.qferry.model.request.Hosts;
import org.qferry.model.request.JobRequest;
import org.qferry.model.request.Labels;
import org.qferry.model.request.Limits;
import org.qferry.model.request.Resources;
import org.qferry.model.request.Timing;
import org.qferry.model.site.Bounds;
import org.qferry.model.site.Site;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scheduler.admission.Admission;
import org.qferry.scheduler.capacity.SiteIndex;
import org.qferry.scripts.tree.Found;

/** The part of {@code qferry doctor} that examines job scripts. */
public final class ScriptDoctor {
  /** A wrong case, a stray character, or blanks where the dialect allows none. */
  private static final Pattern NEAR_MISS =
      Pattern.compile(
          "(?md)^[ \t]*(?:(?i:#[!$]?(?:pbs|bsub|sbatch):?)|#(?:PSB|BUSB|SBACTH|SBTACH|BATCH)|[$!]?(?:PBS|BSUB|SBATCH))[ \t]+-");

  private final Optional<Site> site;
  private final Optional<Admission> admission;
  private final ClientDoctor clients;
  private final Consumer<Diagnostic> findings;
  private final Set<String> examined = new HashSet<>();
  private final ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());

  /**
   * @param site if given, each request is also tried against it
   */
  public ScriptDoctor(Optional<Site> site, ClientDoctor clients, Consumer<Diagnostic> findings) {
    this.clients = clients;
    this.site = site;
    this.admission =
        site.filter(known -> !known.nodes().isEmpty() && !known.queues().isEmpty())
            .map(known -> new Admission(new SiteIndex(known)));
    this.findings = findings;
  }

  /**
   * Examines a script or a client, or those under a directory, and tells whether there were any.
   */
  public boolean examine(Path path) {
    boolean any = false;
    for (Found file : Found.under(path, Optional.empty(), findings)) {
      try {
        if (file.kind() == Found.Kind.NAMED || file.kind() == Found.Kind.FILE) {
          any |=
              clients.examineProgram(file.path())
                  || file.load().filter(text -> examineBothWays(text, file)).isPresent();
        }
      } catch (IOException fault) {
        findings.accept(ScriptFiles.unreadable(file.path().toString(), fault));
        any = true;
      }
    }
    return any;
  }

  private boolean examineBothWays(SourceFile text, Found file) {
    boolean isScript = examine(text, file);
    return clients.examine(text) || isScript;
  }

  private boolean examine(SourceFile script, Found file) {
    boolean isNamed = file.kind() == Found.Kind.NAMED;
    boolean hasInterpreter = script.namesInterpreter();
    List<Directive> directives =
        Stream.of(Dialect.values())
            .flatMap(dialect -> Directives.of(dialect, script).stream())
            .toList();
    // Manuals and notes quote directives too, but do not start with them.
    if (!isNamed
        && !hasInterpreter
        && directives.stream()
            .noneMatch(directive -> directive.place() == Directive.Place.HEADER)) {
      return false;
    }
    Optional<Dialect> dialect = JobReaders.guess(script);
    if (dialect.isPresent()) {
      Reading reading =
          JobReaders.of(dialect.get())
              .read(script, Context.toExamine(Environment.EMPTY, now, site, file.directories()));
      reading.diagnostics().forEach(findings);
      if (reading.mistakes().isEmpty()) {
        tryAtSite(reading.request(), script);
      }
    }
    if (dialect.isPresent() || hasInterpreter) {
      findNearMisses(script, directives);
    }
    boolean isScript = dialect.isPresent() || (isNamed && hasInterpreter);
    if (isScript) {
      examined.add(script.path());
    }
    return isScript;
  }

  /** The paths of the scripts so far. */
  public Set<String> examined() {
    return examined;
  }

  private void findNearMisses(SourceFile script, List<Directive> directives) {
    Set<Integer> known = directives.stream().map(Directive::start).collect(Collectors.toSet());
    NEAR_MISS
        .matcher(script.raw())
        .results()
        .filter(line -> !known.contains(line.start()))
        .forEach(
            line ->
                findings.accept(
                    ScriptCode.IGNORED_DIRECTIVE
                        .warning(
                            script.span(line.start(), line.end()),
                            "this line looks like a directive, but is none")
                        .withRemedy(
                            "A directive starts with #PBS, #BSUB or #SBATCH, in capitals, at the start of its line.")));
  }

  private void tryAtSite(JobRequest request, SourceFile script) {
    admission
        .flatMap(rules -> rules.whyNever(request))
        .ifPresent(
            refusal -> {
              Origin place =
                  request
                      .origin(subject(refusal))
                      .filter(Span.class::isInstance)
                      .orElse(script.span(0, 0));
              findings.accept(
                  ScriptCode.NEVER_RUNS.error(
                      place, "the site can never run this job: " + refusal.describe()));
            });
  }

  /** The setting whose line is the likeliest to need a change. */
  private static Key<JobRequest, ?> subject(Refusal refusal) {
    if (refusal instanceof Refusal.OutsideBounds bounds) {
      if (bounds.measure().equals(Bounds.WALLTIME.id())) {
        return Limits.WALLTIME;
      }
      return bounds.measure().startsWith(Bounds.MEMORY.id()) ? Resources.MEMORY : Resources.CHUNKS;
    } else if (refusal instanceof Refusal.CannotFit misfit) {
      return switch (misfit.need()) {
        case MEMORY, USABLE_MEMORY -> Resources.MEMORY;
        case ARCH -> Hosts.ARCH;
        default -> Resources.CHUNKS;
      };
    } else if (refusal instanceof Refusal.ArrayTooLarge) {
      return Timing.ARRAY;
    }
    return refusal instanceof Refusal.UnknownName || refusal instanceof Refusal.QueueTooSmall
        ? Resources.CHUNKS
        : Labels.QUEUES;
  }
}
