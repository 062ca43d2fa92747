package org.qferry.shims.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;

/**
 * A long listing of padded cells, with a blank between them. It is printed many rows at a time,
 * which for thousands of jobs is several times faster than a string and a call for each cell.
 */
public final class Rows implements AutoCloseable {
  private static final int PRINT_AT = 1 << 15;
  private static final char[] BLANKS = " ".repeat(128).toCharArray();

  private final PrintStream out;
  private final StringBuilder text = new StringBuilder();
  private boolean rowIsBegun;

  public Rows(PrintStream out) {
    this.out = out;
  }

  /** Padded on the right, and never cut. */
  public Rows left(String cell, int width) {
    beginCell().append(cell).append(BLANKS, 0, Math.max(0, width - cell.length()));
    return this;
  }

  /** Cut and padded. */
  public Rows fit(String cell, int width) {
    return left(Text.head(cell, width), width);
  }

  public Rows right(String cell, int width) {
    beginCell().append(BLANKS, 0, Math.max(0, width - cell.length())).append(cell);
    return this;
  }

  /** Ends the row with a cell that is not padded. */
  public void endWith(String cell) {
    beginCell().append(cell);
    end();
  }

  public void end() {
    text.append('\n');
    rowIsBegun = false;
    if (text.length() >= PRINT_AT) {
      print();
    }
  }

  private StringBuilder beginCell() {
    if (rowIsBegun) {
      text.append(' ');
    }
    rowIsBegun = true;
    return text;
  }

  private void print() {
    out.writeBytes(text.toString().getBytes(UTF_8));
    text.setLength(0);
  }

  @Override
  public void close() {
    print();
  }
}
