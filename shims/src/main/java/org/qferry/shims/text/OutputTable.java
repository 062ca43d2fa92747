package org.qferry.shims.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A table whose columns the user chose. */
public record OutputTable<T>(String lead, List<Column<T>> columns) {
  /**
   * @param width 0 for as wide as each text
   * @param cut shortens a value to a width
   * @param after what stands between it and the next
   */
  public record Column<T>(
      OutputField<T> field,
      int width,
      boolean right,
      BiFunction<Object, Integer, String> cut,
      String after) {
    Column<T> before(String text) {
      return new Column<>(field, width, right, cut, text);
    }

    String cell(Object value) {
      String text = width == 0 ? value.toString() : cut.apply(value, width);
      return (right ? Text.right(text, width) : Text.left(text, width)) + after;
    }
  }

  /** With a text between each column and the next. */
  public static <T> OutputTable<T> delimited(List<Column<T>> columns, String delimiter) {
    List<Column<T>> separated = new ArrayList<>(columns);
    for (int n = 0; n < separated.size() - 1; n++) {
      separated.set(n, separated.get(n).before(delimiter));
    }
    return new OutputTable<>("", separated);
  }

  /** The usual way to cut a value. */
  public static String head(Object value, int width) {
    return Text.head(value.toString(), width);
  }

  public String line(Function<Column<T>, Object> value) {
    StringBuilder line = new StringBuilder(lead);
    columns.forEach(column -> line.append(column.cell(value.apply(column))));
    return line.toString();
  }

  public String header() {
    return line(column -> column.field().title());
  }

  public String row(T row) {
    return line(column -> column.field().value(row));
  }
}
