package org.qferry.scripts.pipeline;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.files.FileNames;
import org.qferry.scripts.files.FileOutline;
import org.qferry.scripts.files.PipelineFile;
import org.qferry.scripts.files.TemplatePlaceholders;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.text.Script;
import org.qferry.scripts.text.TracedValues;
import org.qferry.scripts.text.Uncertain;
import org.qferry.scripts.text.Unknowns;

/** A pipeline's files as scripts, and the files that they write, to be found by name. */
final class PipelineScripts {
  private final Map<String, PipelineFile> files = new LinkedHashMap<>();
  private final Map<PipelineFile, Script> scripts = new LinkedHashMap<>();
  private final Map<Script, PipelineFile> owners = new HashMap<>();
  private final Map<PipelineFile, Set<String>> named = new HashMap<>();
  private final GeneratedFiles generated = new GeneratedFiles(this::patterns);
  private final FileNames names;
  private final Unknowns unknowns;
  private final TracedValues values;

  PipelineScripts(List<PipelineFile> all, FileNames names) {
    this.names = names;
    List<PipelineFile> texts = all.stream().filter(PipelineFile::isText).toList();
    texts.forEach(file -> files.put(file.location(), file));
    this.unknowns = new Unknowns(texts.stream().map(PipelineFile::source).toList());
    Map<String, Set<String>> replaced = new HashMap<>();
    for (PipelineFile file : texts) {
      named.put(
          file,
          texts.size() == 1
              ? Set.of()
              : FileOutline.of(file, names)
                  .named(
                      names,
                      other -> files.containsKey(other) && files.get(other).header().isPresent()));
      List<String> words =
          texts.size() == 1
              ? List.of()
              : TemplatePlaceholders.replacedIn(file.source().raw()).toList();
      requireNonNull(named.get(file))
          .forEach(other -> replaced.computeIfAbsent(other, any -> new HashSet<>()).addAll(words));
    }
    for (PipelineFile file : texts) {
      Script script = Script.ofFile(file.source(), file.language(), unknowns);
      owners.put(script, file);
      List<Range> placeholders =
          file.header().isPresent()
              ? TemplatePlaceholders.in(
                  file.source(), replaced.getOrDefault(file.location(), Set.of()))
              : List.of();
      scripts.put(file, placeholders.isEmpty() ? script : script.withPlaceholders(placeholders));
    }
    this.values = new TracedValues(unknowns, List.copyOf(scripts.values()));
  }

  Unknowns unknowns() {
    return unknowns;
  }

  TracedValues values() {
    return values;
  }

  /** One for each file that is text. */
  Map<PipelineFile, Script> byFile() {
    return scripts;
  }

  PipelineFile fileOf(Script script) {
    return requireNonNull(owners.get(script.file()));
  }

  boolean contains(LinePattern text) {
    return scripts.values().stream().anyMatch(script -> text.occursIn(script.raw()));
  }

  GeneratedFiles generated() {
    return generated;
  }

  /** The files that a file names anywhere in its text. */
  Stream<Script> namedByFile(PipelineFile file) {
    return scriptsAt(named.getOrDefault(file, Set.of()).stream());
  }

  /** The files that some text of a script may name, in any of its words. */
  Stream<Script> namedIn(Script script, String text) {
    if (scripts.size() == 1) {
      return Stream.of();
    }
    String from = fileOf(script).location();
    Stream<String> wholes =
        Stream.concat(Stream.of(text), unknowns.in(text).stream()).flatMap(this::patterns);
    return scriptsAt(
        wholes
            .flatMap(each -> FileNames.words(each).stream())
            .distinct()
            .flatMap(word -> names.namedBy(word, from).stream()));
  }

  /** Whether a path may be a file of the tree. */
  boolean has(Script script, String path) {
    return patterns(path).anyMatch(each -> !names.at(each, fileOf(script).location()).isEmpty());
  }

  /** The files of the tree that a path may be. */
  List<Script> at(Script script, String path) throws Uncertain {
    List<Script> found = new ArrayList<>();
    for (String value : values.of(path)) {
      if (unknowns.get(value).filter(word -> isOwnName(word.written())).isPresent()) {
        Uncertain.unless(script.maker().isEmpty(), "it submits the script that holds it");
        found.add(script);
        continue;
      }
      String pattern = unknowns.replace(value, any -> FileNames.UNKNOWN);
      Set<String> locations = names.at(pattern, fileOf(script).location());
      // A full path that leads nowhere here is where the tree is installed.
      if (locations.isEmpty()
          && pattern.matches("(/[^/]+){3,}")
          && !fileOf(script).isDirectory(Bytes.ofRaw(pattern.replaceFirst("/[^/]+$", "")).text())) {
        locations =
            names.at(
                pattern.replaceFirst(".*(/[^/]+/[^/]+)", FileNames.UNKNOWN + "$1"),
                fileOf(script).location());
      }
      Uncertain.unless(
          !locations.isEmpty() && files.keySet().containsAll(locations),
          pattern.matches("(.*/)?[.*" + FileNames.UNKNOWN + "]*")
              ? "which script it submits is known only when it runs"
              : value + " is not among the files");
      Uncertain.unless(
          names.stayInPlace() || !locations.contains(value),
          "it names " + value + " by its full path, which only --in-place translates");
      scriptsAt(locations.stream()).forEach(found::add);
    }
    return found.stream().distinct().toList();
  }

  static boolean isOwnName(String expansion) {
    return expansion.matches(
        "(?s)((\\$\\(|`)\\s*(basename|realpath|readlink -\\w) \"?)?\\$\\{?(0|BASH_SOURCE(\\[0])?)}?\"?\\s*[)`]?");
  }

  private Stream<String> patterns(String text) {
    return values.of(text).stream().map(value -> unknowns.replace(value, any -> FileNames.UNKNOWN));
  }

  private Stream<Script> scriptsAt(Stream<String> locations) {
    return locations.distinct().map(files::get).filter(Objects::nonNull).map(scripts::get);
  }
}
