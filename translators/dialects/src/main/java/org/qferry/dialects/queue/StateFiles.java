package org.qferry.dialects.queue;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.Origin;

/**
 * Reads the files of a saved queue. They say as whom jobs run, so only plain ones count, which not
 * everybody can write.
 */
public final class StateFiles {
  public static final Origin ORIGIN = new Origin.Default("the old queue");

  /** As large as a script that qsub takes, with its variables. */
  private static final int LARGEST_JOB_FILE = 20 << 20;

  private StateFiles() {}

  public static InputStream open(Path file) throws IOException {
    PosixFileAttributes facts =
        Files.readAttributes(file, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (!facts.isRegularFile()) {
      throw new IOException(file + " is not a plain file");
    }
    for (Path path : List.of(file, requireNonNull(file.getParent()))) {
      if (Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_WRITE)) {
        throw new IOException(
            "every user can write to "
                + path
                + ", so it is not believed; run chmod o-w on it if it is sound");
      }
    }
    return Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS);
  }

  public static Bytes read(Path file) throws IOException {
    try (InputStream in = open(file)) {
      byte[] contents = in.readNBytes(LARGEST_JOB_FILE + 1);
      if (contents.length > LARGEST_JOB_FILE) {
        throw new IOException(file + " is larger than " + new Memory(LARGEST_JOB_FILE));
      }
      return Bytes.of(contents);
    }
  }

  /** Takes the text of one line, with one char for each byte, and its number. */
  public interface LineReader {
    void take(String line, long number) throws IOException;
  }

  /** A file that is missing has no lines. */
  public static void forEachLine(Path file, LineReader reader) throws IOException {
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(open(file), ISO_8859_1))) {
      long number = 0;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        reader.take(number++ == 0 ? line.replaceFirst("^\u00ef\u00bb\u00bf", "") : line, number);
      }
    }
  }

  /** Those at most two levels down whose names match, in the order of their names. */
  public static List<Path> list(Path directory, String names) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    Pattern wanted = Pattern.compile(names);
    try (Stream<Path> files = Files.walk(directory, 2)) {
      return files
          .filter(file -> wanted.matcher(String.valueOf(file.getFileName())).matches())
          .sorted()
          .toList();
    }
  }
}
