package org.qferry.cli.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.script.Hints;
import org.qferry.dialects.script.KnownOption.Effect;
import org.qferry.shims.CommandFamily;

/** Writes the parts of the manual's pages that stand between "generated" comments. */
final class Tables {
  private static final Pattern PART =
      Pattern.compile("(?s)(<!-- generated: (\\w+) -->\n).*?(<!-- end -->)");

  private Tables() {}

  static String filledIn(String page) {
    assertThat(page).containsPattern(PART);
    return PART.matcher(page)
        .replaceAll(
            part -> Matcher.quoteReplacement(part.group(1) + named(part.group(2)) + part.group(3)));
  }

  private static String named(String name) {
    return switch (name) {
      case "codes" -> Findings.areas().stream().map(Tables::codes).collect(joining("\n"));
      case "hints" ->
          table(
              List.of("Command", "Hint", "Why it is harmless"),
              Hints.all().stream()
                  .map(
                      hint ->
                          List.of(
                              code(Profiles.of(hint.dialect()).names().submitCommand()),
                              code(String.join(" ", hint.names())),
                              prose(hint.whyHarmless()))));
      case "variables" ->
          table(
              List.of("Variable", "Meaning"),
              Article.allOf("variables.txt").stream()
                  .map(variable -> List.of(code(variable.heading()), variable.text())));
      default -> commands(CommandFamily.valueOf(name.toUpperCase(Locale.ROOT)));
    };
  }

  private static String codes(Findings.Area area) {
    return "## "
        + area.title()
        + "\n\n"
        + table(
            List.of("Code", "Meaning", "What to do"),
            area.findings().stream()
                .map(
                    finding ->
                        List.of(
                            code(finding.code().id()),
                            prose(finding.code().meaning()),
                            prose(finding.advice()))));
  }

  private static String commands(CommandFamily family) {
    return table(
        List.of("Command", "To", "Takes", "Warns of", "Refuses"),
        CommandPage.of(family).stream()
            .map(
                page ->
                    List.of(
                        code(page.name()),
                        page.summary().replaceFirst(" (of|on|to) qferry's built-in engine", ""),
                        options(
                            Stream.concat(page.described().stream(), page.harmless().stream())
                                .filter(
                                    name ->
                                        !name.matches("--(version|help|usage|about)")
                                            && !(family == CommandFamily.LSF
                                                && name.matches("-[hV]")))
                                .toList()),
                        options(page.names(Effect.NONE)),
                        options(page.names(Effect.REFUSED)))));
  }

  private static String options(List<String> names) {
    return names.isEmpty()
        ? ""
        : code(
            names.stream()
                .sorted(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.reverseOrder()))
                .collect(joining(" ")));
  }

  private static String table(List<String> headings, Stream<List<String>> rows) {
    return Stream.concat(Stream.of(headings, Collections.nCopies(headings.size(), "---")), rows)
        .map(
            row ->
                row.stream()
                    .map(cell -> cell.replace("|", "\\|"))
                    .collect(joining(" | ", "| ", " |\n")))
        .collect(joining());
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private static String prose(String text) {
    return text.replaceAll("[<*\\[]", "\\\\$0");
  }
}
