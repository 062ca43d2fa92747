package org.qferry.slurm.conf;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.LuaField;

/** Changes one entry of job_submit.lua's table, and no other byte. */
public final class SiteTableEditor {
  /** Each takes a parse of the table. Beyond this, a list is written anew. */
  private static final int MOST_REMOVALS = 20;

  private static final Pattern SPACE = Pattern.compile("(?:\\s++|--[^\n]*+)*+");

  private final String script;
  private final int offset;
  private final String raw;

  private SiteTableEditor(String script) {
    this.script = script;
    this.offset = SiteTable.start(script);
    this.raw = script.substring(offset, script.indexOf(SiteTable.END, offset));
  }

  /**
   * @param script one char for each byte, with a table in it
   * @param value absent to take the entry out, with all that is below it
   */
  public static String set(String script, List<String> path, Optional<LuaValue> value)
      throws SyntaxException {
    return new SiteTableEditor(script).set(path, value);
  }

  private String set(List<String> path, Optional<LuaValue> value) throws SyntaxException {
    List<LuaField> fields = LuaField.parseTable(raw);
    int close = skipSpace(fields.isEmpty() ? 1 : pastSeparator(fields.get(fields.size() - 1)));
    LuaField table = new LuaField(Optional.empty(), "", fields, 0, close + 1);
    for (int depth = 0; depth < path.size(); depth++) {
      Optional<String> name = Optional.of(path.get(depth));
      // Of two fields with one key, Lua keeps the last.
      Optional<LuaField> field =
          table.fields().stream().filter(each -> each.name().equals(name)).reduce((a, b) -> b);
      if (field.isEmpty()) {
        return value.isEmpty() ? script : append(table, fieldText(path, depth, value.get()));
      }
      table = field.get();
    }
    return value.isEmpty() ? remove(table) : change(table, path, value.get());
  }

  private static String fieldText(List<String> path, int depth, LuaValue value) {
    return SiteTable.key(path, depth)
        + " = "
        + (depth == path.size() - 1
            ? value.text()
            : "{ " + fieldText(path, depth + 1, value) + " }");
  }

  /** A list is changed an item at a time where it can be, since each may have a comment. */
  private String change(LuaField field, List<String> path, LuaValue value) throws SyntaxException {
    LuaValue old = LuaValue.of(field, raw);
    if (old.equals(value)) {
      return script;
    }
    List<String> kept = old.literals().stream().filter(value.literals()::contains).toList();
    if (!old.isList()
        || !value.isList()
        || old.literals().size() - kept.size() > MOST_REMOVALS
        || !kept.equals(value.literals().stream().limit(kept.size()).toList())) {
      return replace(field.start(), field.end(), fieldText(path, path.size() - 1, value));
    }
    for (int at = 0; at < old.literals().size(); at++) {
      if (!kept.contains(old.literals().get(at))) {
        return set(remove(field.fields().get(at)), path, Optional.of(value));
      }
    }
    return append(
        field, String.join(", ", value.literals().subList(kept.size(), value.literals().size())));
  }

  private String append(LuaField table, String text) {
    int close = table.end() - 1;
    Optional<LuaField> last = table.fields().stream().reduce((a, b) -> b);
    int lineStart = raw.lastIndexOf('\n', close) + 1;
    String indent = raw.substring(lineStart, close);
    if (!indent.isBlank()) {
      return last.map(field -> replace(field.end(), field.end(), ", " + text))
          .orElseGet(() -> replace(raw.lastIndexOf('{', close) + 1, close, " " + text + " "));
    }
    String line = indent + "  " + text + (raw.contains("\r\n") ? ",\r\n" : ",\n");
    return last.filter(field -> pastSeparator(field) == field.end())
        .map(
            field ->
                replace(field.end(), lineStart, "," + raw.substring(field.end(), lineStart) + line))
        .orElseGet(() -> replace(lineStart, lineStart, line));
  }

  private String remove(LuaField field) {
    int end = pastSeparator(field);
    int lineStart = raw.lastIndexOf('\n', field.start()) + 1;
    int lineEnd = raw.indexOf('\n', end) + 1;
    String before = raw.substring(lineStart, field.start());
    if (lineEnd > 0 && before.isBlank() && raw.substring(end, lineEnd).isBlank()) {
      return replace(lineStart, lineEnd, "");
    } else if (end == field.end() && before.endsWith(", ")) {
      return replace(field.start() - 2, end, "");
    }
    return replace(field.start(), raw.startsWith(" ", end) ? end + 1 : end, "");
  }

  private int pastSeparator(LuaField field) {
    int next = skipSpace(field.end());
    return ",;".indexOf(raw.charAt(next)) >= 0 ? next + 1 : field.end();
  }

  private int skipSpace(int from) {
    Matcher space = SPACE.matcher(raw).region(from, raw.length());
    return space.lookingAt() ? space.end() : from;
  }

  private String replace(int start, int end, String text) {
    return script.substring(0, offset + start) + text + script.substring(offset + end);
  }
}
