package org.qferry.grammars.site;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.qferry.grammars.Grammar;
import org.qferry.grammars.SyntaxException;
import org.qferry.model.Bytes;

/**
 * A field of a Lua table of constants.
 *
 * @param name absent for an element of a list
 * @param value a constant's text, with a string's escapes undone; empty for a table
 * @param fields those of its value, if that is a table
 * @param start a byte offset into what was parsed
 */
public record LuaField(
    Optional<String> name, String value, List<LuaField> fields, int start, int end) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:([0-9]{1,3})|(.))", Pattern.DOTALL);
  private static final Grammar<LuaTableParser> GRAMMAR =
      new Grammar<>(
          LuaTableLexer::new,
          LuaTableParser::new,
          Map.of("STRING", "a string", "NUMBER", "a number", "NAME", "a name"));

  public static List<LuaField> parseTable(String raw) throws SyntaxException {
    return fields(GRAMMAR.parse(raw, LuaTableParser::chunk).table());
  }

  /** A literal that every Lua reads as exactly this text. */
  public static String quote(String text) {
    StringBuilder literal = new StringBuilder("\"");
    for (char c : Bytes.of(text).raw().toCharArray()) {
      boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
      literal.append(plain ? String.valueOf(c) : String.format(Locale.ROOT, "\\%03d", (int) c));
    }
    return literal.append('"').toString();
  }

  private static List<LuaField> fields(LuaTableParser.TableContext table) {
    return table.field().stream().map(LuaField::field).toList();
  }

  private static LuaField field(LuaTableParser.FieldContext field) {
    LuaTableParser.ValueContext value = field.value();
    Optional<String> name =
        Optional.ofNullable(field.NAME() != null ? field.NAME() : field.STRING())
            .map(token -> constant(token.getText()));
    return new LuaField(
        name,
        value.table() == null ? constant(value.getText()) : "",
        value.table() == null ? List.of() : fields(value.table()),
        field.start.getStartIndex(),
        field.stop.getStopIndex() + 1);
  }

  private static String constant(String raw) {
    if (!raw.startsWith("\"") && !raw.startsWith("'")) {
      return raw;
    }
    String bytes =
        ESCAPE
            .matcher(raw.substring(1, raw.length() - 1))
            .replaceAll(
                found -> Matcher.quoteReplacement(unescaped(found.group(1), found.group(2))));
    return Bytes.ofRaw(bytes).text();
  }

  private static String unescaped(@Nullable String decimal, String letter) {
    if (decimal != null) {
      return Character.toString(Integer.parseInt(decimal) & 0xFF);
    }
    return switch (letter) {
      case "n" -> "\n";
      case "t" -> "\t";
      default -> letter;
    };
  }
}
