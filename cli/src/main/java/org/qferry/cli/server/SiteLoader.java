package org.qferry.cli.server;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.qferry.engine.builtin.EngineCode;
import org.qferry.engine.builtin.ThisMachine;
import org.qferry.engine.builtin.Unheeded;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.translators.site.SiteReader;
import org.qferry.translators.site.SiteReading;

/** Gets the site that a server is to run. */
public final class SiteLoader {
  private SiteLoader() {}

  /** A site, and what its admin should know about running it here. */
  public record Loaded(Site site, List<Diagnostic> findings) {
    public boolean hasErrors() {
      return findings.stream().anyMatch(Diagnostic::isError);
    }
  }

  /**
   * @param directory absent for this machine
   */
  public static Loaded load(Optional<Path> directory) throws IOException {
    if (directory.isEmpty()) {
      return new Loaded(ThisMachine.site(), List.of());
    }
    SiteReading reading = SiteReader.read(directory.get());
    List<Diagnostic> findings = new ArrayList<>(reading.diagnostics());
    if (reading.site().nodes().isEmpty()) {
      findings.add(
          EngineCode.NO_NODES
              .error(
                  new Origin.WholeFile(directory.get().toString()),
                  "the site's files name no node, so no job could run")
              .withRemedy("Add the nodes file, or the output of pbsnodes -a or lshosts."));
    }
    findings.addAll(Unheeded.in(reading.site()));
    return new Loaded(reading.site(), findings);
  }

  /** For a server that is running, and keeps its old site if this fails. */
  static Site reload(Optional<Path> directory) throws IOException {
    Loaded loaded = load(directory);
    if (loaded.hasErrors()) {
      throw new IOException(
          loaded.findings().stream()
              .filter(Diagnostic::isError)
              .map(DiagnosticText::of)
              .collect(joining())
              .stripTrailing());
    }
    return loaded.site();
  }
}
