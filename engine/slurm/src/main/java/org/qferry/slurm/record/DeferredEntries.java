package org.qferry.slurm.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The lines of one account's job records that its home has had no room for. They wait in the
 * server's own home, a file for each job, until it has.
 */
public final class DeferredEntries {
  /** Some ten thousand jobs. One account must not fill the server's disk. */
  private static final long MOST_BYTES = 64 << 20;

  private final Path directory;
  private @Nullable Map<String, List<String>> byTag;
  private long bytes;

  public DeferredEntries(Path directory) {
    this.directory = directory;
  }

  /** By the jobs' tags. */
  synchronized Map<String, List<String>> all() throws IOException {
    return Map.copyOf(loaded());
  }

  synchronized List<String> of(String tag) throws IOException {
    return loaded().getOrDefault(tag, List.of());
  }

  synchronized void add(String tag, String line) throws IOException {
    List<String> lines = new ArrayList<>(of(tag));
    if (bytes + line.length() > MOST_BYTES) {
      throw new IOException((MOST_BYTES >> 20) + " MB of them are waiting for room already");
    }
    lines.add(line);
    store(tag, lines);
  }

  /** These, if they are still the job's first lines. */
  synchronized void remove(String tag, List<String> first) throws IOException {
    List<String> lines = of(tag);
    if (!first.isEmpty()
        && lines.size() >= first.size()
        && lines.subList(0, first.size()).equals(first)) {
      store(tag, lines.subList(first.size(), lines.size()));
    }
  }

  private void store(String tag, List<String> lines) throws IOException {
    Path file = directory.resolve(tag + ".job");
    long before = size(of(tag));
    if (lines.isEmpty()) {
      Files.deleteIfExists(file);
      loaded().remove(tag);
    } else {
      Files.createDirectories(
          directory,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Files.move(
          Files.write(directory.resolve("draft"), lines), file, StandardCopyOption.ATOMIC_MOVE);
      loaded().put(tag, List.copyOf(lines));
    }
    bytes += size(lines) - before;
  }

  private Map<String, List<String>> loaded() throws IOException {
    if (byTag == null) {
      Map<String, List<String>> found = new HashMap<>();
      if (Files.isDirectory(directory)) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "*.job")) {
          for (Path file : files) {
            found.put(
                file.getFileName().toString().replace(".job", ""), Files.readAllLines(file, UTF_8));
          }
        }
      }
      bytes = found.values().stream().mapToLong(DeferredEntries::size).sum();
      byTag = found;
    }
    return byTag;
  }

  private static long size(List<String> lines) {
    return lines.stream().mapToLong(String::length).sum();
  }
}
