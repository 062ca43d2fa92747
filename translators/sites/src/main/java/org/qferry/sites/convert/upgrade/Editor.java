package org.qferry.sites.convert.upgrade;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.qferry.dialects.site.ledger.Fate;
import org.qferry.dialects.site.reading.Line;
import org.qferry.dialects.site.reading.SettingValues;
import org.qferry.dialects.slurm.site.SlurmSite;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.site.Site;
import org.qferry.model.site.Written;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.sites.convert.output.Output;

/**
 * Rewrites the lines of Slurm's files that have a changed or dropped setting. Each stays above its
 * successor as a comment. Includes are read in place, so that the result stands alone.
 */
final class Editor {
  private final Output out;
  private final Map<String, NavigableMap<Integer, Written>> byFile = new HashMap<>();
  private final Map<Span, String> replacements = new HashMap<>();
  private final Map<Span, String> endings = new HashMap<>();
  private final Map<Span, List<String>> splits = new HashMap<>();
  private final Map<Span, String> reasons = new HashMap<>();
  private final Set<SourceFile> inlined = new HashSet<>();

  Editor(Output out) {
    this.out = out;
    for (Written setting : out.site().list(Site.AS_WRITTEN)) {
      byFile
          .computeIfAbsent(setting.place().path(), unused -> new TreeMap<>())
          .put(setting.place().startByte(), setting);
    }
  }

  /** With nothing, to remove it. */
  void replace(Written setting, String text, String why) {
    replacements.put(setting.place(), text);
    reasons.merge(setting.place(), why, (first, second) -> first + "; " + second);
  }

  /** The setting's value after the replacements so far. */
  String valueOf(Written setting) {
    String pair = replacements.get(setting.place());
    return pair == null ? setting.value() : pair.substring(pair.indexOf('=') + 1);
  }

  /** Adds a pair at the end of the setting's line. */
  void append(Written setting, String pair, String why) {
    endings.put(setting.place(), pair);
    reasons.put(setting.place(), why);
  }

  /** Makes several lines of the one that this starts, each with its own start and the same rest. */
  void split(Written head, List<String> starts, String why) {
    splits.put(head.place(), starts);
    reasons.put(head.place(), why);
  }

  boolean isInlined(SourceFile file) {
    return inlined.contains(file);
  }

  /** One char for each byte, with Unix line ends. */
  String edited(SourceFile file) {
    inlined.add(file);
    StringBuilder text = new StringBuilder();
    NavigableMap<Integer, Written> settings = byFile.getOrDefault(file.path(), new TreeMap<>());
    int copied = file.contentStart();
    for (Line line : Line.of(file, Line.Comments.UNLESS_ESCAPED)) {
      int start =
          Math.max(file.contentStart(), file.raw().lastIndexOf('\n', line.span().startByte()) + 1);
      int newline = file.raw().indexOf('\n', line.span().endByte());
      int end = newline < 0 ? file.raw().length() : newline + 1;
      List<Written> own = List.copyOf(settings.subMap(start, true, end, newline < 0).values());
      Optional<String> rewritten =
          own.isEmpty() ? Optional.empty() : rewritten(file, own, file.raw().substring(start, end));
      if (rewritten.isPresent()) {
        text.append(file.raw(), copied, start).append(rewritten.get());
        copied = end;
      }
    }
    String all =
        text.append(file.raw(), copied, file.raw().length()).toString().replace("\r\n", "\n");
    return all.isEmpty() || all.endsWith("\n") ? all : all + "\n";
  }

  private Optional<String> rewritten(SourceFile file, List<Written> settings, String original) {
    Written head = settings.get(0);
    if (head.name().equals(SlurmSite.INCLUDE) && !isDropped(head)) {
      SourceFile included = out.reading().files().find(file.path(), head.value()).orElseThrow();
      String name = raw(DiagnosticText.visible(out.reading().relative(included.path())));
      return Optional.of(
          "# qferry: from " + name + "\n" + edited(included) + "# qferry: end of " + name + "\n");
    }
    List<String> why =
        settings.stream().flatMap(setting -> reason(setting).stream()).distinct().toList();
    if (why.isEmpty()) {
      return Optional.empty();
    }
    StringBuilder text =
        new StringBuilder(
            raw(
                "# qferry: "
                    + DiagnosticText.visible(String.join("; ", why)).replace('\\', '/')
                    + "\n"));
    original.lines().forEach(line -> text.append('#').append(line).append('\n'));
    boolean standsAlone =
        head.section().equals(SlurmSite.CLUSTER) || head.section().equals(SlurmSite.CGROUP);
    if (standsAlone || !isDropped(head)) {
      lines(file, settings).stream()
          .filter(line -> !line.isBlank())
          .forEach(line -> text.append(line).append('\n'));
    }
    return Optional.of(text.toString());
  }

  private List<String> lines(SourceFile file, List<Written> settings) {
    Written head = settings.get(0);
    List<String> starts = splits.get(head.place());
    if (starts == null) {
      return List.of(pairs(file, settings, setting -> true));
    }
    // One address or port for each node cannot be shared out among several lines.
    Predicate<Written> perNode =
        setting -> setting.name().matches("(?i)NodeAddr|NodeHostname|BcastAddr|Port");
    if (starts.size() > 1 && settings.stream().anyMatch(perNode)) {
      out.dropped(
          head.place(),
          "its nodes' hardware differs, and it lists their addresses, so what slurmd -C found is not added",
          "Give each kind of node a line of its own.");
      return List.of(pairs(file, settings, setting -> true));
    }
    return starts.stream()
        .map(
            start ->
                (raw(start)
                        + " "
                        + pairs(
                            file,
                            settings.subList(1, settings.size()),
                            s ->
                                !SettingValues.upper(start)
                                    .contains(" " + SettingValues.upper(s.name()) + "=")))
                    .strip())
        .toList();
  }

  private String pairs(SourceFile file, List<Written> settings, Predicate<Written> kept) {
    Stream<String> own = settings.stream().filter(kept).map(setting -> textOf(file, setting));
    Stream<String> added =
        settings.stream()
            .flatMap(setting -> Optional.ofNullable(endings.get(setting.place())).stream());
    return Stream.concat(own, added).filter(pair -> !pair.isEmpty()).collect(joining(" "));
  }

  private String textOf(SourceFile file, Written setting) {
    Span place = setting.place();
    if (replacements.containsKey(place)) {
      return raw(replacements.get(place));
    }
    return isDropped(setting) ? "" : file.raw().substring(place.startByte(), place.endByte());
  }

  private Optional<String> reason(Written setting) {
    return Optional.ofNullable(reasons.get(setting.place()))
        .or(
            () ->
                Optional.of(out.reading().ledger().verdict(setting).text())
                    .filter(text -> isDropped(setting)));
  }

  /** By the reader, which found a mistake in it. */
  private boolean isDropped(Written setting) {
    return out.reading().ledger().verdict(setting).fate() == Fate.DROPPED;
  }

  private static String raw(String text) {
    return Bytes.of(text).raw();
  }
}
