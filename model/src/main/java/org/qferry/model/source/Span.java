package org.qferry.model.source;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of a file. It carries its first line, so it can be shown long after the file is gone.
 *
 * @param line counted from 1
 * @param column counted from 1, in characters
 */
public record Span(String path, int line, int column, int startByte, int endByte, String lineText)
    implements Origin {
  /** A large site has a million, and each is looked up several times. */
  @Override
  public int hashCode() {
    return (path.hashCode() * 31 + endByte) * 1_000_003 + startByte;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Span that
        && startByte == that.startByte
        && endByte == that.endByte
        && line == that.line
        && column == that.column
        && path.equals(that.path)
        && lineText.equals(that.lineText);
  }

  @Override
  public String describe() {
    return path + ":" + line + ":" + column;
  }
}
