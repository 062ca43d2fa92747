package org.qferry.sites.convert.folder;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.slurm.site.AccountingFiles;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** Finds the admin's edits in one file of a {@link FolderWithoutOriginals}, and carries them on. */
final class EarlierEdits {
  private static final Pattern LINE = Pattern.compile("[^\\n]+");
  private static final Pattern SOURCE = Pattern.compile("(#|--) (qferry, )?\\S+:\\d");
  private static final Pattern VALUE = Pattern.compile("\"[^\"]*\"|\\d+|true|false");

  /** The lines that qferry 0.1 wrote with no source, and that may be gone now. */
  private static final Pattern ITS_OWN =
      Pattern.compile(
          "# (----|qferry|Written by|Lighter nodes|The cluster runs|sacctmgr\\.sh, and|With this, a"
              + "|that it has not|A job that is larger|No job stays|The device files|If your Slurm)"
              + "|#?Include accounting\\.conf|enrol|in_partition|share_rest|every qos Flags=Deny"
              + "|AccountingStorageEnforce=associations,limits,qos$"
              + "|acct (add cluster|add qos part_|modify qos normal set Flags=Deny)");

  private final SourceFile old;
  private final EarlierValues values;
  private final boolean isNewer;
  private final List<String> lines;
  private final Map<String, List<Integer>> bySubject = new HashMap<>();
  private final List<Diagnostic> findings = new ArrayList<>();

  /**
   * @param isNewer whether the file has changed since the report. If not, it may still be a copy of
   *     an edited one, but only what contradicts the report is then taken for an edit
   */
  EarlierEdits(SourceFile old, Bytes fresh, EarlierValues values, boolean isNewer) {
    this.old = old;
    this.values = values;
    this.isNewer = isNewer;
    this.lines = new ArrayList<>(List.of(fresh.raw().split("\n", -1)));
    for (int i = 0; i < lines.size(); i++) {
      bySubject
          .computeIfAbsent(Statements.subject(lines.get(i)), unused -> new ArrayList<>())
          .add(i);
    }
  }

  EditedFile result() {
    return new EditedFile(Bytes.ofRaw(String.join("\n", lines)), findings);
  }

  /** For lines of {@code KEY=VALUE} words, from this byte on. */
  void carry(int start) {
    Set<String> fresh = Set.copyOf(lines);
    Set<String> freshSubjects = Set.copyOf(Statements.subjects(String.join("\n", lines)));
    String above = "";
    for (MatchResult found : linesFrom(start, old.raw().length())) {
      String line = found.group();
      Span place = old.span(found.start(), found.end());
      String subject = Statements.subject(line);
      boolean hasSource = SOURCE.matcher(line).find() || SOURCE.matcher(above).lookingAt();
      above = line;
      if (line.equals("Include " + AccountingFiles.MAIN)) {
        lines.replaceAll(it -> it.replaceFirst("^#(Include accounting\\.conf)", "$1"));
      }
      if (fresh.contains(line) || ITS_OWN.matcher(line).lookingAt()) {
        continue;
      }
      if (subject.isEmpty()) {
        comment(line, hasSource, place);
      } else if (bySubject.containsKey(subject)) {
        carryWords(subject, Statements.words(line), place);
      } else if (!hasSource && !isReported(Statements.words(line))) {
        if (Collections.disjoint(Statements.subjects(line), freshSubjects)) {
          append(line);
        } else {
          notCarried(place, "you and convert both added these nodes");
        }
      } else if (isNewer && hasSource && !line.startsWith("acct add")) {
        Statements.words(line).stream()
            .skip(subject.contains("=") ? 1 : 0)
            .filter(word -> word.contains("=") && isEdit(subject, word))
            .filter(word -> lines.stream().noneMatch(it -> it.contains(word)))
            .forEach(word -> notCarried(place, "this line is gone, and you may have set " + word));
      }
    }
  }

  private void comment(String line, boolean hasSource, Span place) {
    String subject = Statements.subject(line.replaceFirst("^\\s*#\\s*", ""));
    if (isNewer && line.contains("=") && !subject.isEmpty() && bySubject.containsKey(subject)) {
      if (!old.raw().contains("\n" + subject)) {
        notCarried(place, "you took " + subject + " out, and it is in force again");
      }
    } else if (!hasSource && !line.isBlank()) {
      append(line);
    }
  }

  private boolean isReported(List<String> words) {
    return (words.get(0).matches("acct|open_to_all") && !words.contains("modify"))
        ? !isNewer || values.has(words.get(words.size() - 1).replaceFirst("^Account=", ""))
        : words.stream().allMatch(values::has) || (!isNewer && words.get(0).startsWith("DefMem"));
  }

  private boolean isEdit(String subject, String word) {
    Set<String> reported = values.pairs(subject, Statements.key(word));
    return (reported.isEmpty() || reported.stream().anyMatch(pair -> pair.endsWith("=...")))
        ? isNewer && !values.has(word) && !word.startsWith("QOS=part_")
        : !reported.contains(word);
  }

  private void carryWords(String subject, List<String> words, Span place) {
    List<Integer> own = requireNonNull(bySubject.get(subject));
    for (String word : words) {
      if (!word.contains("=")
          || own.stream().anyMatch(at -> Statements.words(lines.get(at)).contains(word))
          || !isEdit(subject, word)) {
        continue;
      }
      String key = Statements.key(word);
      int at = own.stream().filter(it -> pair(it, key).isPresent()).findFirst().orElse(own.get(0));
      Optional<String> fresh = pair(at, key);
      List<String> now = Statements.words(lines.get(at));
      String replaced = fresh.orElse(now.get(now.size() - 1));
      lines.set(
          at,
          lines
              .get(at)
              .replaceFirst(
                  "(?<!\\S)" + Pattern.quote(replaced) + "(?!\\S)",
                  Matcher.quoteReplacement(fresh.isPresent() ? word : replaced + " " + word)));
      if (fresh.isPresent() && !values.pairs(subject, key).contains(replaced)) {
        findings.add(
            SiteCode.EDIT_CONFLICT
                .error(
                    place,
                    Bytes.ofRaw("this has " + word + ", and convert now writes " + replaced).text())
                .withRemedy("It is taken for your edit, and kept. If it is none, change it."));
      }
    }
    for (String word : Statements.words(lines.get(own.get(0)))) {
      String key = Statements.key(word);
      if (subject.contains("=")
          && values.pairs(subject, key).contains(word)
          && words.stream().noneMatch(it -> Statements.key(it).equals(key))) {
        notCarried(place, "you took " + word + " out, and it is in force again");
      }
    }
  }

  private Optional<String> pair(int line, String key) {
    return Statements.words(lines.get(line)).stream()
        .filter(word -> word.startsWith(key + "="))
        .findFirst();
  }

  private void append(String line) {
    lines.add(lines.size() - 1, line);
  }

  /**
   * The table of job_submit.lua has changed its form, so edits to it are named, and not carried.
   */
  void nameInTable(int start, int end) {
    for (MatchResult found : linesFrom(start, end)) {
      String line = found.group();
      Set<String> own = valuesOf(line);
      boolean isList = line.matches("\\s*\\w+ = \\{ \".*");
      boolean isStillThere =
          bySubject.getOrDefault(Statements.subject(line), List.of()).stream()
              .map(at -> valuesOf(lines.get(at)))
              .anyMatch(fresh -> isList ? fresh.equals(own) : fresh.containsAll(own));
      boolean isReported =
          !isList && own.stream().allMatch(value -> values.has(value.replace("\"", "")));
      boolean hasSource = SOURCE.matcher(line).find();
      if (isNewer && !isStillThere && !(isReported && (hasSource || line.endsWith("{")))) {
        notCarried(old.span(found.start(), found.end()), "you may have edited this line");
      }
    }
  }

  private static Set<String> valuesOf(String line) {
    return VALUE
        .matcher(String.join(" ", Statements.words(line)))
        .results()
        .map(MatchResult::group)
        .collect(toSet());
  }

  private List<MatchResult> linesFrom(int start, int end) {
    return LINE.matcher(old.raw()).region(start, end).results().toList();
  }

  void notCarried(Origin place, String why) {
    findings.add(
        SiteCode.EDIT_CONFLICT
            .error(place, Bytes.ofRaw(why).text())
            .withRemedy("The new file does not have that edit. Make it again there."));
  }
}
