package org.qferry.model.source;

/**
 * A stretch of a file. It carries its first line, so it can be shown long after the file is gone.
 *
 * @param line counted from 1
 * @param column counted from 1, in characters
 */
public record Span(String path, int line, int column, int startByte, int endByte, String lineText)
    implements Origin {
  @Override
  public String describe() {
    return path + ":" + line + ":" + column;
  }
}
