package org.qferry.shims.slurm.view;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.text.Text;

/**
 * A table laid out by one of Slurm's format strings: {@code %.9P %j}, or {@code State:10,Reason}.
 */
public final class Columns<T> {
  private static final Pattern LETTERED =
      Pattern.compile("%(\\.?)([0-9]{0,4})(.?)([^%]*)", Pattern.DOTALL);
  private static final Pattern NAMED =
      Pattern.compile("([\\w-]+)(?::(\\.?)([0-9]{0,4})(.*))?", Pattern.DOTALL);
  private static final int NAMED_WIDTH = 20;

  private final String lead;
  private final List<Column<T>> columns;

  /**
   * Something that a table can show.
   *
   * @param letter its letter after {@code %}, or a blank if it has none
   */
  public record Field<T>(char letter, String name, String title, Function<T, Object> value) {}

  /**
   * @param width 0 for as wide as the text
   */
  private record Column<T>(Field<T> field, int width, boolean right, String after) {
    String cell(Object value) {
      String cut =
          width == 0 || value instanceof Uncut
              ? value.toString()
              : Text.head(value.toString(), width);
      return (right ? Text.right(cut, width) : Text.left(cut, width)) + after;
    }
  }

  /** A value that overflows its column rather than be cut to a wrong one. */
  public record Uncut(String text) {
    @Override
    public String toString() {
      return text;
    }
  }

  private Columns(String lead, List<Column<T>> columns) {
    this.lead = lead;
    this.columns = columns;
  }

  public static <T> Columns<T> byLetters(String format, List<Field<T>> fields, Invocation call)
      throws Complaint {
    List<Column<T>> columns = new ArrayList<>();
    Matcher parts = LETTERED.matcher(format);
    while (parts.find()) {
      String letter = parts.group(3);
      Field<T> field =
          withLetter(letter, fields)
              .orElseThrow(() -> Usage.error(call, "Invalid format specification: " + letter));
      columns.add(
          new Column<>(field, width(parts.group(2)), !parts.group(1).isEmpty(), parts.group(4)));
    }
    return new Columns<>(format.split("%", -1)[0], columns);
  }

  public static <T> Columns<T> byNames(String format, List<Field<T>> fields, Invocation call)
      throws Complaint {
    List<Column<T>> columns = new ArrayList<>();
    for (String item : format.split(",")) {
      Matcher parts = NAMED.matcher(item);
      Field<T> field =
          fields.stream()
              .filter(known -> parts.matches() && known.name().equalsIgnoreCase(parts.group(1)))
              .findFirst()
              .orElseThrow(() -> Usage.error(call, "Invalid format specification: " + item));
      columns.add(
          parts.group(2) == null
              ? new Column<>(field, NAMED_WIDTH, false, "")
              : new Column<>(
                  field, width(parts.group(3)), !parts.group(2).isEmpty(), parts.group(4)));
    }
    return new Columns<>("", columns);
  }

  public static <T> Optional<Field<T>> withLetter(String letter, List<Field<T>> fields) {
    return fields.stream()
        .filter(field -> field.letter() != ' ' && letter.equals(String.valueOf(field.letter())))
        .findFirst();
  }

  private static int width(String digits) {
    return digits.isEmpty() ? 0 : Integer.parseInt(digits);
  }

  public List<Field<T>> fields() {
    return columns.stream().map(Column::field).toList();
  }

  public void print(List<T> rows, boolean withHeader, PrintStream out) {
    if (withHeader) {
      out.println(line(Field::title));
    }
    rows.forEach(row -> out.println(line(field -> field.value().apply(row))));
  }

  private String line(Function<Field<T>, Object> text) {
    StringBuilder line = new StringBuilder(lead);
    columns.forEach(column -> line.append(column.cell(text.apply(column.field()))));
    return line.toString();
  }
}
