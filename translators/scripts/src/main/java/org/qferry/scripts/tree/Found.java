package org.qferry.scripts.tree;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.qferry.dialects.ScriptFiles;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.output.Scratch;

/**
 * A file that was named, or that lies under a directory that was.
 *
 * @param name relative to that directory
 */
public record Found(Path path, Path name, Kind kind) {
  private static final Set<String> VERSION_CONTROL = Set.of(".git", ".hg", ".svn", "CVS");

  /** How a file may be treated. */
  public enum Kind {
    NAMED,
    FILE,
    /** A symbolic link to a file of the same tree. */
    INNER_LINK,
    EMPTY_DIRECTORY,
    /**
     * A device, a pipe, or a link that leads out of the tree or to a directory. It is never opened.
     */
    OTHER
  }

  /**
   * In the order of their names.
   *
   * @param excluded a directory that is not entered
   * @param failures is told of whatever cannot be listed
   */
  public static List<Found> under(
      Path root, Optional<Path> excluded, Consumer<Diagnostic> failures) {
    if (!Files.isDirectory(root)) {
      return List.of(new Found(root, requireNonNull(root.getFileName()), Kind.NAMED));
    }
    List<Found> found = new ArrayList<>();
    try {
      Path real = root.toRealPath();
      Files.walkFileTree(
          real,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes facts) {
              boolean skipped =
                  VERSION_CONTROL.contains(String.valueOf(directory.getFileName()))
                      || excluded.equals(Optional.of(directory));
              return skipped && !directory.equals(real)
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes facts) {
              Path name = real.relativize(file);
              if (!Destination.isBackup(name) && !Scratch.isOne(name)) {
                found.add(
                    new Found(
                        root.resolve(name),
                        name,
                        facts.isRegularFile()
                            ? Kind.FILE
                            : leadsInside(file, real) ? Kind.INNER_LINK : Kind.OTHER));
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException fault)
                throws IOException {
              Path name = real.relativize(directory);
              if (!directory.equals(real)
                  && (found.isEmpty() || !found.get(found.size() - 1).name.startsWith(name))) {
                found.add(new Found(root.resolve(name), name, Kind.EMPTY_DIRECTORY));
              }
              return super.postVisitDirectory(directory, fault);
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException fault) {
              failures.accept(
                  ScriptFiles.unreadable(root.resolve(real.relativize(file)).toString(), fault));
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException fault) {
      failures.accept(ScriptFiles.unreadable(root.toString(), fault));
    }
    found.sort(Comparator.comparing(Found::name));
    return found;
  }

  /** Nothing if it is no script, which for a large file is told from its start alone. */
  public Optional<SourceFile> load() throws IOException {
    if (kind == Kind.OTHER || kind == Kind.EMPTY_DIRECTORY) {
      return Optional.empty();
    }
    return kind == Kind.NAMED
        ? Optional.of(ScriptFiles.read(path))
        : ScriptFiles.readUnlessData(path);
  }

  /** Its absolute path, with a char for each byte. */
  String ownLocation() {
    return Bytes.of(path.toAbsolutePath().normalize().toString()).raw();
  }

  /** The same, of the file that an inner link leads to. */
  String location() {
    try {
      if (kind != Kind.INNER_LINK) {
        return ownLocation();
      }
      Path directory = requireNonNull(path.toAbsolutePath().getParent());
      return Bytes.of(
              directory
                  .resolve(directory.toRealPath().relativize(path.toRealPath()))
                  .normalize()
                  .toString())
          .raw();
    } catch (IOException goneSinceItWasListed) {
      return ownLocation();
    }
  }

  /** Scripts are usually submitted from where they lie. */
  public Predicate<String> directories() {
    return ScriptFiles.directoriesUnder(path.resolveSibling("."));
  }

  private static boolean leadsInside(Path link, Path tree) {
    try {
      return Files.isRegularFile(link) && link.toRealPath().startsWith(tree);
    } catch (IOException dangling) {
      return false;
    }
  }
}
