package org.qferry.migration.carry;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.cluster.JobLog;

/**
 * What earlier carries have done, in the server's home. It outlasts the jobs, so that one that has
 * run here and been forgotten is not moved again. Each line is a key, a tab and a value; of two
 * with one key the later counts.
 */
final class CarryJournal implements Closeable {
  private final Map<String, String> entries = new HashMap<>();
  private final Path file;
  private @Nullable FileChannel out;

  CarryJournal(Path home, Dialect dialect) throws IOException {
    file =
        home.resolve(JobLog.CARRIED).resolve(dialect.name().toLowerCase(Locale.ROOT) + ".journal");
    if (Files.exists(file)) {
      // A line that was cut off has no second tab.
      Files.readAllLines(file).stream()
          .map(line -> line.split("\t", -1))
          .filter(parts -> parts.length == 3)
          .forEach(parts -> entries.put(parts[0], parts[1]));
    }
  }

  /** For root alone, since the old logs in it tell of every user's jobs. */
  static Path makeFolder(Path home) throws IOException {
    return Files.createDirectories(
        home.resolve(JobLog.CARRIED),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  Optional<Long> number(String key) {
    return Optional.ofNullable(entries.get(key)).map(Long::parseLong);
  }

  boolean has(String key) {
    return entries.containsKey(key);
  }

  /** The rest of each key with this start whose value is not 0. */
  List<String> marked(String start) {
    return entries.keySet().stream()
        .filter(key -> key.startsWith(start) && !"0".equals(entries.get(key)))
        .map(key -> key.substring(start.length()))
        .sorted()
        .toList();
  }

  void put(String key, long value) throws IOException {
    if (out == null) {
      makeFolder(requireNonNull(requireNonNull(file.getParent()).getParent()));
      out = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
    for (ByteBuffer line = ByteBuffer.wrap(Bytes.of("\n" + key + "\t" + value + "\t").toArray());
        line.hasRemaining(); ) {
      out.write(line);
    }
    entries.put(key, Long.toString(value));
  }

  /** Returns when all is on the disk. */
  void sync() throws IOException {
    if (out != null) {
      out.force(true);
    }
  }

  @Override
  public void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }
}
