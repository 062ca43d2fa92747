package org.qferry.translators.site;

import java.util.List;
import java.util.stream.IntStream;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Sites for tests. */
public final class Sites {
  private Sites() {}

  /** From names and contents in turn. */
  public static SiteReading of(String... files) {
    return SiteReader.of(
        IntStream.range(0, files.length / 2)
            .mapToObj(i -> SourceFile.of(files[2 * i], files[2 * i + 1]))
            .toList());
  }

  /** Each as {@code line:column code}. */
  public static List<String> codes(List<Diagnostic> findings) {
    return findings.stream()
        .map(
            f ->
                (f.place() instanceof Span at ? at.line() + ":" + at.column() + " " : "")
                    + f.code())
        .toList();
  }
}
