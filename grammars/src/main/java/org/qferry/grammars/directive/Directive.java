package org.qferry.grammars.directive;

import java.util.List;
import java.util.OptionalInt;

/**
 * A line that looks like a directive, with the lines that continue it.
 *
 * @param start the byte offset of the line
 * @param end just before its line end
 * @param comment the offset of the {@code #} that starts its comment, where the dialect has those
 */
public record Directive(int start, int end, List<Word> words, OptionalInt comment, Place place) {
  /** Where in its script a directive stands. Each dialect decides which places count. */
  public enum Place {
    /** Before the first command. */
    HEADER,
    BODY,
    HERE_DOCUMENT
  }
}
