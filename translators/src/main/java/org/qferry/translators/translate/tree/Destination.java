package org.qferry.translators.translate.tree;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.qferry.model.Bytes;

/** Where results are saved. */
@FunctionalInterface
public interface Destination {
  String BACKUP_SUFFIX = ".pre-slurm";

  Destination NOWHERE = (file, original, result) -> {};

  void save(Found file, Bytes original, Bytes result) throws IOException;

  /** Under the same relative names, with the same modes. */
  static Destination directory(Path directory) {
    return (file, original, result) -> {
      Path target = directory.resolve(file.name());
      PosixFileAttributes source = Files.readAttributes(file.path(), PosixFileAttributes.class);
      Set<PosixFilePermission> mode =
          source.isRegularFile()
              ? source.permissions()
              : PosixFilePermissions.fromString("rw-------");
      try {
        create(target, result, mode);
      } catch (FileSystemException notYetPossible) {
        makeRoom(target, file.path());
        create(target, result, mode);
      }
    };
  }

  /** At every moment the script is whole, either old or new, and the old one is kept beside it. */
  static Destination inPlace() {
    return (file, original, result) -> {
      if (result.equals(original) || file.kind() == Found.Kind.INNER_LINK) {
        return;
      }
      Path script = file.path().toRealPath();
      Path fresh = Files.createTempFile(script.resolveSibling("."), ".qferry", BACKUP_SUFFIX);
      try {
        // The copy brings the owner and the group along, as far as this user may set them.
        Files.copy(
            script, fresh, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
        Files.setPosixFilePermissions(fresh, PosixFilePermissions.fromString("rw-------"));
        Files.write(
            fresh, result.toArray(), StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
        Files.setPosixFilePermissions(fresh, Files.getPosixFilePermissions(script));
        backUp(script);
        Files.move(fresh, script, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(fresh);
      }
    };
  }

  static boolean isBackup(Path file) {
    String name = file.toString();
    int suffix = name.lastIndexOf(BACKUP_SUFFIX);
    return suffix >= 0 && name.substring(suffix + BACKUP_SUFFIX.length()).matches("(\\.[0-9]+)?");
  }

  private static void makeRoom(Path target, Path original) throws IOException {
    Path parent = target.resolveSibling(".").normalize().toAbsolutePath();
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    if (Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS) || Files.isSymbolicLink(target)) {
      if (Files.exists(target) && Files.isSameFile(target, original)) {
        throw new IOException("It would replace the original; use --in-place for that");
      }
      // Deleted and not written over, so that a link there is not followed.
      Files.delete(target);
    }
  }

  /** An earlier backup is never replaced. */
  private static void backUp(Path script) throws IOException {
    Path backup = Path.of(script + BACKUP_SUFFIX);
    for (int number = 1; Files.exists(backup, LinkOption.NOFOLLOW_LINKS); number++) {
      backup = Path.of(script + BACKUP_SUFFIX + "." + number);
    }
    Files.copy(script, backup, StandardCopyOption.COPY_ATTRIBUTES);
  }

  /** The mode is given at creation, so that a private script is never readable by others. */
  private static void create(Path target, Bytes content, Set<PosixFilePermission> mode)
      throws IOException {
    try (var channel =
        Files.newByteChannel(
            target,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(mode))) {
      Channels.newOutputStream(channel).write(content.toArray());
    }
    Files.setPosixFilePermissions(target, mode);
  }
}
