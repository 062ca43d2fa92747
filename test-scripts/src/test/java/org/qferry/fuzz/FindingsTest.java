package org.qferry.fuzz;

import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The inputs with which the fuzzer has found a fault. */
class FindingsTest {
  static List<Path> findings() throws IOException {
    Path all = Path.of(System.getProperty("qferry.root"), "test-scripts/fuzz/findings");
    try (Stream<Path> files = Files.walk(all)) {
      return files
          .filter(file -> Files.isRegularFile(file) && !file.getParent().endsWith("launcher"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("findings")
  void isAnsweredInWords(Path finding) {
    Target target =
        Target.valueOf(finding.getParent().getFileName().toString().toUpperCase(Locale.ROOT));
    assertThatNoException().isThrownBy(() -> target.take(Files.readAllBytes(finding)));
  }
}
