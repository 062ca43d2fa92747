package org.qferry.cli.site;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.clients.ClientDoctor;
import org.qferry.cli.console.Console;
import org.qferry.cli.script.ScriptDoctor;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.text.English;
import org.qferry.sites.doctor.SiteDoctor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    description = {
      "Find mistakes in job scripts and in a site's configuration, and programs that need more than PATH to reach qferry.",
      "Exits 0 with at most notes, 1 with warnings and 2 with errors."
    })
public final class DoctorCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "Job scripts, programs, a site's files, or directories of these.")
  private List<Path> paths = List.of();

  @Option(
      names = "--site",
      paramLabel = "DIR",
      description = "The site that the scripts are for, or that the files belong to.")
  private @Nullable Path siteDirectory;

  private final Console console;
  private final Map<Severity, Integer> counts = new EnumMap<>(Severity.class);
  private int status;

  public DoctorCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    Optional<SiteReading> site = Optional.ofNullable(siteDirectory).map(SiteReader::read);
    List<Diagnostic> siteErrors =
        site.stream()
            .flatMap(reading -> reading.diagnostics().stream())
            .filter(Diagnostic::isError)
            .toList();
    ClientDoctor clients = new ClientDoctor(this::report);
    ScriptDoctor scripts =
        new ScriptDoctor(
            site.filter(reading -> siteErrors.isEmpty()).map(SiteReading::site),
            clients,
            this::report);
    List<Path> configurations = new ArrayList<>();
    boolean anyScripts = false;
    for (Path path : paths) {
      boolean hasScripts = Files.exists(path) && scripts.examine(path);
      anyScripts |= hasScripts;
      if (!hasScripts || SiteDoctor.isConfiguration(path)) {
        configurations.add(path);
      }
    }
    // Without these, the scripts would seem to have passed at a site that was never read.
    Stream.concat(
            anyScripts ? siteErrors.stream() : Stream.empty(),
            SiteDoctor.examine(configurations, Optional.ofNullable(siteDirectory)).stream())
        .distinct()
        .filter(
            finding ->
                !(finding.is(SiteCode.UNUSED_FILE)
                    && Stream.of(scripts.examined(), clients.examined())
                        .anyMatch(names -> names.contains(finding.place().source()))))
        .forEach(this::report);
    if (console.isTerminal()) {
      console
          .err()
          .println(
              summary(
                  scripts.examined().size(),
                  clients.examined().stream()
                      .filter(path -> !scripts.examined().contains(path))
                      .count(),
                  !configurations.isEmpty()));
    }
    return status;
  }

  /** Silence would not say whether anything was looked at. */
  private String summary(int scripts, long clients, boolean site) {
    String examined =
        Stream.of(
                site ? "the site's files" : "",
                scripts > 0 ? English.counted(scripts, "script") : "",
                clients > 0 ? English.counted(clients, "other program") : "")
            .filter(part -> !part.isEmpty())
            .collect(joining(" and "));
    String found =
        counts.entrySet().stream()
            .map(count -> English.counted(count.getValue(), count.getKey().toString()))
            .collect(joining(", "));
    return "Examined "
        + (examined.isEmpty() ? "nothing" : examined)
        + ": "
        + (found.isEmpty()
            ? "no mistakes found."
            : found + ". qferry explain CODE says more of each.");
  }

  private void report(Diagnostic finding) {
    console.report(List.of(finding));
    counts.merge(finding.severity(), 1, Integer::sum);
    status = Math.max(status, Diagnostic.exitStatus(List.of(finding)));
  }
}
