package org.qferry.slurm.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFolderTest {
  private static final LogState STATE =
      new LogState(Instant.EPOCH, Instant.EPOCH, Map.of(), Optional.empty());
  private static final String LINES = "caf\u00e9\ntwo\n";

  @TempDir Path folder;

  /** Leaves things as a server does that is killed when so many of the bytes are written. */
  private Path killedAfter(int bytes) throws IOException {
    Path log = Files.writeString(folder.resolve("log"), "old\n");
    try (LogFolder first = new LogFolder(folder)) {
      first.promise(STATE, log, LINES);
    }
    return Files.write(log, Arrays.copyOf(LINES.getBytes(UTF_8), bytes), StandardOpenOption.APPEND);
  }

  private void reopen() throws IOException {
    try (LogFolder next = new LogFolder(folder)) {
      assertThat(next.state()).contains(STATE);
    }
  }

  @Test
  void anAppendIsFinishedOnceWhereverItWasCutShort() throws IOException {
    for (int bytes = 0; bytes <= LINES.getBytes(UTF_8).length; bytes++) {
      Path log = killedAfter(bytes);
      reopen();
      reopen();
      assertThat(Files.readString(log)).isEqualTo("old\n" + LINES);
    }
  }

  @Test
  void anAppendIsFinishedInALogThatWasRotatedMeanwhile() throws IOException {
    Path rotated = Files.move(killedAfter(7), folder.resolve("log.1"));
    Path fresh = Files.createFile(folder.resolve("log"));
    reopen();

    assertThat(Files.readString(rotated)).isEqualTo("old\n" + LINES);
    assertThat(fresh).isEmptyFile();
  }

  @Test
  void aDamagedStateStopsTheLogAndIsNamed() throws IOException {
    killedAfter(0);
    Files.writeString(folder.resolve(".qferry/state"), "{");

    assertThatThrownBy(this::reopen).hasMessageContaining(".qferry/state cannot be read");
  }
}
