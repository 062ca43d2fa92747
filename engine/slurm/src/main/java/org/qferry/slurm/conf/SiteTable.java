package org.qferry.slurm.conf;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.site.LuaField;

/**
 * The table at the top of the job_submit.lua that convert writes.
 *
 * @param entries by the keys that lead to each: {@code queues, short, users}
 */
public record SiteTable(Map<List<String>, LuaValue> entries) {
  public static final String FILE = "job_submit.lua";
  public static final SiteTable EMPTY = new SiteTable(Map.of());
  static final String BEGIN = "-- BEGIN SITE TABLE";
  static final String END = "\n-- END SITE TABLE";

  /** The tables whose keys are the site's names, which may be any text. */
  private static final Set<String> TABLES_BY_NAME =
      Set.of("queues", "aliases", "counters", "user_groups", "reservations");

  /**
   * Absent if the script has none.
   *
   * @param script one char for each byte
   */
  public static Optional<SiteTable> in(String script) throws SyntaxException {
    int start = start(script);
    if (start < 0) {
      return Optional.empty();
    }
    String raw = script.substring(start, script.indexOf(END, start));
    return Optional.of(of(LuaField.parseTable(raw), raw));
  }

  /** Of the table's opening brace; negative if there is none. */
  static int start(String script) {
    int start = script.contains(BEGIN) ? script.indexOf('{', script.indexOf(BEGIN)) : -1;
    return start >= 0 && script.indexOf(END, start) >= 0 ? start : -1;
  }

  /**
   * @param raw the text that the fields were parsed from
   */
  public static SiteTable of(List<LuaField> fields, String raw) {
    Map<List<String>, LuaValue> entries = new LinkedHashMap<>();
    collect(List.of(), fields, raw, entries);
    return new SiteTable(entries);
  }

  private static void collect(
      List<String> path, List<LuaField> fields, String raw, Map<List<String>, LuaValue> entries) {
    for (LuaField field : fields) {
      List<String> own = Stream.concat(path.stream(), field.name().stream()).toList();
      if (field.fields().stream().anyMatch(inner -> inner.name().isPresent())) {
        collect(own, field.fields(), raw, entries);
      } else if (field.name().isPresent()) {
        entries.put(own, LuaValue.of(field, raw));
      }
    }
  }

  public Optional<LuaValue> get(List<String> path) {
    return Optional.ofNullable(entries.get(path));
  }

  /** The least script that holds it. Equal tables give the same text. */
  public String script() {
    return BEGIN + "\nlocal site = " + text(entries, 0) + END + "\n";
  }

  private static String text(Map<List<String>, LuaValue> entries, int depth) {
    Map<String, Map<List<String>, LuaValue>> byKey = new TreeMap<>();
    for (Map.Entry<List<String>, LuaValue> entry : entries.entrySet()) {
      if (entry.getKey().size() == depth) {
        return entry.getValue().text();
      }
      byKey
          .computeIfAbsent(entry.getKey().get(depth), unused -> new HashMap<>())
          .put(entry.getKey(), entry.getValue());
    }
    return byKey.entrySet().stream()
        .map(
            each -> "[" + LuaField.quote(each.getKey()) + "] = " + text(each.getValue(), depth + 1))
        .collect(joining(",\n", "{", "}"));
  }

  /** Whether the code below a script's table knows every key on the way to an entry. */
  public static boolean isHeeded(List<String> path, String script) {
    String code = script.substring(script.indexOf(END));
    return IntStream.range(0, path.size())
        .allMatch(depth -> isName(path, depth) || code.contains(path.get(depth)));
  }

  /** The key at this depth of a path, as convert would write it. */
  static String key(List<String> path, int depth) {
    return isName(path, depth) ? "[" + LuaField.quote(path.get(depth)) + "]" : path.get(depth);
  }

  private static boolean isName(List<String> path, int depth) {
    return (depth == 1 && TABLES_BY_NAME.contains(path.get(0)))
        || (depth == 2 && path.get(0).equals("parties"));
  }

  /** For people: {@code site.queues["short"].users}. */
  public static String describe(List<String> path) {
    return IntStream.range(0, path.size())
        .mapToObj(depth -> key(path, depth))
        .map(key -> key.startsWith("[") ? key : "." + key)
        .collect(joining("", "site", ""));
  }
}
