package org.qferry.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qferry.embedded.EmbeddedSite;
import org.qferry.embedded.TestAccounts;

/**
 * Replays the recordings of the real systems on the built-in engine, but for those that need root.
 * {@code -Dqferry.cases=REGEX} chooses among them.
 */
@Execution(ExecutionMode.CONCURRENT)
class TranscriptsTest {
  private static final Path SUITES = EmbeddedSite.CHECKOUT.resolve("test-scripts/conformance");

  static List<String> transcripts() throws IOException {
    List<String> needRoot =
        Files.readAllLines(SUITES.resolve("need-root.txt")).stream()
            .map(line -> line.split(" ", 2)[0])
            .toList();
    try (Stream<Path> files = Files.walk(SUITES, 2)) {
      return files
          .map(file -> SUITES.relativize(file).toString())
          .filter(name -> name.endsWith(".t") && !needRoot.contains(name))
          .filter(name -> name.matches(System.getProperty("qferry.cases", ".*")))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("transcripts")
  void theCommandsPrintWhatTheRealOnesDid(String name) throws IOException, InterruptedException {
    Path suite = SUITES.resolve(name).getParent();
    Transcript transcript = new Transcript(expected(SUITES.resolve(name)));
    assertThat(transcript.recorded()).as("the steps of %s", name).isNotEmpty();
    try (EmbeddedSite site = new EmbeddedSite(suite.resolve("site"), TestAccounts.USUAL)) {
      site.startOnBuiltInEngine();
      Path script =
          Files.writeString(
              site.root().resolve("script"),
              ". '" + site.pretence() + "'\n" + transcript.script(),
              ISO_8859_1);
      String output =
          site.run("root", Map.of("TESTDIR", suite.toString()), List.of("bash", script.toString()))
              .output()
              .raw()
              .replace(site.root() + "/home/", "/home/");
      Path replayed =
          Files.writeString(site.root().resolve("replayed"), transcript.replayed(output));
      assertThat(replayed).as(name).usingCharset(UTF_8).hasContent(transcript.recorded());
    }
  }

  private static String expected(Path recording) throws IOException, InterruptedException {
    Process tool =
        new ProcessBuilder(
                SUITES.resolveSibling("tools/expected-transcript").toString(), recording.toString())
            .redirectErrorStream(true)
            .start();
    String text = new String(tool.getInputStream().readAllBytes(), ISO_8859_1);
    assertThat(tool.waitFor()).as(text).isZero();
    return text;
  }
}
