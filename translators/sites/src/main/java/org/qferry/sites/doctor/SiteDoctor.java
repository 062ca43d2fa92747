package org.qferry.sites.doctor;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.SiteReader;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.site.files.Disk;
import org.qferry.dialects.site.files.FileKind;
import org.qferry.dialects.site.files.SiteFiles;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.model.Dialect;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Site;
import org.qferry.model.source.SourceFile;

/** Examines the configurations that are named on a command line. */
public final class SiteDoctor {
  private SiteDoctor() {}

  /**
   * Each directory is a site. Files in one directory are read together, and with the rest of the
   * site if that is given; only their own mistakes are then reported.
   */
  public static List<Diagnostic> examine(List<Path> paths, Optional<Path> site) {
    List<Diagnostic> findings = new ArrayList<>();
    Map<Path, List<Path>> files = new LinkedHashMap<>();
    for (Path path : paths) {
      if (Files.isRegularFile(path)) {
        files
            .computeIfAbsent(
                site.orElse(path.toAbsolutePath().resolveSibling("")), unused -> new ArrayList<>())
            .add(path);
      } else {
        SiteReading reading = SiteReader.read(path);
        findings.addAll(SiteChecks.all(reading));
        findings.addAll(gaps(reading));
      }
    }
    files
        .values()
        .forEach(
            group ->
                findings.addAll(
                    site.map(rest -> within(group, rest))
                        .orElseGet(() -> SiteChecks.all(SiteReader.read(group)))));
    return findings;
  }

  /** Whether it is a file of a site, or a directory that holds one. */
  public static boolean isConfiguration(Path path) {
    return Disk.load(List.of(path), new Ledger()).stream()
        .anyMatch(file -> FileKind.of(file).filter(kind -> kind != FileKind.REPORT).isPresent());
  }

  /** Silence would pass for a clean bill, when most checks had nothing to work on. */
  private static List<Diagnostic> gaps(SiteReading reading) {
    Site site = reading.site();
    List<Diagnostic> gaps = new ArrayList<>();
    if (site.dialect().isEmpty()) {
      return gaps;
    }
    Dialect system = site.dialect().get();
    if (site.nodes().isEmpty()) {
      gaps.add(
          gap(
              reading,
              "nodes",
              switch (system) {
                case PBS -> "the output of pbsnodes -a";
                case LSF -> "lsf.cluster.NAME, and the output of lshosts -w";
                case SLURM -> "the file that has the NodeName lines";
              }));
    }
    if (site.queues().isEmpty()) {
      gaps.add(gap(reading, "queues", Profiles.of(system).names().queueListing()));
    }
    return gaps;
  }

  private static Diagnostic gap(SiteReading reading, String what, String source) {
    return SiteCode.PARTIAL_SITE
        .note(
            reading.wholeSite(),
            "the files name no " + what + ", so nothing is checked against them")
        .withRemedy("Add " + source + ".");
  }

  /** A file takes the place of the site's own of its name. */
  private static List<Diagnostic> within(List<Path> files, Path site) {
    Ledger loading = new Ledger();
    List<SourceFile> sources = new ArrayList<>(Disk.load(files, loading));
    Set<String> paths = sources.stream().map(SourceFile::path).collect(Collectors.toSet());
    Set<String> names = paths.stream().map(SiteFiles::baseName).collect(Collectors.toSet());
    Disk.load(List.of(site), loading).stream()
        .filter(file -> !names.contains(SiteFiles.baseName(file.path())))
        .forEach(sources::add);
    return Stream.concat(
            loading.diagnostics().stream().filter(Diagnostic::isError),
            SiteChecks.all(SiteReader.of(sources)).stream()
                .filter(found -> paths.contains(found.place().source())))
        .toList();
  }
}
