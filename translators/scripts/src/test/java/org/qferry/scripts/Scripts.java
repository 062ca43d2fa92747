package org.qferry.scripts;

import static java.util.stream.Collectors.joining;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;

/** Shorthand for the translator's tests. */
final class Scripts {
  static final TranslateOptions USUAL =
      TranslateOptions.usual(ZonedDateTime.of(2030, 6, 15, 12, 0, 0, 0, ZoneOffset.UTC));
  static final TranslateOptions KEEP_BODY =
      new TranslateOptions(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          true,
          USUAL.now());

  private Scripts() {}

  /** The script has a char for each byte. */
  static Translation translate(String script, TranslateOptions choices) {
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
