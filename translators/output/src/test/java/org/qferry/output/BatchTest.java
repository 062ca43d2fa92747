package org.qferry.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.model.Bytes;

class BatchTest {
  @TempDir private Path scratch;

  private static List<String> names(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.map(path -> path.getFileName().toString()).sorted().toList();
    }
  }

  private static Batch written(Path directory, boolean force) throws IOException {
    Batch batch = new Batch(new Outputs(new Inputs(), force), Product.CONVERSION);
    batch.add(directory.resolve("a")).write(Bytes.of("new a"));
    batch.add(directory.resolve("b")).write(Bytes.of("new b"));
    batch.add(directory.resolve("c")).asProgram(true).write(Bytes.of("new c"));
    return batch;
  }

  private static void write(Path directory, boolean force) throws IOException {
    try (Batch batch = written(directory, force)) {
      batch.commit();
    }
  }

  @Test
  void aMissingDirectoryIsMade() throws IOException {
    write(scratch.resolve("x/y"), false);
    assertThat(names(scratch.resolve("x/y"))).containsExactly("a", "b", "c");
    assertThat(scratch.resolve("x/y/c")).hasContent("new c").isExecutable();
  }

  @Test
  void otherFilesAreLeftAndALinkIsNotWrittenThrough() throws IOException {
    Files.createSymbolicLink(
        scratch.resolve("c"), Files.writeString(scratch.resolve("mine"), "mine"));
    assertThatThrownBy(() -> write(scratch, false)).hasMessageContaining("is a symbolic link");
    assertThat(names(scratch)).containsExactly("c", "mine");
    write(scratch, true);
    assertThat(names(scratch)).containsExactly("a", "b", "c", "mine");
    assertThat(scratch.resolve("mine")).hasContent("mine");
  }

  @Test
  void aFailureAtTheLastFilePutsTheOthersBack() throws IOException {
    Files.writeString(scratch.resolve("a"), "old a");
    try (Batch batch = written(scratch, true)) {
      Files.createDirectory(scratch.resolve("c"));
      assertThatThrownBy(batch::commit).hasMessageContaining("c: Is a directory");
    }
    assertThat(names(scratch)).containsExactly("a", "c");
    assertThat(scratch.resolve("a")).hasContent("old a");
  }
}
