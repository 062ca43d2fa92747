package org.qferry.dialects.lsf.script;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.Bytes;

/** The shell line that bsub makes of its operands. */
public final class BsubCommand {
  private BsubCommand() {}

  /**
   * The first is left alone, and the rest are quoted only in part: {@code ;} and {@code *} stay
   * live.
   */
  static Bytes of(List<Bytes> operands) {
    return Bytes.ofRaw(
        Stream.concat(
                Stream.of(operands.get(0).raw()),
                operands.stream().skip(1).map(word -> quoted(word.raw())))
            .collect(joining(" ")));
  }

  /** An operand after the first. */
  public static String quoted(String word) {
    boolean hasBlank = word.contains(" ") || word.contains("\t");
    if (word.startsWith("$") || (hasBlank && (word.contains("$") || word.contains("\"")))) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    return hasBlank ? '"' + word + '"' : word.replaceAll("['\"\\\\()]", "\\\\$0");
  }
}
