package org.qferry.dialects;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Sites for tests. */
public final class Sites {
  private Sites() {}

  /** From names and contents in turn. */
  public static SiteReading of(String... files) {
    return SiteReader.of(
        IntStream.range(0, files.length / 2)
            .mapToObj(i -> SourceFile.of(files[2 * i], files[2 * i + 1]))
            .toList());
  }

  /** The site on which a system was recorded. */
  public static SiteReading recorded(String system) {
    return SiteReader.read(
        Path.of(System.getProperty("qferry.root"), "test-scripts/conformance", system, "site"));
  }

  /** The file with about one line in twelve spoiled. */
  public static SourceFile damaged(SourceFile file, Random random) {
    List<String> lines = file.bytes().text().lines().toList();
    List<String> words =
        new ArrayList<>(
            List.of("0", "-1", "99999999999", "2147483647", "", "(", "all", "DEFAULT", "\\", "\""));
    lines.forEach(line -> words.addAll(List.of(line.split("[\\s=]+"))));
    StringBuilder text = new StringBuilder();
    for (String line : lines) {
      String word = words.get(random.nextInt(random.nextBoolean() ? 10 : words.size()));
      text.append(
              switch (random.nextInt(60)) {
                case 0 -> "";
                case 1 -> line + "\n" + lines.get(random.nextInt(lines.size()));
                case 2 -> line.substring(0, random.nextInt(line.length() + 1));
                case 3, 4 ->
                    Pattern.compile("[^\\s=]+")
                        .matcher(line)
                        .replaceAll(
                            found ->
                                Matcher.quoteReplacement(
                                    random.nextInt(3) == 0 ? word : found.group()));
                default -> line;
              })
          .append('\n');
    }
    return SourceFile.of(file.path(), text.toString());
  }

  /** Each as {@code line:column code}. */
  public static List<String> codes(List<Diagnostic> findings) {
    return findings.stream()
        .map(
            f ->
                (f.place() instanceof Span at ? at.line() + ":" + at.column() + " " : "")
                    + f.code())
        .toList();
  }
}
