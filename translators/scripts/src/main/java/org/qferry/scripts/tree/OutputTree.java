package org.qferry.scripts.tree;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.qferry.model.Bytes;
import org.qferry.output.ClaimedFile;
import org.qferry.output.Outputs;
import org.qferry.output.Product;

/** A whole tree that runs: every file under its relative name, with its mode. */
public record OutputTree(Path directory, Outputs outputs) implements Destination {
  private interface Content {
    void writeTo(OutputStream file) throws IOException;
  }

  @Override
  public void save(Found file, Bytes original, Bytes result) throws IOException {
    write(file, target -> target.write(result.toArray()));
  }

  @Override
  public void keep(Found file) throws IOException {
    Path name = directory.resolve(file.name());
    if (file.kind() == Found.Kind.EMPTY_DIRECTORY) {
      Files.createDirectories(
          name, PosixFilePermissions.asFileAttribute(Files.getPosixFilePermissions(file.path())));
    } else if (file.kind() != Found.Kind.NAMED && Files.isSymbolicLink(file.path())) {
      link(file, name);
    } else if (Files.isRegularFile(file.path()) && !isCopy(name, file.path())) {
      write(file, target -> Files.copy(file.path(), target));
    }
  }

  @Override
  public boolean keepsPaths() {
    return false;
  }

  /** As after an earlier run, or where two inputs have the same file. */
  private static boolean isCopy(Path name, Path original) throws IOException {
    return Files.isRegularFile(name, LinkOption.NOFOLLOW_LINKS)
        && Files.mismatch(name, original) < 0;
  }

  private void write(Found file, Content content) throws IOException {
    Path name = directory.resolve(file.name());
    if (Files.exists(name) && Files.isSameFile(name, file.path())) {
      throw new IOException(name + " is the original itself; use --in-place to replace it");
    }
    PosixFileAttributes source = Files.readAttributes(file.path(), PosixFileAttributes.class);
    try (ClaimedFile target = outputs.claim(name, Product.SCRIPT, file.path())) {
      content.writeTo(
          target
              .withMode(
                  source.isRegularFile()
                      ? source.permissions()
                      : PosixFilePermissions.fromString("rw-------"))
              .open());
      target.commit();
    }
  }

  /** A relative link that leaves the tree would lead elsewhere from here. */
  private static void link(Found file, Path name) throws IOException {
    Path written = Files.readSymbolicLink(file.path());
    boolean leavesTree = file.name().resolveSibling(written).normalize().startsWith("..");
    Path target = leavesTree ? file.path().toAbsolutePath().resolveSibling(written) : written;
    if (!Files.isSymbolicLink(name) || !Files.readSymbolicLink(name).equals(target)) {
      Files.createDirectories(requireNonNull(name.getParent()));
      Files.createSymbolicLink(name, target);
    }
  }
}
