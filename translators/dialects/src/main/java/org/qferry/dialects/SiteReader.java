package org.qferry.dialects;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.qferry.dialects.script.ScriptText;
import org.qferry.dialects.site.files.Disk;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.reading.SiteDraft;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Settings;
import org.qferry.model.source.SourceFile;

/** Reads a site. Whatever is wrong with its files is a diagnostic, never an exception. */
public final class SiteReader {
  /** Any site may hold these, so they do not show which system it runs. */
  private static final Set<FileKind> NO_EVIDENCE =
      EnumSet.of(FileKind.TORQUE_HOOK, FileKind.SLURM_COMPANION, FileKind.SERVER_NAME);

  private static final Pattern HOLDS_SETTINGS =
      Pattern.compile(".*\\.(conf|cfg)|lsb\\.(?!acct|events).*|sched_config|resource_group");

  private SiteReader() {}

  /** Reads a directory, or a single file. */
  public static SiteReading read(Path directory) {
    return read(List.of(directory));
  }

  /** Reads several directories and files as one site. */
  public static SiteReading read(List<Path> paths) {
    return read(paths, List.of());
  }

  /**
   * @param commands of qmgr, to be carried out after a Torque site's files are read
   */
  public static SiteReading read(List<Path> paths, List<String> commands) {
    return read(paths, commands, entry -> false);
  }

  /** Reads a directory without some of its files, such as the results of an earlier run. */
  public static SiteReading readExcept(Path directory, Predicate<Path> leftOut) {
    return read(List.of(directory), List.of(), leftOut);
  }

  private static SiteReading read(
      List<Path> paths, List<String> commands, Predicate<Path> leftOut) {
    SiteDraft draft = new SiteDraft();
    Ledger ledger = draft.ledger();
    SiteFiles files =
        new SiteFiles(
            Disk.load(paths, leftOut, ledger), path -> Disk.loadIfPresent(path, ledger), ledger);
    Path first = paths.get(0);
    String name = first.toString();
    String root =
        Files.isDirectory(first)
            ? name + (name.isEmpty() || name.endsWith("/") ? "" : "/")
            : name.substring(0, name.lastIndexOf('/') + 1);
    return read(files, draft, root, new Origin.WholeFile(name), commands);
  }

  /** Reads files that are already in memory. Their paths matter as they would on disk. */
  public static SiteReading of(List<SourceFile> sources) {
    return of(sources, List.of());
  }

  public static SiteReading of(List<SourceFile> sources, List<String> commands) {
    SiteDraft draft = new SiteDraft();
    SiteFiles files = new SiteFiles(sources, path -> Optional.empty(), draft.ledger());
    return read(files, draft, "", new Origin.WholeFile("."), commands);
  }

  private static SiteReading read(
      SiteFiles files, SiteDraft draft, String root, Origin whole, List<String> commands) {
    Ledger ledger = draft.ledger();
    Optional<Dialect> dialect = dialect(files);
    if (dialect.isEmpty()) {
      files.all().stream()
          .filter(ScriptText::isUtf16)
          .forEach(file -> ledger.report(unread(file, Optional.empty(), Dialect.SLURM)));
      if (ledger.diagnostics().stream().noneMatch(Diagnostic::isError)) {
        ledger.report(
            SiteCode.NO_SITE_FILES
                .error(whole, "found no configuration of Torque, Maui, Openlava, LSF or Slurm")
                .withRemedy("docs/sites.md lists the files, and the commands that collect them."));
      }
      return new SiteReading(
          new Site(Optional.empty(), Settings.none(), List.of(), List.of()), ledger, files, root);
    }
    Profiles.of(dialect.get()).siteReader().read(files, commands, draft);
    files.take(FileKind.REPORT);
    files.unread().forEach(file -> ledger.report(unread(file, files.kind(file), dialect.get())));
    return new SiteReading(draft.build(dialect.get()), ledger, files, root);
  }

  /** That of the file nearest the top. Beside an old system's files, Slurm's are a first try. */
  private static Optional<Dialect> dialect(SiteFiles files) {
    record Evidence(long depth, Dialect dialect) {}
    List<Evidence> found = new ArrayList<>();
    boolean hasInventory = false;
    for (SourceFile file : files.all()) {
      Optional<FileKind> kind = files.kind(file).filter(k -> !NO_EVIDENCE.contains(k));
      long depth = file.path().chars().filter(c -> c == '/').count();
      kind.flatMap(FileKind::dialect).ifPresent(dialect -> found.add(new Evidence(depth, dialect)));
      hasInventory |= kind.filter(k -> k.dialect().isEmpty() && k != FileKind.REPORT).isPresent();
    }
    Optional<Dialect> ofBareNodes = hasInventory ? Optional.of(Dialect.SLURM) : Optional.empty();
    return found.stream()
        .min(Comparator.comparingLong(Evidence::depth).thenComparing(Evidence::dialect))
        .map(Evidence::dialect)
        .or(() -> ofBareNodes);
  }

  private static Diagnostic unread(SourceFile file, Optional<FileKind> kind, Dialect dialect) {
    Origin place = new Origin.WholeFile(file.path());
    if (ScriptText.isUtf16(file)) {
      return SiteCode.UNREADABLE_FILE
          .error(place, "not read: it is saved as UTF-16")
          .withRemedy("Save it as UTF-8.");
    }
    if (kind.isEmpty() && HOLDS_SETTINGS.matcher(SiteFiles.baseName(file.path())).matches()) {
      return SiteCode.UNUSED_FILE
          .warning(
              place, "not read: it seems to hold settings, but not of a kind that qferry knows")
          .withRemedy("Carry them over by hand, or move the file away.");
    }
    if (kind.isEmpty()) {
      return SiteCode.UNUSED_FILE.note(
          place, "not read: it is not a kind of file that qferry knows");
    }
    if (kind.get().dialect().orElse(dialect) == dialect) {
      return SiteCode.UNUSED_FILE
          .warning(place, "not read: no file of the site includes it")
          .withRemedy("Include it, or move it away.");
    }
    return SiteCode.MIXED_SITE
        .warning(place, "not read: it belongs to another system than the rest of the site")
        .withRemedy("Keep each system's files in a directory of their own.");
  }
}
