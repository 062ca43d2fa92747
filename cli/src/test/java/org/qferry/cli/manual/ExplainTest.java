package org.qferry.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.qferry.cli.Qferry;
import org.qferry.cli.console.Console;
import org.qferry.model.Environment;
import org.qferry.scripts.common.TranslateCode;

class ExplainTest {
  @TempDir private Path work;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  private int qferry(Object... arguments) {
    Console console =
        new Console(InputStream.nullInputStream(), out, err, Environment.EMPTY, false);
    return Qferry.run(console, Stream.of(arguments).map(Object::toString).toArray(String[]::new));
  }

  static Stream<Named<Findings.Finding>> findingsWithExamples() {
    return Findings.all().stream()
        .filter(finding -> !finding.example().isEmpty())
        .map(finding -> Named.of(finding.code().id(), finding));
  }

  @ParameterizedTest
  @MethodSource("findingsWithExamples")
  void anExampleCausesItsFinding(Findings.Finding finding) throws IOException {
    Path given = work.resolve("given");
    for (Map.Entry<String, List<String>> file : finding.example().entrySet()) {
      String lines = String.join("\n", file.getValue()) + "\n";
      Path path = given.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(
          path, file.getKey().startsWith("job.") ? "#!/bin/bash\n" + lines + "./model\n" : lines);
    }
    if (finding.code() instanceof TranslateCode) {
      qferry("translate", "--verbose", given, "-o", work.resolve("translated"));
    } else {
      qferry("doctor", Files.exists(given.resolve("site")) ? given.resolve("site") : given);
    }
    assertThat(err.toString(UTF_8)).contains("[" + finding.code().id() + "]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bad-range", "[bad-range]", "BAD_RANGE"})
  void aCodeIsTakenAsItWasPasted(String code) {
    assertThat(qferry("explain", code)).isZero();
    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            bad-range: A range of nodes or slots runs backwards.

            Put the smaller number first.

            For example, in job.lsf:
                #BSUB -n 8,4
            """);
  }

  @ParameterizedTest
  @CsvSource({
    "en-dsah, Did you mean en-dash?",
    "12.head, use qferry why",
    "nonsense, lists them all"
  })
  void anUnknownCodeGetsAdvice(String code, String advice) {
    assertThat(qferry("explain", code)).isEqualTo(2);
    assertThat(err.toString(UTF_8)).contains("no code '" + code + "'", advice);
  }

  @Test
  void withNoCodeAllAreListed() {
    assertThat(qferry("explain")).isZero();
    assertThat(out.toString(UTF_8)).contains(ExplainCommand.Ids.all());
  }
}
