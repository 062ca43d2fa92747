package org.qferry.scripts.shell;

import java.util.List;
import java.util.regex.Pattern;

/** Writes words that mean the same in sh and csh, in which users' text stays text. */
public final class Quoting {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  private Quoting() {}

  public static String literal(String text) {
    // csh looks for history marks even inside single quotes.
    return PLAIN.matcher(text).matches()
        ? text
        : "'" + text.replace("'", "'\\''").replace("!", "'\\!'") + "'";
  }

  public static String variable(String name) {
    return "\"${" + name + "}\"";
  }

  /** Joins the results of {@link #literal} and {@link #variable} into one word, with few quotes. */
  public static String word(List<String> pieces) {
    if (pieces.stream()
        .allMatch(piece -> PLAIN.matcher(piece).matches() || piece.startsWith("\"${"))) {
      String inside = String.join("", pieces).replace("\"", "");
      return PLAIN.matcher(inside).matches() ? inside : '"' + inside + '"';
    }
    return String.join("", pieces);
  }
}
