package org.qferry.shims.lsf.report;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Text;

/** The running text of the long listings. */
public record LongFormat(PrintStream out, ZoneId zone, boolean unbroken) {
  public static final String RULE = "-".repeat(78);
  private static final int LINE = 79;
  private static final int INDENT = 21;

  public static LongFormat of(ShimCall call) {
    return new LongFormat(call.out(), call.now().getZone(), call.has("-UF"));
  }

  public static String item(String title, Optional<String> value) {
    return value.map(text -> item(title, text)).orElse("");
  }

  /**
   * @param rows each a title, a blank and one of bsub's options, such as {@code Input File -i}
   */
  public static String items(Function<String, Optional<String>> option, String... rows) {
    return Stream.of(rows)
        .map(row -> row.split(" (?=-)"))
        .map(row -> item(row[0], option.apply(row[1])))
        .collect(joining());
  }

  public static String item(String title, String value) {
    return ", " + title + " <" + Text.plain(value) + ">";
  }

  /** {@code <n01>}, or {@code 2 Hosts/Processors <n01> <n01>}. */
  public static String hosts(List<String> slots) {
    return (slots.size() > 1 ? slots.size() + " Hosts/Processors " : "")
        + "<"
        + String.join("> <", slots)
        + ">";
  }

  public String at(Instant time) {
    return Text.date(time, zone);
  }

  public void print(Instant time, String text) {
    print(at(time) + ": " + text);
  }

  /**
   * Breaks in mid-word. A full last line is followed by an empty one, as its line end is counted.
   */
  public void print(String text) {
    if (unbroken) {
      out.println(text);
      return;
    }
    int end = LINE;
    out.println(Text.head(text, end));
    while (end <= text.length()) {
      int from = text.startsWith(" ", end) ? end + 1 : end;
      end = from + LINE - INDENT;
      out.println(" ".repeat(INDENT) + text.substring(from, Math.min(end, text.length())));
    }
  }
}
