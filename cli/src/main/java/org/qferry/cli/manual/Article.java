package org.qferry.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** A part of one of this package's text resources: a line {@code = HEADING}, and those below it. */
record Article(String heading, List<String> lines) {
  static List<Article> allOf(String resource) {
    try (InputStream text = requireNonNull(Article.class.getResourceAsStream(resource), resource)) {
      return Stream.of(new String(text.readAllBytes(), UTF_8).split("(?m)^= "))
          .map(part -> part.lines().filter(line -> !line.isBlank()).toList())
          .filter(lines -> !lines.isEmpty())
          .map(lines -> new Article(lines.get(0), lines.subList(1, lines.size())))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String text() {
    return String.join(" ", lines);
  }
}
