package org.qferry.cli.site;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.qferry.cli.console.Console;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.translators.site.doctor.SiteDoctor;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    description = "Finds mistakes in job scripts and in a site's configuration.")
final class DoctorCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A site's directory, or some of its files.")
  private List<Path> paths = List.of();

  @Option(names = "--site", paramLabel = "DIR", description = "The site that the files belong to.")
  private @Nullable Path siteDirectory;

  private final Console console;

  DoctorCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    List<Diagnostic> findings = SiteDoctor.examine(paths, Optional.ofNullable(siteDirectory));
    console.report(findings);
    return Diagnostic.exitStatus(findings);
  }
}
