package org.qferry.cli.manual;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.dialects.script.KnownOption;
import org.qferry.dialects.script.KnownOption.Effect;
import org.qferry.shims.CommandFamily;

/** The manual's reference parts say what the code does, and all of it. */
class ReferenceTest {
  private static final Path CHECKOUT = Path.of(System.getProperty("qferry.root"));

  /** Set by qferry for its own use, or guards of C headers. */
  private static final Pattern INTERNAL_VARIABLE =
      Pattern.compile(
          "QFERRY_(BACKEND|KEPT_|QUEUE|\\w+_H|GPUS|JOB_INDEX|JOB_NUMBER|PATH|SLOTS|SPOOL|JOB_FILES|UNDELIVERED|STARTED)");

  /** Their options are those of a shell script's own loop, and in no table. */
  private static final Set<String> SCRIPTS = Set.of("pbsdsh", "blaunch");

  @ParameterizedTest
  @EnumSource(CommandFamily.class)
  void everyCommandHasAPage(CommandFamily family) {
    assertThat(CommandPage.of(family))
        .extracting(CommandPage::name)
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(family.commands().keySet().stream(), family.scripts().keySet().stream())
                .toList());
  }

  @ParameterizedTest
  @EnumSource(CommandFamily.class)
  void aPageDescribesTheOptionsThatWorkAndNoOthers(CommandFamily family) {
    for (CommandPage page : CommandPage.of(family)) {
      if (SCRIPTS.contains(page.name())) {
        continue;
      }
      assertThat(Stream.concat(page.described().stream(), page.harmless().stream()))
          .as("%s in %s.txt", page.name(), family)
          .containsExactlyInAnyOrderElementsOf(page.names(Effect.ACTED_ON));
      for (CommandPage.Entry entry : page.entries()) {
        assertThat(page.table())
            .filteredOn(option -> entry.names().contains(option.name()))
            .as("whether %s %s takes a value", page.name(), entry.names())
            .extracting(KnownOption::takesValue)
            .containsOnly(!entry.value().isEmpty());
      }
    }
  }

  @Test
  void everyCodeInTheSourceIsExplained() throws IOException {
    List<String> declared =
        found(
            Pattern.compile(
                "(?:enum|class|record) ([A-Z]\\w+)[^{;]*\\bimplements [^{;]*\\bCode\\b"));
    assertThat(
            Findings.all().stream()
                .map(finding -> ((Enum<?>) finding.code()).getDeclaringClass().getSimpleName())
                .distinct())
        .as("the kinds of Code that Findings lists")
        .containsExactlyInAnyOrderElementsOf(declared);
    assertThat(Article.allOf("codes.txt"))
        .extracting(Article::heading)
        .as("the articles of codes.txt")
        .containsExactlyInAnyOrderElementsOf(ExplainCommand.Ids.all());
    assertThat(Findings.all())
        .allSatisfy(finding -> assertThat(finding.advice()).as(finding.code().id()).endsWith("."));
  }

  @Test
  void everyVariableInTheSourceIsDescribed() throws IOException {
    assertThat(
            Article.allOf("variables.txt").stream()
                .map(Article::heading)
                .filter(name -> name.startsWith("QFERRY_")))
        .as("the articles of variables.txt")
        .containsExactlyInAnyOrderElementsOf(
            found(Pattern.compile("\\b(QFERRY_[A-Z_]+)\\b")).stream()
                .filter(INTERNAL_VARIABLE.asMatchPredicate().negate())
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"commands.md", "diagnostics.md", "options.md", "settings.md"})
  void theGeneratedTablesAreCurrent(String name) throws IOException {
    Path page = CHECKOUT.resolve("docs").resolve(name);
    String current = Tables.filledIn(Files.readString(page));
    if (Boolean.getBoolean("qferry.updateDocs")) {
      Files.writeString(page, current);
    }
    assertThat(page).as("run test-scripts/tools/update-docs").hasContent(current);
  }

  /** Each first group that the product's sources have, once. */
  private static List<String> found(Pattern pattern) throws IOException {
    Set<String> found = new TreeSet<>();
    for (String module :
        List.of(
            "model",
            "grammars",
            "translators/dialects",
            "translators/output",
            "translators/scripts",
            "translators/sites",
            "engine/scheduler",
            "engine/cluster",
            "engine/local",
            "engine/slurm",
            "shims",
            "migration",
            "server",
            "cli")) {
      try (Stream<Path> files = Files.walk(CHECKOUT.resolve(module).resolve("src/main"))) {
        for (Path file :
            files
                .filter(Files::isRegularFile)
                .filter(path -> !path.toString().endsWith(".txt"))
                .toList()) {
          pattern
              .matcher(Files.readString(file, ISO_8859_1))
              .results()
              .forEach(match -> found.add(match.group(1)));
        }
      }
    }
    return List.copyOf(found);
  }
}
