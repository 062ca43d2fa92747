package org.qferry.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlacesTest {
  @Test
  void aDirectoryMayBeMadeWhileItIsLookedFor(@TempDir Path top) throws Exception {
    ExecutorService maker = Executors.newSingleThreadExecutor();
    try {
      for (int n = 0; n < 500; n++) {
        Path directory = top.toRealPath().resolve("d" + n);
        Future<Path> made = maker.submit(() -> Files.createDirectory(directory));
        do {
          assertThat(Places.ofDirectory(directory)).isEqualTo(directory);
        } while (!made.isDone());
      }
    } finally {
      maker.shutdown();
    }
  }
}
