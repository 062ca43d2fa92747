package org.qferry.translators.convert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.qferry.translators.convert.output.NewFile;
import org.qferry.translators.convert.output.OutputDirectory;

class OutputDirectoryTest {
  private static final List<NewFile> FILES =
      List.of(NewFile.text("a", "", "new a"), NewFile.program("b", "", "new b"));

  @TempDir private Path scratch;

  private static List<String> names(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.map(path -> path.getFileName().toString()).sorted().toList();
    }
  }

  @Test
  void aNewDirectoryAppearsWhole() throws IOException {
    OutputDirectory.write(scratch.resolve("x/y"), FILES);
    assertThat(names(scratch.resolve("x"))).containsExactly("y");
    assertThat(scratch.resolve("x/y/b")).hasContent("new b").isExecutable();
  }

  @Test
  void otherFilesAreLeftAndALinkIsNotWrittenThrough() throws IOException {
    Files.createSymbolicLink(
        scratch.resolve("a"), Files.writeString(scratch.resolve("mine"), "mine"));
    assertThat(OutputDirectory.inTheWay(scratch, FILES)).containsExactly(scratch.resolve("a"));
    OutputDirectory.write(scratch, FILES);
    assertThat(names(scratch)).containsExactly("a", "b", "mine");
    assertThat(scratch.resolve("mine")).hasContent("mine");
  }

  @Test
  void aFailureLeavesWhatWasThere() throws IOException {
    Files.writeString(scratch.resolve("a"), "old a");
    Files.createDirectory(scratch.resolve("b"));
    assertThatThrownBy(() -> OutputDirectory.write(scratch, FILES))
        .hasMessageContaining("Is a directory");
    assertThat(names(scratch)).containsExactly("a", "b");
    assertThat(scratch.resolve("a")).hasContent("old a");
  }
}
