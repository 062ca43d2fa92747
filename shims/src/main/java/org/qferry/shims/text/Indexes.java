package org.qferry.shims.text;

import java.util.Optional;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.array.ArrayRanges;
import org.qferry.model.request.value.ArraySpec;

/** The array indexes that a command names. */
public final class Indexes {
  private Indexes() {}

  /** Of {@code 1,5-7}. Absent if that is not what it is. */
  public static Optional<ArraySpec> parse(String text) {
    try {
      return Optional.of(ArrayRanges.parse(text));
    } catch (SyntaxException malformed) {
      return Optional.empty();
    }
  }
}
