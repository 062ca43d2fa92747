package org.qferry.grammars.list;

import java.util.Optional;

/**
 * A name, perhaps with a value.
 *
 * @param start a byte offset into the text that was parsed
 */
public record Term(String name, Optional<String> value, int start, int end) {
  @Override
  public String toString() {
    return name + value.map(text -> "=" + text).orElse("");
  }
}
