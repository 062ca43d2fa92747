package org.qferry.translators.translate;

import static java.util.stream.Collectors.joining;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.SourceFile;

/** Shorthand for the translator's tests. */
final class Scripts {
  static final Choices USUAL =
      Choices.usual(ZonedDateTime.of(2030, 6, 15, 12, 0, 0, 0, ZoneOffset.UTC));
  static final Choices KEEP_BODY =
      new Choices(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          true,
          USUAL.now());

  private Scripts() {}

  /** The script has a char for each byte. */
  static Translation translate(String script, Choices choices) {
    return new Translator(choices)
        .translate(new SourceFile("job.sh", Bytes.ofRaw(script)), path -> false);
  }

  static String result(String script) {
    return translate(script, USUAL).result().orElseThrow().raw();
  }

  static String options(Translation translation) {
    return translation
        .result()
        .orElseThrow()
        .text()
        .lines()
        .filter(line -> line.startsWith("#SBATCH "))
        .map(line -> line.substring("#SBATCH ".length()))
        .collect(joining(" "));
  }

  static String warnings(Translation translation) {
    return translation.diagnostics().stream()
        .filter(d -> d.severity() != Severity.NOTE)
        .map(Diagnostic::code)
        .distinct()
        .collect(joining(" "));
  }
}
