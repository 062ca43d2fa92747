package org.qferry.output;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.qferry.model.Bytes;

/** A hidden file beside the one that it is to become. Unless it is moved, it is deleted. */
public final class Scratch implements Closeable {
  static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rw-------");

  private static final String PREFIX = ".qferry-";
  private static final Set<Path> UNFINISHED = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> UNFINISHED.forEach(path -> path.toFile().delete())));
  }

  private final Path path;

  /** Only the name: the file is not made yet. */
  Scratch(Path beside) {
    path = beside.resolveSibling(PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()));
    UNFINISHED.add(path);
  }

  /** With the mode, the times, and the owner and the group as far as this user may set them. */
  static Scratch copyOf(Path file) throws IOException {
    Scratch copy = new Scratch(file);
    Files.copy(file, copy.path, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
    return copy;
  }

  /** Whether a run that was killed may have left this file. */
  public static boolean isOne(Path file) {
    return String.valueOf(file.getFileName()).startsWith(PREFIX);
  }

  Path path() {
    return path;
  }

  /** Puts other bytes into it, on the disk, and keeps its mode. */
  void rewrite(Bytes content) throws IOException {
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(path);
    Files.setPosixFilePermissions(path, PRIVATE);
    Files.write(
        path, content.toArray(), StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
    Files.setPosixFilePermissions(path, mode);
  }

  void sync() throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      file.force(true);
    }
  }

  void moveTo(Path file, CopyOption... options) throws IOException {
    Files.move(path, file, options);
    UNFINISHED.remove(path);
  }

  @Override
  public void close() throws IOException {
    if (UNFINISHED.remove(path)) {
      Files.deleteIfExists(path);
    }
  }
}
