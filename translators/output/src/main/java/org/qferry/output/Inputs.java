package org.qferry.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.model.source.SourceFile;

/**
 * The files that a run reads. They are known by device and inode, so that no path or link hides
 * one. All are added before anything is written.
 */
public final class Inputs {
  private final Map<Object, Path> byInode = new HashMap<>();

  /** Of a symbolic link, both the link and what it leads to. */
  public Inputs add(Path file) {
    Optional<BasicFileAttributes> entry = attributes(file, LinkOption.NOFOLLOW_LINKS);
    entry.ifPresent(found -> byInode.putIfAbsent(found.fileKey(), file));
    if (entry.filter(BasicFileAttributes::isSymbolicLink).isPresent()) {
      attributes(file).ifPresent(found -> byInode.putIfAbsent(found.fileKey(), file));
    }
    return this;
  }

  /**
   * A site's files, with those that they include.
   *
   * @param results the files and directories that the run writes to. They may lie within the site's
   *     directory, so a file there that gave no setting is no input: it may be an earlier run's
   */
  public Inputs addSite(SiteFiles site, List<Path> results) throws IOException {
    List<Path> places = new ArrayList<>();
    for (Path result : results) {
      places.add(Files.isDirectory(result) ? Places.ofDirectory(result) : Places.ofFile(result));
    }
    for (SourceFile source : site.all()) {
      Path file = Path.of(source.path());
      boolean isUsed =
          site.wasRead(source) && !site.kind(source).equals(Optional.of(FileKind.REPORT));
      if (isUsed || places.stream().noneMatch(Places.ofFile(file)::startsWith)) {
        add(file);
      }
    }
    return this;
  }

  /** The name under which the run reads this file, if it does. */
  Optional<Path> nameOf(Path file) {
    return attributes(file)
        .or(() -> attributes(file, LinkOption.NOFOLLOW_LINKS))
        .map(found -> byInode.get(found.fileKey()));
  }

  private static Optional<BasicFileAttributes> attributes(Path file, LinkOption... options) {
    try {
      return Optional.of(Files.readAttributes(file, BasicFileAttributes.class, options));
    } catch (IOException notThere) {
      return Optional.empty();
    }
  }
}
