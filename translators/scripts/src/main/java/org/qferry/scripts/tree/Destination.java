package org.qferry.scripts.tree;

import java.io.IOException;
import java.nio.file.Path;
import org.qferry.model.Bytes;
import org.qferry.output.Outputs;

/** Where results are saved. */
public interface Destination {
  String BACKUP_SUFFIX = ".pre-slurm";

  Destination NOWHERE = (file, original, result) -> {};

  void save(Found file, Bytes original, Bytes result) throws IOException;

  /** For a file that needs no translation, and that the scripts may need beside them. */
  default void keep(Found file) throws IOException {}

  /** Whether the results will be where the originals are. */
  default boolean keepsPaths() {
    return true;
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
