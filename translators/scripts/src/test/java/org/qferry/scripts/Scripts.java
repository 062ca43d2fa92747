package org.qferry.scripts;

import static java.util.stream.Collectors.joining;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.pipeline.Pipeline;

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

  /** Each text starts with a line that gives its file's name. */
  static Pipeline pipeline(TranslateOptions choices, String... texts) {
    List<PipelineFile> files = new ArrayList<>();
    for (String text : texts) {
      String[] nameAndText = text.split("\n", 2);
      files.add(
          new PipelineFile(
              "/tree/" + nameAndText[0],
              SourceFile.of(nameAndText[0], nameAndText[1]),
              path -> false));
    }
    FileNames names =
        new FileNames(
            files.stream()
                .collect(Collectors.toMap(PipelineFile::location, PipelineFile::location)),
            false);
    return Pipeline.translate(files, names, false, choices);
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
