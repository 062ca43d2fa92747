package org.qferry.shims.slurm.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.OutputField;
import org.qferry.shims.text.OutputTable;
import org.qferry.shims.text.Text;

/**
 * Lays a table out by one of Slurm's format strings: {@code %.9P %j}, or {@code State:10,Reason}. A
 * field's names are its letter, if it has one, and its word.
 */
public final class FormatStrings {
  private static final Pattern LETTERED =
      Pattern.compile("%(\\.?)([0-9]{0,4})(.?)([^%]*)", Pattern.DOTALL);
  private static final Pattern NAMED =
      Pattern.compile("([\\w-]{2,})(?::(\\.?)([0-9]{0,4})(.*))?", Pattern.DOTALL);
  private static final String NAMED_WIDTH = "20";

  /** A value that overflows a right-justified column rather than be cut to a wrong one. */
  public record Uncut(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  private FormatStrings() {}

  /** By {@code --Format}, or else by {@code --format} or the usual letters. */
  public static <T> OutputTable<T> table(ShimCall call, String usual, List<OutputField<T>> fields)
      throws Complaint {
    List<OutputTable.Column<T>> columns = new ArrayList<>();
    if (call.has("--Format")) {
      for (String item : call.value("--Format").orElseThrow().split(",")) {
        Matcher parts = NAMED.matcher(item);
        OutputField<T> field =
            named(fields, name -> parts.matches() && name.equalsIgnoreCase(parts.group(1)))
                .orElseThrow(() -> invalid(call, item));
        columns.add(
            parts.group(2) == null
                ? column(field, "", NAMED_WIDTH, "")
                : column(field, parts.group(2), parts.group(3), parts.group(4)));
      }
      return new OutputTable<>("", columns);
    }
    String format = call.value("--format").orElse(usual);
    for (MatchResult parts : LETTERED.matcher(format).results().toList()) {
      OutputField<T> field =
          withLetter(parts.group(3), fields).orElseThrow(() -> invalid(call, parts.group(3)));
      columns.add(column(field, parts.group(1), parts.group(2), parts.group(4)));
    }
    return new OutputTable<>(format.split("%", -1)[0], columns);
  }

  public static <T> Optional<OutputField<T>> withLetter(
      String letter, List<OutputField<T>> fields) {
    return named(fields, name -> name.length() == 1 && name.equals(letter));
  }

  private static <T> Optional<OutputField<T>> named(
      List<OutputField<T>> fields, Predicate<String> test) {
    return fields.stream().filter(field -> field.names().stream().anyMatch(test)).findFirst();
  }

  private static <T> OutputTable.Column<T> column(
      OutputField<T> field, String dot, String digits, String after) {
    int width = digits.isEmpty() ? 0 : Integer.parseInt(digits);
    return new OutputTable.Column<>(
        field,
        width,
        !dot.isEmpty(),
        dot.isEmpty() ? OutputTable::head : FormatStrings::cut,
        after);
  }

  private static String cut(Object value, int width) {
    return value instanceof Uncut ? value.toString() : OutputTable.head(value, width);
  }

  private static Complaint invalid(ShimCall call, String item) {
    return SlurmErrors.error(call, "Invalid format specification: " + item);
  }

  public static <T> void print(ShimCall call, OutputTable<T> table, List<T> rows) {
    if (!call.has("--noheader")) {
      call.println((call.has("--long") ? Text.ctime(call.now()) + "\n" : "") + table.header());
    }
    rows.forEach(row -> call.println(table.row(row)));
  }
}
