package org.qferry.dialects.site.files;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;

/** A site's files, by kind. It notes which are read, so that the rest can be reported. */
public final class SiteFiles {
  private static final int DEEPEST_INCLUDE = 16;
  private static final int MOST_INCLUDES = 10_000;

  private final Map<SourceFile, Optional<FileKind>> kinds = new LinkedHashMap<>();
  private final Set<SourceFile> read = new HashSet<>();
  private final Deque<SourceFile> open = new ArrayDeque<>();
  private final Function<Path, Optional<SourceFile>> beside;
  private final Ledger ledger;
  private int includes;

  /**
   * @param beside finds an included file that is not among those given
   */
  public SiteFiles(
      List<SourceFile> files, Function<Path, Optional<SourceFile>> beside, Ledger ledger) {
    this.beside = beside;
    this.ledger = ledger;
    files.stream()
        .sorted(Comparator.comparing(SourceFile::path))
        .forEach(file -> kinds.put(file, FileKind.of(file)));
  }

  public static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** In the order of their paths. */
  public List<SourceFile> all() {
    return List.copyOf(kinds.keySet());
  }

  public Optional<FileKind> kind(SourceFile file) {
    return kinds.getOrDefault(file, Optional.empty());
  }

  /** Those of a kind that have not been read yet. */
  public List<SourceFile> unread(FileKind kind) {
    return unread().stream().filter(file -> kind(file).equals(Optional.of(kind))).toList();
  }

  public List<SourceFile> unread() {
    return kinds.keySet().stream().filter(file -> !read.contains(file)).toList();
  }

  public boolean wasRead(SourceFile file) {
    return read.contains(file);
  }

  /** Hands over the unread files of a kind. */
  public List<SourceFile> take(FileKind kind) {
    List<SourceFile> files = unread(kind);
    read.addAll(files);
    return files;
  }

  /** Reads a file, unless it has been read already, as a part of another. */
  public void readOnce(SourceFile file, Consumer<SourceFile> reader) {
    if (!read.contains(file)) {
      enter(file, reader);
    }
  }

  /**
   * Reads the file that an include names. The path is the old head node's, so the file is looked
   * for among the site's: next to the including one, and then by the end of its path.
   */
  public void include(Written setting, Consumer<SourceFile> reader) {
    Optional<SourceFile> found = find(setting.place().path(), setting.value());
    if (found.isEmpty()) {
      ledger.reject(
          SiteCode.MISSING_INCLUDE
              .warning(setting.place(), setting.value() + " is not among the site's files")
              .withRemedy("Copy it next to " + baseName(setting.place().path()) + "."));
    } else if (open.contains(found.get())) {
      ledger.reject(
          SiteCode.INCLUDE_LOOP.error(setting.place(), setting.value() + " includes itself"));
    } else if (open.size() > DEEPEST_INCLUDE || ++includes > MOST_INCLUDES) {
      ledger.reject(
          SiteCode.INCLUDE_LOOP.error(
              setting.place(),
              "a site can have at most %d includes, nested %d deep"
                  .formatted(MOST_INCLUDES, DEEPEST_INCLUDE)));
    } else {
      ledger.rule(setting.place(), Verdict.carried("its settings are read in this place"));
      enter(found.get(), reader);
    }
  }

  /** The site's copy of a file that another names. */
  public Optional<SourceFile> find(String from, String target) {
    if (target.isEmpty() || target.indexOf('\0') >= 0) {
      return Optional.empty();
    }
    Path near =
        Path.of(from)
            .resolveSibling(target.startsWith("/") ? baseName(target) : target)
            .normalize();
    return kinds.keySet().stream()
        .filter(file -> baseName(file.path()).equals(baseName(target)))
        .max(
            Comparator.comparing((SourceFile file) -> Path.of(file.path()).normalize().equals(near))
                .thenComparing(file -> -file.path().length()))
        .or(() -> beside.apply(near).map(this::adopt));
  }

  private SourceFile adopt(SourceFile file) {
    kinds.put(file, Optional.empty());
    return file;
  }

  private void enter(SourceFile file, Consumer<SourceFile> reader) {
    read.add(file);
    open.push(file);
    reader.accept(file);
    open.pop();
  }
}
