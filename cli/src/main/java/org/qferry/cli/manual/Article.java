package org.qferry.cli.manual;

import java.util.List;
import java.util.stream.Stream;
import org.qferry.model.text.ClassResource;

/** A part of one of this package's text resources: a line {@code = HEADING}, and those below it. */
record Article(String heading, List<String> lines) {
  static List<Article> allOf(String resource) {
    return Stream.of(ClassResource.read(Article.class, resource).text().split("(?m)^= "))
        .map(part -> part.lines().filter(line -> !line.isBlank()).toList())
        .filter(lines -> !lines.isEmpty())
        .map(lines -> new Article(lines.get(0), lines.subList(1, lines.size())))
        .toList();
  }

  String text() {
    return String.join(" ", lines);
  }
}
