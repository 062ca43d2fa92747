package org.qferry.cluster.usage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.DiagnosticText;

/**
 * The counts of any number of servers. As text, a heading names a server, and each line below it is
 * a {@link Usage} with tabs between its fields. So files can be joined with {@code cat}.
 */
public final class UsageRecords {
  /** In a server's home. It has a file for each week. */
  public static final String FOLDER = "adoption";

  private static final String HEADING = "# qferry adoption 1\t";
  private static final Pattern LINE =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)\t([^\t]+)\t([^\t]+)\t([^\t]*)\t(\\d{1,12})\t([a-z_]*)\t([^\t]*)",
          Pattern.DOTALL);

  private final Map<String, Map<Usage.Key, Usage>> byServer = new TreeMap<>();

  public static Path fileOf(Path home, LocalDate week) {
    return home.resolve(FOLDER).resolve(week + ".tsv");
  }

  /** Oldest first. None if the home has no such folder. */
  public static List<Path> filesIn(Path home) throws IOException {
    if (!Files.isDirectory(home.resolve(FOLDER))) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(home.resolve(FOLDER))) {
      return files.filter(file -> file.toString().endsWith(".tsv")).sorted().toList();
    }
  }

  /** A count that is there already is not added: the higher one is the later reading of it. */
  public void put(String server, Usage usage) {
    byServer
        .computeIfAbsent(server, unused -> new LinkedHashMap<>())
        .merge(usage.key(), usage, (old, fresh) -> fresh.calls() >= old.calls() ? fresh : old);
  }

  /**
   * Takes in the lines that are wanted, up to the first that is damaged.
   *
   * @param name of the text, for the message
   */
  public void read(String name, String text, Predicate<Usage> wanted) throws IOException {
    String server = "";
    int number = 0;
    for (Iterator<String> lines = text.replaceFirst("^\uFEFF", "").lines().iterator();
        lines.hasNext(); ) {
      String line = lines.next();
      number++;
      if (line.startsWith(HEADING)) {
        server = DiagnosticText.visible(line.substring(HEADING.length()));
      } else if (!line.isEmpty()) {
        Optional<Usage> usage = server.isEmpty() ? Optional.empty() : parse(line);
        if (usage.isEmpty()) {
          throw new IOException(name + ":" + number + ": this is no line of adoption --records");
        } else if (wanted.test(usage.get())) {
          put(server, usage.get());
        }
      }
    }
  }

  public void read(Path file, Predicate<Usage> wanted) throws IOException {
    read(file.toString(), Bytes.of(Files.readAllBytes(file)).text(), wanted);
  }

  private static Optional<Usage> parse(String text) {
    Matcher line = LINE.matcher(text);
    try {
      return line.matches()
          ? Optional.of(
              new Usage(
                  new Usage.Key(
                      Usage.weekOf(LocalDate.parse(line.group(1))),
                      DiagnosticText.visible(line.group(2)),
                      DiagnosticText.visible(line.group(3)),
                      DiagnosticText.visible(line.group(4))),
                  Long.parseLong(line.group(5)),
                  line.group(6),
                  DiagnosticText.visible(line.group(7))))
          : Optional.empty();
    } catch (DateTimeParseException noDay) {
      return Optional.empty();
    }
  }

  /** Text that can be a field: on one line, with no tab, and of at most this length. */
  public static String field(String text, int longest) {
    String shown = DiagnosticText.visible(text).replace('\t', ' ');
    return shown.codePointCount(0, shown.length()) <= longest
        ? shown
        : shown.substring(0, shown.offsetByCodePoints(0, longest - 3)) + "...";
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    byServer.forEach(
        (server, usages) -> {
          text.append(HEADING).append(server).append('\n');
          usages.values().forEach(usage -> text.append(line(usage)).append('\n'));
        });
    return text.toString();
  }

  private static String line(Usage usage) {
    Usage.Key key = usage.key();
    return String.join(
        "\t",
        key.week().toString(),
        key.user(),
        key.command(),
        key.script(),
        Long.toString(usage.calls()),
        usage.verdict(),
        usage.reason());
  }

  /** The servers' counts added up, oldest first. */
  public List<Usage> total() {
    Map<Usage.Key, Usage> total = new LinkedHashMap<>();
    byServer.values().stream()
        .flatMap(usages -> usages.values().stream())
        .forEach(usage -> total.merge(usage.key(), usage, Usage::plus));
    return total.values().stream().sorted(Comparator.comparing(it -> it.key().week())).toList();
  }

  /** Each as {@code HOST:HOME}. */
  public Set<String> servers() {
    return byServer.keySet();
  }
}
