package org.qferry.scripts.tree;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.qferry.model.Bytes;
import org.qferry.output.ClaimedFile;
import org.qferry.output.Outputs;
import org.qferry.output.Product;

/** Where results are saved. */
@FunctionalInterface
public interface Destination {
  String BACKUP_SUFFIX = ".pre-slurm";

  Destination NOWHERE = (file, original, result) -> {};

  void save(Found file, Bytes original, Bytes result) throws IOException;

  /** Under the same relative names, with the same modes. */
  static Destination directory(Path directory, Outputs outputs) {
    return (file, original, result) -> {
      Path name = directory.resolve(file.name());
      if (Files.exists(name) && Files.isSameFile(name, file.path())) {
        throw new IOException(name + " is the original itself; use --in-place to replace it");
      }
      PosixFileAttributes source = Files.readAttributes(file.path(), PosixFileAttributes.class);
      try (ClaimedFile target = outputs.claim(name, Product.SCRIPT, file.path())) {
        target
            .withMode(
                source.isRegularFile()
                    ? source.permissions()
                    : PosixFilePermissions.fromString("rw-------"))
            .write(result)
            .commit();
      }
    };
  }

  static Destination inPlace(Outputs outputs) {
    return (file, original, result) -> {
      if (!result.equals(original) && file.kind() != Found.Kind.INNER_LINK) {
        outputs.replaceKeepingBackup(file.path(), result, BACKUP_SUFFIX);
      }
    };
  }

  static boolean isBackup(Path file) {
    String name = file.toString();
    int suffix = name.lastIndexOf(BACKUP_SUFFIX);
    return suffix >= 0 && name.substring(suffix + BACKUP_SUFFIX.length()).matches("(\\.[0-9]+)?");
  }
}
