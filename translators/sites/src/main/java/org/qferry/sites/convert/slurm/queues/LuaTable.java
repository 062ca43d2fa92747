package org.qferry.sites.convert.slurm.queues;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.grammars.site.LuaField;
import org.qferry.model.source.Origin;
import org.qferry.sites.convert.output.Output;

/** A table of job_submit.lua. Putting a value in also rules that its source is carried. */
final class LuaTable {
  private record Field(String key, String literal, List<Origin> origins) {}

  private final Output out;
  private final List<Field> fields = new ArrayList<>();
  private final Set<String> keys = new HashSet<>();

  LuaTable(Output out) {
    this.out = out;
  }

  boolean isEmpty() {
    return fields.isEmpty();
  }

  /** For a number, a truth value, a string or a list of strings. The first for a key counts. */
  void put(String key, Object value, Origin... from) {
    if (keys.add(key)) {
      fields.add(new Field(key, literal(value), List.of(from)));
    }
    Stream.of(from)
        .forEach(
            origin ->
                out.carried(
                    origin,
                    "job_submit.lua: " + key + (value instanceof Collection ? "" : " = " + value)));
  }

  /** On one line, unless it is empty. */
  void inline(String key, LuaTable table) {
    if (!table.isEmpty()) {
      String literal =
          table.fields.stream()
              .map(field -> field.key() + " = " + field.literal())
              .collect(joining(", ", "{ ", " }"));
      fields.add(
          new Field(
              key,
              literal,
              table.fields.stream().flatMap(field -> field.origins().stream()).toList()));
    }
  }

  /** With a line for each field, unless it is empty. */
  void nested(String key, LuaTable table) {
    if (!table.isEmpty()) {
      fields.add(new Field(key, table.text().replace("\n", "\n  "), List.of()));
    }
  }

  /** A key that may be any text. */
  static String named(String text) {
    return "[" + LuaField.quote(text) + "]";
  }

  String text() {
    return fields.stream()
        .map(
            field ->
                out.traced(
                        "  " + field.key() + " = " + field.literal() + ",", "--", field.origins())
                    + "\n")
        .collect(joining("", "{\n", "}"));
  }

  private static String literal(Object value) {
    if (value instanceof Collection<?> list) {
      return list.isEmpty()
          ? "{}"
          : list.stream().map(LuaTable::literal).collect(joining(", ", "{ ", " }"));
    }
    return value instanceof String text ? LuaField.quote(text) : value.toString();
  }
}
