package org.qferry.translators.convert.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Writes a set of files whole or not at all. */
public final class OutputDirectory {
  private record Move(Path from, Path to) {}

  private OutputDirectory() {}

  /** The files that writing would replace. */
  public static List<Path> inTheWay(Path directory, List<NewFile> files) {
    return files.stream()
        .map(file -> directory.resolve(file.name()))
        .filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))
        .toList();
  }

  /**
   * A new directory appears with all its files at once. In one that exists, the files are moved in
   * once all are written, and those that they replace are put back if a move fails.
   */
  public static void write(Path directory, List<NewFile> files) throws IOException {
    boolean exists = Files.exists(directory, LinkOption.NOFOLLOW_LINKS);
    if (exists && !Files.isDirectory(directory)) {
      throw new NotDirectoryException(directory.toString());
    }
    Path parent =
        exists ? directory : requireNonNull(directory.toAbsolutePath().normalize().getParent());
    Files.createDirectories(parent);
    Path scratch = Files.createTempDirectory(parent, ".qferry-");
    try {
      Path fresh = Files.createDirectory(scratch.resolve("new"));
      for (NewFile file : files) {
        Path path = Files.write(fresh.resolve(file.name()), file.content().toArray());
        if (file.isProgram() && !path.toFile().setExecutable(true, false)) {
          throw new IOException("cannot make " + file.name() + " executable");
        }
      }
      if (exists) {
        swap(fresh, directory, Files.createDirectory(scratch.resolve("old")), files);
      } else {
        Files.move(fresh, directory.toAbsolutePath().normalize(), StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      deleteAll(scratch);
    }
  }

  private static void swap(Path fresh, Path directory, Path old, List<NewFile> files)
      throws IOException {
    Deque<Move> done = new ArrayDeque<>();
    try {
      for (NewFile file : files) {
        Path target = directory.resolve(file.name());
        if (Files.isDirectory(target, LinkOption.NOFOLLOW_LINKS)) {
          throw new FileSystemException(target.toString(), null, "Is a directory");
        }
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
          done.push(move(target, old.resolve(file.name())));
        }
        done.push(move(fresh.resolve(file.name()), target));
      }
    } catch (IOException fault) {
      for (Move move : done) {
        Files.move(move.to(), move.from());
      }
      throw fault;
    }
  }

  private static Move move(Path from, Path to) throws IOException {
    return new Move(from, Files.move(from, to));
  }

  private static void deleteAll(Path scratch) throws IOException {
    try (Stream<Path> tree = Files.walk(scratch)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
