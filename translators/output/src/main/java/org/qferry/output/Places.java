package org.qferry.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;

/** Where a path leads, even if its end is yet to be made. Two names of one place come out equal. */
public final class Places {
  private Places() {}

  /** A link at the very end is not followed: it is the link that writing would replace. */
  public static Path ofFile(Path file) throws IOException {
    Path absolute = file.toAbsolutePath();
    Path parent = absolute.getParent();
    return parent == null
        ? absolute
        : ofDirectory(parent).resolve(requireNonNull(absolute.getFileName())).normalize();
  }

  public static Path ofDirectory(Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      return directory.toRealPath();
    }
    Path place = ofFile(directory);
    // In this order, since another thread may make the directory between the two questions.
    if (Files.exists(place)) {
      if (!Files.isDirectory(place)) {
        throw new NotDirectoryException(directory.toString());
      }
      return place.toRealPath();
    } else if (Files.isSymbolicLink(place)) {
      throw new FileSystemException(directory.toString(), null, "It is a link that leads nowhere");
    }
    return place;
  }
}
