package org.qferry.scripts;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.TranslateOptions;
import org.qferry.scripts.common.Translation;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.pipeline.Pipeline;

/** Translates one script by itself. It may be shared by threads. */
public final class Translator {
  private final TranslateOptions choices;

  public Translator(TranslateOptions choices) {
    this.choices = choices;
  }

  /**
   * @param isDirectory for paths in directives, relative to where the script will be submitted
   */
  public Translation translate(SourceFile file, Predicate<String> isDirectory) {
    PipelineFile only = new PipelineFile("/" + file.path(), file, isDirectory);
    return Pipeline.translate(
            List.of(only),
            new FileNames(Map.of(only.location(), only.location()), true),
            true,
            choices)
        .translations()
        .get(0);
  }
}
