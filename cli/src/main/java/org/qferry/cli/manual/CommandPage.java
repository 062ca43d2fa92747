package org.qferry.cli.manual;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.KnownOption.Effect;
import org.qferry.shims.CommandFamily;
import org.qferry.shims.call.Shim;

/**
 * One of the old commands: the options of its table, with the words that its family's resource has
 * for them. There, an article is headed {@code NAME OPERANDS: summary}, and holds paragraphs, lines
 * like {@code -a -b VALUE: text}, and perhaps {@code harmless: -c -d}. The article {@code *} serves
 * the whole family.
 *
 * @param table empty if the command has no options, or is a script
 * @param harmless options that ask for what happens anyway
 */
record CommandPage(
    String name,
    String operands,
    String summary,
    List<String> paragraphs,
    List<KnownOption> table,
    List<Entry> entries,
    List<String> harmless) {
  private static final Pattern HEADING = Pattern.compile("(\\S+?)(?: (.+))?: (.+)");
  private static final Pattern ENTRY =
      Pattern.compile("(-[\\w-]+(?: -[\\w-]+)*)(?: (\\S+))?: (.+)");
  private static final String HARMLESS = "harmless: ";

  /** Options, by their main spellings, that one text describes. A flag's value is empty. */
  record Entry(List<String> names, String value, String text) {}

  static List<CommandPage> of(CommandFamily family) {
    List<Article> articles = Article.allOf(family + ".txt");
    List<Entry> common = entries(articles.get(0));
    List<CommandPage> pages = new ArrayList<>();
    for (Article article : articles.subList(1, articles.size())) {
      Matcher heading = HEADING.matcher(article.heading());
      if (!heading.matches()) {
        throw new IllegalStateException(family + ".txt has the heading " + article.heading());
      }
      for (String name : heading.group(1).split(",")) {
        List<KnownOption> table =
            Optional.ofNullable(family.commands().get(name)).map(Shim::options).orElse(List.of());
        List<String> harmless =
            article.lines().stream()
                .filter(line -> line.startsWith(HARMLESS))
                .flatMap(line -> Stream.of(line.substring(HARMLESS.length()).split(" ")))
                .toList();
        pages.add(
            new CommandPage(
                name,
                Objects.toString(heading.group(2), ""),
                heading.group(3),
                article.lines().stream()
                    .filter(line -> !line.startsWith("-") && !line.startsWith(HARMLESS))
                    .toList(),
                table,
                completed(entries(article), common, table, harmless),
                harmless));
      }
    }
    return pages;
  }

  private static List<Entry> entries(Article article) {
    return article.lines().stream()
        .map(ENTRY::matcher)
        .filter(Matcher::matches)
        .map(
            line ->
                new Entry(
                    List.of(line.group(1).split(" ")),
                    Objects.toString(line.group(2), ""),
                    line.group(3)))
        .toList();
  }

  /** Adds the family's words for the options that the command has none of its own for. */
  private static List<Entry> completed(
      List<Entry> own, List<Entry> common, List<KnownOption> table, List<String> harmless) {
    Set<String> lacking = new HashSet<>(names(table, Effect.ACTED_ON));
    own.forEach(entry -> entry.names().forEach(lacking::remove));
    harmless.forEach(lacking::remove);
    return Stream.concat(
            own.stream(), common.stream().filter(entry -> lacking.containsAll(entry.names())))
        .toList();
  }

  private static List<String> names(List<KnownOption> table, Effect effect) {
    return table.stream()
        .filter(option -> option.effect() == effect)
        .map(KnownOption::name)
        .toList();
  }

  List<String> names(Effect effect) {
    return names(table, effect);
  }

  List<String> described() {
    return entries.stream().flatMap(entry -> entry.names().stream()).toList();
  }

  List<String> spellings(List<String> names) {
    return names.stream()
        .flatMap(
            name ->
                table.stream()
                    .filter(option -> option.name().equals(name))
                    .map(KnownOption::spellings)
                    .findFirst()
                    .orElse(List.of(name))
                    .stream())
        .toList();
  }
}
