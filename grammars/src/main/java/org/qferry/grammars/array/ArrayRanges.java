package org.qferry.grammars.array;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.antlr.v4.runtime.Token;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;
import org.qferry.model.request.value.ArraySpec;

/** Reads and writes {@code 1-9:2,15%4}, as {@code qsub -t}, {@code bsub -J} and sbatch take it. */
public final class ArrayRanges {
  private static final int MOST_DIGITS = 9;
  private static final Grammar<ArrayRangesParser> GRAMMAR =
      new Grammar<>(ArrayRangesLexer::new, ArrayRangesParser::new, Map.of("NUMBER", "a number"));

  private ArrayRanges() {}

  public static ArraySpec parse(String text) throws SyntaxException {
    return parse(text, OptionalInt.empty());
  }

  /**
   * @param openLength how many elements {@code 3-} stands for, where that form is allowed
   */
  public static ArraySpec parse(String text, OptionalInt openLength) throws SyntaxException {
    var tree = GRAMMAR.parse(Bytes.of(text).raw(), ArrayRangesParser::ranges);
    List<ArraySpec.Range> ranges = new ArrayList<>();
    for (var range : tree.range()) {
      ranges.add(range(range, openLength));
    }
    int limit = tree.limit == null ? 0 : number(tree.limit);
    return new ArraySpec(ranges, limit == 0 ? OptionalInt.empty() : OptionalInt.of(limit));
  }

  public static String print(ArraySpec array) {
    return array.ranges().stream().map(ArrayRanges::print).collect(joining(","))
        + (array.atOnce().isPresent() ? "%" + array.atOnce().getAsInt() : "");
  }

  private static String print(ArraySpec.Range range) {
    return range.first() == range.last() && range.step() == 1
        ? Integer.toString(range.first())
        : range.first() + "-" + range.last() + (range.step() == 1 ? "" : ":" + range.step());
  }

  private static ArraySpec.Range range(ArrayRangesParser.RangeContext range, OptionalInt openLength)
      throws SyntaxException {
    int start = range.start.getStartIndex();
    int end = range.stop.getStopIndex() + 1;
    int first = number(range.first);
    int last = range.last == null ? first : number(range.last);
    if (range.dash != null && range.last == null) {
      last +=
          openLength.orElseThrow(() -> new SyntaxException("the range has no end", start, end)) - 1;
    }
    int step = range.step == null ? 1 : number(range.step);
    if (last < first) {
      throw new SyntaxException("the range " + range.getText() + " runs backwards", start, end);
    }
    if (step == 0) {
      throw new SyntaxException("the step must be at least 1", start, end);
    }
    return new ArraySpec.Range(first, last, step);
  }

  private static int number(Token digits) throws SyntaxException {
    if (digits.getText().length() > MOST_DIGITS) {
      throw new SyntaxException(
          "the number is too large", digits.getStartIndex(), digits.getStopIndex() + 1);
    }
    return Integer.parseInt(digits.getText());
  }
}
