package org.qferry.scripts.tree;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.qferry.dialects.JobReaders;
import org.qferry.dialects.Profiles;
import org.qferry.dialects.profile.Trait;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.output.Inputs;
import org.qferry.output.Places;
import org.qferry.output.Product;
import org.qferry.scripts.common.TranslateCode;

/** Lists all the files of a run before it writes any, so that none is replaced unread. */
public final class InputListing {
  private final Optional<Path> output;
  private final List<Path> reports;
  private final Inputs inputs;
  private final List<Found> files = new ArrayList<>();
  private final List<Found> namesakes = new ArrayList<>();
  private final List<Diagnostic> findings = new ArrayList<>();

  private InputListing(Optional<Path> output, List<Path> reports, Inputs inputs) {
    this.output = output;
    this.reports = reports;
    this.inputs = inputs;
  }

  /**
   * @param inputs is told of every file
   */
  public static InputListing of(
      List<Path> roots, Optional<Path> output, List<Path> reports, Inputs inputs)
      throws IOException {
    InputListing survey = new InputListing(output, reports, inputs);
    Optional<Path> results =
        output.isEmpty() ? Optional.empty() : Optional.of(Places.ofDirectory(output.get()));
    Set<Path> directories = new HashSet<>();
    Map<Path, Found> byName = new HashMap<>();
    for (Path root : roots) {
      if (Files.isDirectory(root)) {
        directories.add(root.toRealPath());
      }
      for (Found file : Found.under(root, results, survey.findings::add)) {
        survey.take(file, byName);
      }
    }
    if (results.filter(Files::isDirectory).isPresent()
        && !directories.contains(results.get())
        && directories.stream().anyMatch(results.get()::startsWith)) {
      survey.spareOriginalsIn(results.get());
    }
    return survey;
  }

  /** In the order in which they were named. No two would be saved under one name. */
  public List<Found> files() {
    return files;
  }

  /** Those with the name of one of {@link #files}, which has the first right to it. */
  public List<Found> namesakes() {
    return namesakes;
  }

  /** About files that are in neither list. */
  public List<Diagnostic> findings() {
    return findings;
  }

  private void take(Found file, Map<Path, Found> byName) throws IOException {
    if (file.kind() == Found.Kind.FILE
        && isReport(file.path())
        && ReportFiles.mayBeOne(file.path())) {
      return;
    }
    inputs.add(file.path());
    if (output.isPresent() && isReport(output.get().resolve(file.name()))) {
      throw new IOException(
          "%s would be both a report and the result for %s"
              .formatted(output.get().resolve(file.name()), file.path()));
    }
    Found earlier = byName.putIfAbsent(output.isPresent() ? file.name() : file.path(), file);
    if (earlier == null) {
      files.add(file);
    } else if (!isSamePlace(earlier.path(), file.path())) {
      namesakes.add(file);
    }
  }

  private boolean isReport(Path file) {
    return reports.stream().anyMatch(report -> isSamePlace(report, file));
  }

  private static boolean isSamePlace(Path one, Path other) {
    try {
      return Objects.equals(one.getFileName(), other.getFileName())
          && Places.ofFile(one).equals(Places.ofFile(other));
    } catch (IOException leadsNowhere) {
      return one.equals(other);
    }
  }

  /** An output directory within an input is not translated, but the old scripts in it are input. */
  private void spareOriginalsIn(Path directory) {
    for (Found file : Found.under(directory, Optional.empty(), unreadable -> {})) {
      if (!Product.SCRIPT.isOriginOf(file.path()) && isOldScript(file)) {
        inputs.add(file.path());
        findings.add(
            TranslateCode.NOT_WRITTEN
                .error(
                    new Origin.WholeFile(file.path().toString()),
                    "this script lies in the output directory, so it is left as it is")
                .withRemedy("Give -o a directory that holds no originals."));
      }
    }
  }

  private static boolean isOldScript(Found file) {
    try {
      return file.load()
          .flatMap(JobReaders::guess)
          .filter(kind -> Profiles.of(kind).has(Trait.LEGACY))
          .isPresent();
    } catch (IOException unreadable) {
      return false;
    }
  }
}
