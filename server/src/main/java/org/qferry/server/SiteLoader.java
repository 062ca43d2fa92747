package org.qferry.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.cluster.SiteSource;
import org.qferry.dialects.QmgrChanges;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.local.ThisMachine;
import org.qferry.local.UnenforcedSettings;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.scheduler.queue.EngineCode;

/**
 * Gets the site that a server is to run.
 *
 * @param directory absent for this machine
 */
public record SiteLoader(Optional<Path> directory) implements SiteSource {
  /** A site, and what its admin should know about running it here. */
  public record Loaded(Site site, List<Diagnostic> findings) {
    public boolean hasErrors() {
      return findings.stream().anyMatch(Diagnostic::isError);
    }
  }

  public Loaded load(List<String> commands) throws IOException {
    if (directory.isEmpty() && commands.isEmpty()) {
      return new Loaded(ThisMachine.site(), List.of());
    }
    SiteReading reading =
        directory.isEmpty()
            ? QmgrChanges.apply(ThisMachine.site(), commands)
            : SiteReader.read(List.of(directory.get()), commands);
    List<Diagnostic> findings = new ArrayList<>(reading.diagnostics());
    if ((directory.isEmpty() || reading.isSite()) && reading.site().nodes().isEmpty()) {
      findings.add(
          EngineCode.NO_NODES
              .error(
                  new Origin.WholeFile(name()),
                  "the site's files name no node, so no job could run")
              .withRemedy("Add the nodes file, or the output of pbsnodes -a or lshosts."));
    }
    findings.addAll(UnenforcedSettings.in(reading.site()));
    return new Loaded(reading.site().withAQueue(), findings);
  }

  @Override
  public String name() {
    return directory.map(Path::toString).orElse("this machine");
  }

  @Override
  public Site read(List<String> commands) throws IOException {
    Loaded loaded = load(commands);
    if (loaded.hasErrors()) {
      throw new IOException(
          "the site in "
              + name()
              + " cannot be run:\n"
              + loaded.findings().stream()
                  .filter(Diagnostic::isError)
                  .map(DiagnosticText::of)
                  .collect(joining())
                  .stripTrailing());
    }
    return loaded.site();
  }
}
