package org.qferry.scripts.text;

import java.util.regex.Pattern;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.ShellSyntax.Quote;

/**
 * How a script's text is written in the script that makes it.
 *
 * @param special the characters that echo or printf would take for their own, and so are doubled
 */
record Quotation(Kind kind, String special, boolean inBackticks) {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]*");

  /** Where the text stands. */
  enum Kind {
    UNQUOTED(""),
    SINGLE("'"),
    DOUBLE("\""),
    HERE_DOCUMENT(""),
    QUOTED_HERE_DOCUMENT(""),
    /** A file whose placeholders another program fills in. */
    TEMPLATE("");

    final String mark;

    Kind(String mark) {
      this.mark = mark;
    }

    static Kind of(Quote quote) {
      return switch (quote) {
        case NONE -> UNQUOTED;
        case SINGLE -> SINGLE;
        case DOUBLE -> DOUBLE;
      };
    }
  }

  /** What to write in the outer script so that the inner one gets this text. */
  String write(String text, Script outer) throws Uncertain {
    boolean isWord = kind == Kind.UNQUOTED || !kind.mark.isEmpty();
    Uncertain.unless(
        !isWord || outer.language() != Language.CSH || !text.matches("(?s).*[\n$\"!`].*"),
        "csh cannot quote the lines that the job needs");
    if (kind == Kind.UNQUOTED
        && (outer.unknowns().occurIn(text) || !PLAIN.matcher(text).matches())) {
      return '"' + new Quotation(Kind.DOUBLE, special, inBackticks).write(text, outer) + '"';
    }
    StringBuilder written = new StringBuilder();
    for (Unknowns.Part part : outer.unknowns().split(text, outer)) {
      written.append(escaped(part.literal()));
      if (part.expansion().isPresent()) {
        Uncertain.unless(kind != Kind.QUOTED_HERE_DOCUMENT, "its here-document expands nothing");
        String expansion = part.expansion().get();
        written.append(kind == Kind.SINGLE ? "'\"" + expansion + "\"'" : expansion);
      }
    }
    return written.toString();
  }

  private String escaped(String literal) {
    String text = literal;
    for (int i = 0; i < special.length(); i++) {
      text = text.replace(special.substring(i, i + 1), special.substring(i, i + 1).repeat(2));
    }
    text =
        switch (kind) {
          case SINGLE -> text.replace("'", "'\\''");
          case DOUBLE -> text.replaceAll("[$`\"\\\\]", "\\\\$0");
          case HERE_DOCUMENT -> text.replaceAll("[$`]|\\\\(?![\\w(){}\\[\\].'\"])", "\\\\$0");
          case UNQUOTED, QUOTED_HERE_DOCUMENT, TEMPLATE -> text;
        };
    return inBackticks ? text.replaceAll("[`\\\\]", "\\\\$0") : text;
  }
}
