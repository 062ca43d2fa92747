package org.qferry.scheduler.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.qferry.model.job.RefusedException;

/**
 * Replays what real Slurm did. {@code -Dqferry.recordings=DIR} replays other recordings, such as
 * freshly drawn ones.
 */
class RecordingsTest {
  static List<Path> recordings() throws IOException {
    Path own = Path.of(System.getProperty("qferry.root"), "test-scripts/conformance/placement");
    try (Stream<Path> files =
        Files.list(Path.of(System.getProperty("qferry.recordings", own.toString())))) {
      return files.filter(file -> file.toString().endsWith(".json")).sorted().toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("recordings")
  void everySubmissionGetsTheSameCpusMemoryAndGpusOrWaitsForTheSameReason(Path recording)
      throws IOException, RefusedException {
    assertThat(Recording.replay(recording))
        .isNotEmpty()
        .filteredOn(
            fate ->
                !fate.agreesOn(Recording.Happening::ids)
                    || !fate.agreesOn(Recording.Happening::reason))
        .isEmpty();
  }
}
