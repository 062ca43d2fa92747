package org.qferry.translators.translate.tree;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** An account of a run, which is told of each file in turn. */
public interface Report {
  void add(FileResult file) throws IOException;

  /** Completes the file. */
  void finish(Tally tally) throws IOException;

  /** JSON if the name ends in {@code .json}, and otherwise HTML. The file is made at once. */
  static Report to(Path file) throws IOException {
    OutputStream stream = new BufferedOutputStream(Files.newOutputStream(file));
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
        ? new JsonReport(stream)
        : new HtmlReport(stream);
  }
}
