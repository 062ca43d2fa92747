package org.qferry.slurm.conf;

import java.util.List;
import org.qferry.grammars.site.LuaField;

/**
 * A constant of job_submit.lua's table, or a list of them.
 *
 * @param literals as Lua has them, in one spelling
 */
public record LuaValue(boolean isList, List<String> literals) {
  public static LuaValue of(long number) {
    return new LuaValue(false, List.of(Long.toString(number)));
  }

  public static LuaValue of(String text) {
    return new LuaValue(false, List.of(LuaField.quote(text)));
  }

  /**
   * @param raw the text that the field was parsed from
   */
  static LuaValue of(LuaField field, String raw) {
    return isTable(field, raw)
        ? new LuaValue(true, field.fields().stream().map(item -> literal(item, raw)).toList())
        : new LuaValue(false, List.of(literal(field, raw)));
  }

  static boolean isTable(LuaField field, String raw) {
    return raw.charAt(field.end() - 1) == '}';
  }

  private static String literal(LuaField field, String raw) {
    boolean isString = "\"'".indexOf(raw.charAt(field.end() - 1)) >= 0;
    return isString ? LuaField.quote(field.value()) : field.value();
  }

  public String text() {
    String all = String.join(", ", literals);
    return !isList ? all : all.isEmpty() ? "{}" : "{ " + all + " }";
  }
}
