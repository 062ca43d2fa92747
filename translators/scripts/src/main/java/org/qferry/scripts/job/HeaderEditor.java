package org.qferry.scripts.job;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Word;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.diagnostic.Severity;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.Edits;
import org.qferry.scripts.header.SbatchOption;

/**
 * Puts {@code #SBATCH} lines where the old directives stood, and the script's own setting up after
 * them.
 */
final class HeaderEditor {
  private final SourceFile script;
  private final String raw;
  private final Edits edits;
  private final List<Directive> directives;

  /** sbatch reads no directive from here on. */
  private final int firstCommand;

  HeaderEditor(SourceFile script, List<Directive> directives, Edits edits) {
    this.script = script;
    this.raw = script.raw();
    this.edits = edits;
    this.directives =
        directives.stream()
            .filter(directive -> directive.place() != Directive.Place.HERE_DOCUMENT)
            .toList();
    this.firstCommand = firstCommand();
  }

  /**
   * @param findings a line that any is about stays, disabled, so that nothing of it is lost
   * @param setup lines to run before the script's own
   * @param earliestSetup the offset before which there may be more directives
   */
  void write(
      Optional<String> interpreter,
      List<SbatchOption> options,
      List<Diagnostic> findings,
      List<String> setup,
      int earliestSetup,
      Function<SbatchOption, String> spelling) {
    NavigableMap<Integer, List<String>> lines = new TreeMap<>();
    directives.stream()
        .filter(directive -> directive.start() < firstCommand)
        .forEach(directive -> lines.put(directive.start(), new ArrayList<>()));
    List<String> tail = new ArrayList<>();
    for (SbatchOption option : options) {
      Optional<Integer> offset = offsetOf(option.origin()).filter(at -> at < firstCommand);
      offset
          .map(lines::floorEntry)
          .map(Map.Entry::getValue)
          .orElse(tail)
          .add(spelling.apply(option));
    }

    interpreter.ifPresent(line -> edits.insert(0, Bytes.of(line).raw() + "\n"));
    NavigableMap<Integer, Severity> remarks = new TreeMap<>();
    findings.forEach(
        finding ->
            offsetOf(finding.place())
                .ifPresent(
                    at ->
                        remarks.merge(
                            at, finding.severity(), (a, b) -> a.compareTo(b) > 0 ? a : b)));
    for (Directive directive : directives) {
      replace(
          directive,
          lines.getOrDefault(directive.start(), List.of()),
          remarks.subMap(directive.start(), directive.end()).values());
    }
    int end =
        directives.stream()
            .filter(directive -> directive.start() < firstCommand)
            .reduce((a, b) -> b)
            .map(last -> nextLine(last.end()))
            .orElse(raw.startsWith("#!") ? nextLine(0) : 0);
    boolean lacksLineEnd = end > 0 && raw.charAt(end - 1) != '\n' && directives.isEmpty();
    if (end >= earliestSetup) {
      tail.addAll(setup);
    } else if (!setup.isEmpty()) {
      edits.insert(earliestSetup, joined(setup));
    }
    edits.insert(end, (lacksLineEnd ? "\n" : "") + joined(tail));
  }

  /** Makes a comment of a line that sbatch, or anyone, might take for a directive. */
  void disable(Directive directive) {
    edits.replace(directive.start(), nextLine(directive.end()), disabled(directive));
  }

  private void replace(Directive directive, List<String> options, Collection<Severity> remarks) {
    String text = joined(options);
    if (directive.start() >= firstCommand
        || remarks.contains(Severity.WARNING)
        || (options.isEmpty() && !remarks.isEmpty())) {
      text = disabled(directive) + text;
    } else if (commentStart(directive) < directive.end()) {
      int comment = commentStart(directive);
      int gap = comment;
      while (" \t".indexOf(raw.charAt(gap - 1)) >= 0) {
        gap--;
      }
      int firstEnd = text.indexOf('\n');
      text =
          options.isEmpty()
              ? "# "
                  + raw.substring(comment + 1, directive.end())
                      .strip()
                      .replace("\n", "\n#")
                      .replaceFirst("^(?=BSUB)", "#")
                  + "\n"
              : text.substring(0, firstEnd)
                  + raw.substring(gap, directive.end()).replace("\n", "\n#")
                  + text.substring(firstEnd);
    }
    edits.replace(directive.start(), nextLine(directive.end()), text);
  }

  /** A #PBS line has no comments, but people write them all the same. */
  private int commentStart(Directive directive) {
    return directive
        .comment()
        .orElseGet(
            () ->
                directive.words().stream()
                    .mapToInt(Word::start)
                    .filter(at -> raw.charAt(at) == '#')
                    .findFirst()
                    .orElse(directive.end()));
  }

  /**
   * On one line and evenly spaced, so that the result does not depend on how the file was laid out.
   */
  private String disabled(Directive directive) {
    int marker = raw.indexOf('#', directive.start());
    int comment = commentStart(directive);
    List<Word> words = directive.words().stream().filter(word -> word.start() < comment).toList();
    StringJoiner line = new StringJoiner(" ", "#", "");
    line.add(
        raw.substring(marker, words.isEmpty() ? comment : words.get(0).start()).stripTrailing());
    words.forEach(word -> line.add(raw.substring(word.start(), word.end())));
    line.add(raw.substring(comment, directive.end()));
    return line.toString().stripTrailing().replace("\n", "\n#") + "\n";
  }

  private Optional<Integer> offsetOf(Origin origin) {
    return origin instanceof Span span && span.path().equals(script.path())
        ? Optional.of(span.startByte())
        : Optional.empty();
  }

  private int firstCommand() {
    Iterator<Directive> ahead = directives.iterator();
    Directive next = ahead.hasNext() ? ahead.next() : null;
    int at = 0;
    while (at < raw.length()) {
      String line = raw.substring(at, nextLine(at)).strip();
      if (next != null && next.start() == at) {
        at = next.end();
        next = ahead.hasNext() ? ahead.next() : null;
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        return at;
      }
      at = nextLine(at);
    }
    return at;
  }

  private int nextLine(int from) {
    int end = raw.indexOf('\n', from);
    return end < 0 ? raw.length() : end + 1;
  }

  private static String joined(List<String> lines) {
    return lines.stream().map(line -> Bytes.of(line).raw() + "\n").collect(joining());
  }
}
