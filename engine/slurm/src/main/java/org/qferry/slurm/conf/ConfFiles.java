package org.qferry.slurm.conf;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.slurm.site.SlurmSite;
import org.qferry.grammars.SyntaxException;
import org.qferry.grammars.hostlist.HostLists;
import org.qferry.grammars.site.Pair;
import org.qferry.grammars.site.SlurmLine;
import org.qferry.model.Bytes;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** slurm.conf and the files that it includes, in memory. An edit changes no other byte. */
public final class ConfFiles {
  public static final String PARTITION = SlurmSite.PARTITION;
  public static final String NODE = SlurmSite.NODE;
  private static final String DOWN_NODES = "DownNodes";
  private static final int DEEPEST_INCLUDE = 16;

  /** These give each of a line's nodes a value of its own. */
  private static final Pattern ONE_FOR_EACH_NODE =
      Pattern.compile("(?i)NodeName|NodeAddr|NodeHostname|BcastAddr|Port");

  private static final Pattern STARTS_A_SECTION =
      Pattern.compile("(?i)(Partition|Node|Frontend)Name|NodeSet|DownNodes|PowerAction");

  /** Where the files come from. */
  public interface Loader {
    /** One char for each byte. */
    String read(Path file) throws IOException;

    /** The files that an Include names. */
    List<Path> included(String pattern) throws IOException;
  }

  /** A line, with those that continue it. */
  private record Row(Path file, Line line, List<Pair> pairs) {
    boolean is(String section) {
      return pairs.get(0).name().text().equalsIgnoreCase(section);
    }

    boolean isDefault() {
      return subject().equalsIgnoreCase("DEFAULT");
    }

    String subject() {
      return pairs.get(0).value().text();
    }

    List<String> names() {
      return is(PARTITION)
          ? List.of(subject())
          : ConfValues.items("AllocNodes", subject(), List.of());
    }

    Optional<Pair> pair(String key) {
      return pairs.stream()
          .filter(pair -> ConfValues.usualName(pair.name().text()).equalsIgnoreCase(key))
          .reduce((earlier, later) -> later);
    }

    Map<String, String> values() {
      Map<String, String> values = ConfValues.keys();
      pairs.forEach(
          pair -> values.put(ConfValues.usualName(pair.name().text()), pair.value().text()));
      return values;
    }
  }

  private final Path main;
  private final Loader loader;
  private final Map<Path, String> asRead = new HashMap<>();
  private final Map<Path, String> texts = new LinkedHashMap<>();
  private List<Row> rows = List.of();

  public ConfFiles(Path main, Loader loader) throws IOException {
    this.main = main;
    this.loader = loader;
    parse();
  }

  /** One that includes nothing. */
  public static ConfFiles of(String raw) throws IOException {
    return new ConfFiles(
        Path.of("slurm.conf"),
        new Loader() {
          @Override
          public String read(Path file) {
            return raw;
          }

          @Override
          public List<Path> included(String pattern) {
            return List.of();
          }
        });
  }

  /** The new text of each file that has been edited. */
  public Map<Path, String> edited() {
    Map<Path, String> edited = new LinkedHashMap<>(texts);
    edited.entrySet().removeAll(asRead.entrySet());
    return edited;
  }

  /** The settings of the whole cluster. */
  public Map<String, String> cluster() {
    Map<String, String> values = ConfValues.keys();
    clusterRows().forEach(row -> values.putAll(row.values()));
    return values;
  }

  /** The keys of each partition or node, with what it has from the DEFAULT lines above it. */
  public Map<String, Map<String, String>> all(String section) {
    Map<String, Map<String, String>> all = new LinkedHashMap<>();
    Map<String, String> defaults = ConfValues.keys();
    for (Row row : rows(section).toList()) {
      Map<String, String> values = row.isDefault() ? defaults : ConfValues.keys();
      values.putAll(Map.copyOf(defaults));
      values.putAll(row.values());
      values.remove(section);
      if (!row.isDefault()) {
        row.names().forEach(name -> all.put(name, values));
      }
    }
    return all;
  }

  /**
   * @param value empty to take the key out
   */
  public void setForCluster(String key, String value) throws IOException {
    Optional<Row> row = clusterRows().filter(it -> it.pair(key).isPresent()).reduce((a, b) -> b);
    if (row.isPresent()) {
      put(row.get(), key, value);
    } else if (!value.isEmpty()) {
      addLine(key + "=" + quoted(value));
    }
  }

  /**
   * For a partition or node that the files have.
   *
   * @param value empty to take the key out
   * @param unset what to write instead, if a DEFAULT line would then give the key a value
   */
  public void set(String section, String name, String key, String value, String unset)
      throws IOException {
    put(ownRow(section, name), key, value);
    if (value.isEmpty() && requireNonNull(all(section).get(name)).containsKey(key)) {
      Row row = ownRow(section, name);
      insert(row, key + "=" + quoted(unset));
    }
  }

  /** At the end of slurm.conf. */
  public void add(String section, String name) throws IOException {
    addLine(section + "=" + name);
  }

  public void remove(String section, String name) throws IOException {
    while (rows(section).anyMatch(row -> row.names().contains(name))) {
      Row row = ownRow(section, name);
      removeText(row.file(), row.line().span());
    }
  }

  /** Takes a node out of the lines that would keep it from starting in service. */
  public void removeFromDownNodes(String node) throws IOException {
    remove(DOWN_NODES, node);
  }

  /** As slurm.conf takes it. */
  public static String quoted(String value) {
    String text = value.replace("#", "\\#");
    return text.matches("[^\\s=]*(=[^\\s=]+)*") && !text.isEmpty() ? text : '"' + text + '"';
  }

  private Stream<Row> rows(String section) {
    return rows.stream().filter(row -> row.is(section));
  }

  private Stream<Row> clusterRows() {
    return rows.stream()
        .filter(row -> !STARTS_A_SECTION.matcher(row.pairs().get(0).name().text()).matches());
  }

  /** A line that several nodes share is split, in their order. */
  private Row ownRow(String section, String name) throws IOException {
    Row row = rows(section).filter(it -> it.names().contains(name)).findFirst().orElseThrow();
    int size = row.names().size();
    if (size == 1) {
      return row;
    }
    int at = row.names().indexOf(name);
    List<String> lines = new ArrayList<>();
    for (int[] part : new int[][] {{0, at}, {at, at + 1}, {at + 1, size}}) {
      if (part[0] < part[1]) {
        lines.add(
            row.pairs().stream()
                .map(pair -> part(row, pair, part[0], part[1]))
                .collect(joining(" ")));
      }
    }
    Span whole = row.line().span();
    replace(
        row.file(), whole.startByte(), whole.endByte(), String.join(lineEnd(row.file()), lines));
    return ownRow(section, name);
  }

  private static String part(Row row, Pair pair, int from, int to) {
    String key = pair.name().text();
    String list = pair.value().text().replaceFirst("^[0-9]+-[0-9]+$", "[$0]");
    List<String> each = ConfValues.items("AllocNodes", list, List.of());
    return (pair.equals(row.pairs().get(0)) || ONE_FOR_EACH_NODE.matcher(key).matches())
            && each.size() == row.names().size()
        ? key + "=" + HostLists.compress(each.subList(from, to))
        : row.line().raw().substring(pair.name().start(), pair.value().end());
  }

  private void put(Row row, String key, String value) throws IOException {
    Optional<Pair> old = row.pair(key);
    if (old.isPresent() && value.isEmpty()) {
      removeText(row.file(), row.line().span(old.get()));
    } else if (old.isPresent()) {
      Span place = row.line().span(old.get().value());
      replace(row.file(), place.startByte(), place.endByte(), Bytes.of(quoted(value)).raw());
    } else if (!value.isEmpty()) {
      insert(row, key + "=" + quoted(value));
    }
  }

  private void insert(Row row, String pair) throws IOException {
    int end = row.line().span().endByte();
    replace(row.file(), end, end, " " + Bytes.of(pair).raw());
  }

  /** With the blank before it, or with its line if nothing else is there. */
  private void removeText(Path file, Span place) throws IOException {
    String text = text(file);
    int lineStart = text.lastIndexOf('\n', place.startByte()) + 1;
    int newline = text.indexOf('\n', place.endByte());
    int lineEnd = newline < 0 ? text.length() : newline + 1;
    String before = text.substring(lineStart, place.startByte());
    boolean continues = text.substring(0, lineStart).stripTrailing().endsWith("\\");
    if (before.isBlank() && !continues && text.substring(place.endByte(), lineEnd).isBlank()) {
      replace(file, lineStart, lineEnd, "");
    } else {
      replace(file, lineStart + before.stripTrailing().length(), place.endByte(), "");
    }
  }

  private void addLine(String line) throws IOException {
    String text = text(main);
    String before = text.isEmpty() || text.endsWith("\n") ? "" : lineEnd(main);
    replace(main, text.length(), text.length(), before + Bytes.of(line).raw() + lineEnd(main));
  }

  private String lineEnd(Path file) {
    return text(file).contains("\r\n") ? "\r\n" : "\n";
  }

  private String text(Path file) {
    return requireNonNull(texts.get(file));
  }

  private void replace(Path file, int start, int end, String raw) throws IOException {
    texts.put(file, text(file).substring(0, start) + raw + text(file).substring(end));
    parse();
  }

  private void parse() throws IOException {
    List<Row> found = new ArrayList<>();
    parse(main, 0, found);
    rows = found;
  }

  private void parse(Path file, int depth, List<Row> found) throws IOException {
    if (depth > DEEPEST_INCLUDE) {
      throw new IOException(file + " includes itself");
    } else if (!texts.containsKey(file)) {
      asRead.put(file, loader.read(file));
      texts.put(file, asRead.get(file));
    }
    SourceFile source = new SourceFile(file.toString(), Bytes.ofRaw(text(file)));
    for (Line line : Line.of(source, Line.Comments.UNLESS_ESCAPED)) {
      try {
        SlurmLine parsed = SlurmLine.parse(line.raw());
        if (parsed instanceof SlurmLine.Pairs row) {
          found.add(new Row(file, line, row.pairs()));
        } else if (parsed instanceof SlurmLine.Include include) {
          for (Path included : loader.included(include.path().text())) {
            parse(included, depth + 1, found);
          }
        }
      } catch (SyntaxException mistake) {
        throw new IOException(
            line.span(mistake.start(), mistake.end()).describe() + ": " + mistake.getMessage(),
            mistake);
      }
    }
  }
}
