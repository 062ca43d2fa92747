package org.qferry.migration.rehearse.figures;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/** A line of a file, with its text. A file as a whole has the line 0. */
public record SourceLine(String file, int line, String text) {
  private static final int LONGEST_TEXT = 400;

  /** Null for a default, which nobody wrote. */
  static @Nullable SourceLine of(Optional<Origin> origin) {
    if (origin.orElse(null) instanceof Span span) {
      String text = span.lineText().strip();
      return new SourceLine(
          span.path(),
          span.line(),
          text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text);
    }
    return origin.orElse(null) instanceof Origin.WholeFile file
        ? new SourceLine(file.path(), 0, "")
        : null;
  }

  public String where() {
    return line == 0 ? file : file + ":" + line;
  }
}
