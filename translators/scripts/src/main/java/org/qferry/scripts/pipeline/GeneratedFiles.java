package org.qferry.scripts.pipeline;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.scripts.call.source.GeneratedFile;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.text.Script;

/** The files that a pipeline writes, to be found by name. */
final class GeneratedFiles {
  private record Written(Script script, String name) {}

  private final Function<String, Stream<String>> patterns;
  private final Map<Written, List<GeneratedFile>> asWritten = new HashMap<>();
  private final Map<String, List<GeneratedFile>> byBaseName = new HashMap<>();

  /** Those of the keys above that have unknown parts. */
  private final Set<String> partlyKnown = new LinkedHashSet<>();

  /**
   * @param patterns what a name with stand-ins may come to
   */
  GeneratedFiles(Function<String, Stream<String>> patterns) {
    this.patterns = patterns;
  }

  void add(GeneratedFile file) {
    asWritten
        .computeIfAbsent(new Written(file.script().host(), file.name()), any -> new ArrayList<>())
        .add(file);
    for (String name : baseNames(file.name())) {
      byBaseName.computeIfAbsent(name, any -> new ArrayList<>()).add(file);
      if (FileNames.isPattern(name)) {
        partlyKnown.add(name);
      }
    }
  }

  /** Those that a path in a script may be. */
  List<GeneratedFile> at(Script script, String path) {
    List<GeneratedFile> same =
        asWritten.get(new Written(script.host(), path.startsWith("./") ? path.substring(2) : path));
    if (same != null || byBaseName.isEmpty()) {
      return same == null ? List.of() : same;
    }
    return withBaseNameOf(path);
  }

  /**
   * The same, for a path that is submitted. A variable at the end of a data file's name is not
   * taken to bring a script's extension with it.
   */
  List<GeneratedFile> submittedAs(Script script, String path) {
    boolean hasExtension = baseNames(path).stream().allMatch(name -> name.matches(".*\\.\\w+"));
    return at(script, path).stream()
        .filter(
            file ->
                !hasExtension
                    || file.looksLikeScript()
                    || !baseNames(file.name()).stream()
                        .allMatch(name -> name.endsWith(FileNames.UNKNOWN)))
        .toList();
  }

  /** Whether the two names have the same known parts, and do not merely overlap. */
  boolean isSpelledAs(GeneratedFile file, String path) {
    Set<String> own =
        baseNames(file.name()).stream().map(GeneratedFiles::withGlobs).collect(toSet());
    return baseNames(path).stream().map(GeneratedFiles::withGlobs).anyMatch(own::contains);
  }

  private static String withGlobs(String name) {
    return name.replaceAll("[*?" + FileNames.UNKNOWN + "]+", "*");
  }

  /** Whether something may add to it under another spelling of its name, or from another script. */
  boolean isAddedToOtherwise(GeneratedFile file) {
    return withBaseNameOf(file.name()).stream()
        .anyMatch(other -> !other.equals(file) && !other.isWhole());
  }

  private List<GeneratedFile> withBaseNameOf(String path) {
    return baseNames(path).stream()
        .flatMap(
            wanted ->
                Stream.concat(
                        Stream.of(wanted),
                        (FileNames.isPattern(wanted) ? byBaseName.keySet() : partlyKnown).stream())
                    .filter(
                        name -> byBaseName.containsKey(name) && FileNames.mayBeSame(name, wanted)))
        .flatMap(name -> byBaseName.getOrDefault(name, List.of()).stream())
        .distinct()
        .toList();
  }

  private List<String> baseNames(String path) {
    return patterns
        .apply(path)
        .map(name -> name.substring(name.lastIndexOf('/') + 1))
        .distinct()
        .toList();
  }
}
