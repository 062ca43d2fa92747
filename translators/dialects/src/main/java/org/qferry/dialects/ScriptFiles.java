package org.qferry.dialects;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.qferry.dialects.script.Context;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.ScriptText;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/** Loads scripts for the commands that examine them where they lie. */
public final class ScriptFiles {
  /** Twice what Slurm takes unless it is told otherwise. */
  public static final int MOST_BYTES = 8 << 20;

  private static final int SNIFFED = 256 << 10;

  private ScriptFiles() {}

  public static SourceFile read(Path file) throws IOException {
    try (InputStream stream = Files.newInputStream(file)) {
      return read(file.toString(), stream);
    }
  }

  public static SourceFile read(String name, InputStream stream) throws IOException {
    byte[] bytes = stream.readNBytes(MOST_BYTES + 1);
    if (bytes.length > MOST_BYTES) {
      throw new IOException("Larger than " + new Memory(MOST_BYTES) + ", the limit for a script");
    }
    return new SourceFile(name, Bytes.of(bytes));
  }

  /**
   * Nothing for a large file whose start shows no sign of a script, so that data is never loaded.
   */
  public static Optional<SourceFile> readUnlessData(Path file) throws IOException {
    try (InputStream stream = Files.newInputStream(file)) {
      byte[] start = stream.readNBytes(SNIFFED);
      SourceFile head = new SourceFile(file.toString(), Bytes.of(start));
      if (start.length < SNIFFED) {
        return Optional.of(head);
      }
      boolean isScript = head.namesInterpreter() || JobReaders.guess(head).isPresent();
      return isScript
          ? Optional.of(
              read(
                  file.toString(),
                  new SequenceInputStream(new ByteArrayInputStream(start), stream)))
          : Optional.empty();
    }
  }

  /** For {@link Context#isDirectory}. */
  public static Predicate<String> directoriesUnder(Path submitDirectory) {
    return path -> {
      try {
        return Files.isDirectory(submitDirectory.resolve(path));
      } catch (InvalidPathException cannotExist) {
        return false;
      }
    };
  }

  public static Diagnostic unreadable(String path, IOException fault) {
    return ScriptCode.UNREADABLE_SCRIPT.error(
        new Origin.WholeFile(path), "cannot be read: " + Failures.cause(fault));
  }

  public static Diagnostic noDirectives(SourceFile script) {
    Origin place = new Origin.WholeFile(script.path());
    return ScriptText.isBinary(script)
        ? ScriptCode.BINARY_FILE.error(place, ScriptText.whyBinary(script))
        : ScriptCode.NO_DIRECTIVES.error(place, "it has no #PBS, #BSUB or #SBATCH line");
  }
}
