package org.qferry.migration.csv;

import org.qferry.model.diagnostic.DiagnosticText;

/** Users' text in a CSV file, as RFC 4180 has it, such that a spreadsheet takes it for text. */
public final class Csv {
  /** A spreadsheet takes a cell that starts with one of these for a formula. */
  private static final String FORMULA_STARTS = "=+-@";

  private Csv() {}

  /**
   * Some spreadsheets split at semicolons and tabs too, so what follows one must not be a formula
   * either.
   */
  public static String cell(String value) {
    if (isPlain(value)) {
      return value;
    }
    StringBuilder cell = new StringBuilder("\"");
    boolean atStart = true;
    for (char c : DiagnosticText.visible(value).toCharArray()) {
      cell.append(atStart && FORMULA_STARTS.indexOf(c) >= 0 ? "'" : "")
          .append(c == '"' ? "\"" : "")
          .append(c);
      atStart = c == ';' || c == '\t' || (atStart && (c == ' ' || c == '"'));
    }
    return cell.append('"').toString();
  }

  private static boolean isPlain(String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (!Character.isLetterOrDigit(c) && (i == 0 || "._-[]".indexOf(c) < 0)) {
        return false;
      }
    }
    return true;
  }
}
