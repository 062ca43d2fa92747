package org.qferry.dialects.site.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Failures;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/** Loads a site's files. What cannot be loaded is reported, and the rest goes on. */
public final class Disk {
  /** Well above what pbsnodes prints for 50,000 nodes. */
  private static final long LARGEST_FILE = 256L << 20;

  private static final long LARGEST_SITE = 1L << 30;
  private static final int MOST_FILES = 200_000;
  private static final int DEEPEST = 8;

  /** The daemons' working directories, which an admin may copy along with the rest. */
  private static final Set<String> STATE_DIRECTORIES =
      Set.of(
          "jobs",
          "arrays",
          "accounting",
          "spool",
          "undelivered",
          "checkpoint",
          "aux",
          "stats",
          "server_logs",
          "mom_logs",
          "sched_logs",
          "job_logs",
          "log",
          "logdir",
          "work");

  private static final Pattern BACKUP =
      Pattern.compile(
          ".*(~|[.-](bak|backup|old|orig|save|rpmsave|rpmnew|dpkg-\\w+|example|sample|dist|\\d{6,}))",
          Pattern.CASE_INSENSITIVE);

  private final Predicate<Path> leftOut;
  private final Ledger ledger;
  private final Set<Path> seen = new HashSet<>();
  private final List<SourceFile> files = new ArrayList<>();
  private long bytes;

  private Disk(Predicate<Path> leftOut, Ledger ledger) {
    this.leftOut = leftOut;
    this.ledger = ledger;
  }

  /** The files named, and those below the directories named. */
  public static List<SourceFile> load(List<Path> paths, Ledger ledger) {
    return load(paths, entry -> false, ledger);
  }

  /**
   * @param leftOut those entries of a directory that are no part of the site
   */
  public static List<SourceFile> load(List<Path> paths, Predicate<Path> leftOut, Ledger ledger) {
    Disk disk = new Disk(leftOut, ledger);
    paths.forEach(path -> disk.visit(path, 0));
    return disk.files;
  }

  /** One file, if it is there. */
  public static Optional<SourceFile> loadIfPresent(Path path, Ledger ledger) {
    return Files.isRegularFile(path)
        ? load(List.of(path), ledger).stream().findFirst()
        : Optional.empty();
  }

  private void visit(Path path, int depth) {
    try {
      if (Files.isDirectory(path)) {
        if (seen.add(path.toRealPath())) {
          visitEntries(path, depth);
        }
      } else if (Files.isRegularFile(path) || depth == 0) {
        read(path);
      } else {
        skip(path, "it is not a regular file");
      }
    } catch (IOException | UncheckedIOException fault) {
      ledger.report(SiteCode.UNREADABLE_FILE.error(whole(path), Failures.cause(fault)));
    }
  }

  private void visitEntries(Path directory, int depth) throws IOException {
    List<Path> entries;
    try (Stream<Path> listing = Files.list(directory)) {
      entries =
          listing
              .filter(entry -> !entry.getFileName().toString().startsWith("."))
              .filter(leftOut.negate())
              .sorted()
              .toList();
    }
    boolean holdsQueues = directory.endsWith("queues");
    for (Path entry : entries) {
      String name = entry.getFileName().toString();
      if (files.size() > MOST_FILES || bytes > LARGEST_SITE) {
        throw new IOException("a site can have at most " + MOST_FILES + " files, and 1 GB in all");

      } else if (Files.isDirectory(entry)
          && (STATE_DIRECTORIES.contains(name) || depth >= DEEPEST)) {
        skip(entry, depth >= DEEPEST ? "it lies too deep" : "it holds a daemon's working files");
      } else if (!holdsQueues && BACKUP.matcher(name).matches() && hasOriginal(entry, name)) {
        skip(entry, "it looks like a spare copy");
      } else {
        visit(entry, depth + 1);
      }
    }
  }

  private static boolean hasOriginal(Path copy, String name) {
    Matcher ending = BACKUP.matcher(name);
    return ending.matches()
        && ending.start(1) > 0
        && Files.exists(copy.resolveSibling(name.substring(0, ending.start(1))));
  }

  private void read(Path path) throws IOException {
    if (Files.size(path) > LARGEST_FILE || !Files.isRegularFile(path)) {
      throw new IOException("a site's file must be a regular file of at most 256 MB");
    }
    Bytes content = Bytes.of(Files.readAllBytes(path));
    bytes += content.length();
    files.add(TextCleanup.of(new SourceFile(path.toString(), content), ledger));
  }

  private void skip(Path path, String why) {
    ledger.report(SiteCode.UNUSED_FILE.note(whole(path), "not read: " + why));
  }

  private static Origin whole(Path path) {
    return new Origin.WholeFile(path.toString());
  }
}
