package org.qferry.scripts.tree;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import org.qferry.scripts.pipeline.Pipeline;

/** An account of a run, which is told of each file in turn. */
public interface TranslationReport {
  void add(FileResult file) throws IOException;

  /** After its files. */
  void add(Pipeline pipeline);

  /** Completes the report, and closes its stream. */
  void finish(Tally tally) throws IOException;

  /** JSON if the name ends in {@code .json}, and otherwise HTML. */
  static TranslationReport to(Path name, OutputStream stream) throws IOException {
    return name.toString().toLowerCase(Locale.ROOT).endsWith(".json")
        ? new JsonReport(stream)
        : new HtmlReport(stream);
  }
}
