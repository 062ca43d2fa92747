package org.qferry.model.diagnostic;

import org.qferry.model.source.Span;

/** Lays a finding out as compilers do, so that editors can jump to it. */
public final class DiagnosticText {
  private static final int WIDEST_EXCERPT = 160;

  private DiagnosticText() {}

  /** {@code PATH:LINE:COLUMN: severity: text [code]}, the line, a caret and the remedy. */
  public static String of(Diagnostic finding) {
    StringBuilder text = new StringBuilder(headline(finding)).append('\n');
    if (finding.place() instanceof Span span) {
      text.append(excerpt(span));
    }
    finding.remedy().ifPresent(remedy -> text.append("  ").append(visible(remedy)).append('\n'));
    return text.toString();
  }

  /** The first line alone, with no line end. */
  private static String headline(Diagnostic finding) {
    return visible(
        "%s: %s: %s [%s]"
            .formatted(
                finding.place().describe(), finding.severity(), finding.message(), finding.code()));
  }

  private static String excerpt(Span span) {
    String line = span.lineText();
    int caret = Math.min(span.column() - 1, line.length());
    int from = line.length() <= WIDEST_EXCERPT ? 0 : Math.max(0, caret - WIDEST_EXCERPT / 2);
    int to = Math.min(line.length(), from + WIDEST_EXCERPT);
    String before = (from > 0 ? "..." : "") + visible(line.substring(from, caret));
    String after = visible(line.substring(caret, to)) + (to < line.length() ? "..." : "");
    // Tabs stay tabs, so that the caret lines up whatever their width.
    return "  " + before + after + "\n  " + before.replaceAll("[^\t]", " ") + "^\n";
  }

  /** A file's control characters must not reach a terminal, and invisible ones must show. */
  public static String visible(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              boolean hidden =
                  (Character.isISOControl(c) && c != '\t')
                      || Character.getType(c) == Character.FORMAT;
              if (hidden) {
                shown.append(String.format("<U+%04X>", c));
              } else {
                shown.appendCodePoint(c);
              }
            });
    return shown.toString();
  }
}
