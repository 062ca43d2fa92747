package org.qferry.migration.rehearse;

import java.nio.file.Path;
import java.util.List;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.migration.rehearse.figures.Rehearsal;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.scheduler.queue.EngineCode;
import org.qferry.scheduler.replay.Outcomes;
import org.qferry.sites.convert.Conversion;
import org.qferry.sites.convert.output.NewFile;

/**
 * One of the two sites of a rehearsal.
 *
 * @param name for people
 * @param losses what convert could not carry over, if it made this
 */
public record RehearsedSite(String name, SiteReading reading, Site site, List<Diagnostic> losses) {
  public static RehearsedSite read(Path directory) {
    SiteReading reading = SiteReader.read(directory);
    return new RehearsedSite(directory.toString(), reading, reading.site().withAQueue(), List.of());
  }

  public static RehearsedSite of(String name, String folder, List<NewFile> files) {
    SiteReading reading =
        SiteReader.of(
            files.stream()
                .map(file -> new SourceFile(folder + file.name(), file.content()))
                .toList());
    return new RehearsedSite(name, reading, reading.site().withAQueue(), List.of());
  }

  /** It is read back from the files, so that a finding can name their lines. */
  public RehearsedSite converted() {
    Conversion conversion = Conversion.of(reading);
    RehearsedSite made = of("as qferry convert writes it", "", conversion.files());
    List<Diagnostic> lost =
        conversion.findings().stream()
            .filter(
                finding ->
                    finding.is(SiteCode.SETTING_DROPPED)
                        || finding.is(SiteCode.SETTING_APPROXIMATED))
            .toList();
    return new RehearsedSite(made.name, made.reading, made.site, lost);
  }

  public boolean isSlurm() {
    return site.isWrittenFor(Dialect.SLURM);
  }

  /**
   * What keeps it from being replayed. A bad line of Slurm's would keep Slurm from starting, too.
   */
  public List<Diagnostic> errors() {
    List<Diagnostic> errors = reading.diagnostics().stream().filter(Diagnostic::isError).toList();
    if (errors.isEmpty() && site.nodes().isEmpty()) {
      return List.of(
          EngineCode.NO_NODES
              .error(
                  new Origin.WholeFile(name), "the site's files name no node, so no job could run")
              .withRemedy("Add the nodes file, or the output of pbsnodes -a or lshosts."));
    }
    return errors;
  }

  public Rehearsal.Side side(Outcomes outcomes) {
    return new Rehearsal.Side(name, site, outcomes);
  }
}
