package org.qferry.cli.manual;

import java.util.List;
import java.util.Locale;

/** A man page in the making. All text is taken literally. */
final class Roff {
  private final StringBuilder page = new StringBuilder();

  Roff(String name, String summary, String version) {
    // No date, so that the same sources give the same package.
    page.append(
        ".TH %s 1 \"\" \"%s\" \"qferry manual\"\n.nh\n.ad l\n"
            .formatted(escape(name.toUpperCase(Locale.ROOT)), version));
    section("NAME").line(name + " - " + summary);
  }

  Roff section(String title) {
    page.append(".SH \"").append(title).append("\"\n");
    return this;
  }

  Roff synopsis(String command, String arguments) {
    section("SYNOPSIS");
    page.append("\\fB").append(escape(command)).append("\\fR ");
    return line(arguments);
  }

  Roff paragraphs(List<String> texts) {
    String gap = "";
    for (String text : texts) {
      page.append(gap);
      line(text);
      gap = ".PP\n";
    }
    return this;
  }

  /** A term in bold, perhaps a value in italics, and the text indented below them. */
  Roff item(String term, String value, String text) {
    page.append(".TP\n\\fB").append(escape(term)).append("\\fR");
    page.append(value.isEmpty() ? "" : " \\fI" + escape(value) + "\\fR").append('\n');
    return line(text);
  }

  private Roff line(String text) {
    page.append(text.startsWith(".") ? "\\&" : "").append(escape(text)).append('\n');
    return this;
  }

  /** Left alone, hyphens and quotes would be typeset, and could not be pasted into a shell. */
  private static String escape(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("~", "\\(ti")
        .replace("^", "\\(ha")
        .replace("`", "");
  }

  @Override
  public String toString() {
    return page.toString();
  }
}
