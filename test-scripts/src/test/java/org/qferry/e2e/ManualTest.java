package org.qferry.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each page's {@code console} blocks, in order, in a copy of the examples. In what a command
 * prints, {@code ...} stands for any text. {@code $ cat FILE} makes the file if it is missing.
 */
class ManualTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```console\n(.*?)^```$");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

  /** Their examples need a Slurm cluster. */
  private static final Set<String> ON_SLURM = Set.of("docs/slurm.md", "docs/workflow-tools.md");

  @RegisterExtension final TestSite site = new TestSite();

  static List<String> pages() throws IOException {
    try (Stream<Path> files = Files.list(TestSite.CHECKOUT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md"),
              files
                  .map(file -> "docs/" + file.getFileName())
                  .filter(name -> name.endsWith(".md"))
                  .sorted())
          .toList();
    }
  }

  static Stream<String> pagesWithExamples() throws IOException {
    return pages().stream()
        .filter(page -> !ON_SLURM.contains(page) && BLOCK.matcher(text(page)).find());
  }

  @ParameterizedTest
  @MethodSource("pagesWithExamples")
  void theExamplesPrintWhatThePageShows(String page) throws IOException {
    site.sh("cp -r \"$EXAMPLES\"/. .");
    for (String block : BLOCK.matcher(text(page)).results().map(match -> match.group(1)).toList()) {
      for (String step : block.substring("$ ".length()).split("(?m)^\\$ ")) {
        String command = step.substring(0, step.indexOf('\n'));
        String shown = step.substring(command.length() + 1);
        if (command.matches("cat \\S+") && site.run(command).status() != 0) {
          site.write(command.substring("cat ".length()), shown);
        }
        assertThat(trimmed(site.run("exec 2>&1\n" + command).out()))
            .as("%s: $ %s", page, command)
            .matches(withGaps(shown));
      }
    }
  }

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    for (String page : pages()) {
      for (MatchResult link : LINK.matcher(text(page)).results().toList()) {
        String target =
            link.group(1).isEmpty() ? page : Path.of(page).resolveSibling(link.group(1)).toString();
        assertThat(TestSite.CHECKOUT.resolve(target)).as("a link in %s", page).exists();
        if (link.group(2) != null) {
          assertThat(anchors(target))
              .as("the headings of %s, for %s", target, page)
              .contains(link.group(2));
        }
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(text("README.md"))
        .contains(pages().stream().skip(1).map(page -> "(" + page + ")").toList());
  }

  private static List<String> anchors(String page) {
    return text(page)
        .lines()
        .filter(line -> line.matches("#+ .*"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static Pattern withGaps(String shown) {
    return Pattern.compile(
        Stream.of(trimmed(shown).split("\\.\\.\\.", -1)).map(Pattern::quote).collect(joining(".*")),
        Pattern.DOTALL);
  }

  /** Blanks at the ends of lines cannot be seen on a page. */
  private static String trimmed(String text) {
    return text.replaceAll("(?m) +$", "").strip();
  }

  private static String text(String page) {
    try {
      return Files.readString(TestSite.CHECKOUT.resolve(page));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
