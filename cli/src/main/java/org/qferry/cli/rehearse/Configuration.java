package org.qferry.cli.rehearse;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.qferry.cli.rehearse.figures.Rehearsal;
import org.qferry.engine.builtin.EngineCode;
import org.qferry.engine.replay.Outcomes;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.translators.convert.Conversion;
import org.qferry.translators.convert.output.NewFile;
import org.qferry.translators.site.SiteReader;
import org.qferry.translators.site.SiteReading;
import org.qferry.translators.site.ledger.SiteCode;

/**
 * One of the two sites of a rehearsal.
 *
 * @param name for people
 * @param losses what convert could not carry over, if it made this
 */
record Configuration(String name, SiteReading reading, Site site, List<Diagnostic> losses) {
  static Configuration read(Path directory) {
    SiteReading reading = SiteReader.read(directory);
    return new Configuration(directory.toString(), reading, reading.site().withAQueue(), List.of());
  }

  static Configuration of(String name, String folder, List<NewFile> files) {
    SiteReading reading =
        SiteReader.of(
            files.stream()
                .map(file -> new SourceFile(folder + file.name(), file.content()))
                .toList());
    return new Configuration(name, reading, reading.site().withAQueue(), List.of());
  }

  /** It is read back from the files, so that a finding can name their lines. */
  Configuration converted() {
    Conversion conversion = Conversion.of(reading);
    Configuration made = of("as qferry convert writes it", "", conversion.files());
    List<Diagnostic> lost =
        conversion.findings().stream()
            .filter(
                finding ->
                    finding.is(SiteCode.SETTING_DROPPED)
                        || finding.is(SiteCode.SETTING_APPROXIMATED))
            .toList();
    return new Configuration(made.name, made.reading, made.site, lost);
  }

  boolean isSlurm() {
    return site.dialect().equals(Optional.of(Dialect.SLURM));
  }

  /**
   * What keeps it from being replayed. A bad line of Slurm's would keep Slurm from starting, too.
   */
  List<Diagnostic> errors() {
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

  Rehearsal.Side side(Outcomes outcomes) {
    return new Rehearsal.Side(name, site, outcomes);
  }
}
