package org.qferry.scripts.body;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.Edits;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.ShellScanner;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.shell.ShellSyntax.Range;

/** A script under translation: its syntax, the edits so far, and the findings. */
public final class Body {
  /** A generated script may repeat one line a million times. */
  private static final int MOST_FINDINGS_OF_A_KIND = 100;

  private static final Pattern ABSOLUTE =
      Pattern.compile("\"?(/|~|\\$\\{?(PBS_O_WORKDIR|PBS_O_HOME|HOME|TMPDIR)\\b)");
  private static final Pattern PLAIN_VARIABLE = Pattern.compile("\\$\\{?(\\w+)}?");
  private static final Pattern COPY_OF_ID =
      Pattern.compile("\\b(\\w++) ?= ?[^\\s=]{0,80}\\$\\{?PBS_JOBID(?!%)");

  /** The first two letters of the schedulers' variables, markers and commands. */
  private static final BitSet OPENINGS = new BitSet();

  static {
    Stream.concat(Stream.of("PBS", "NCPUS", "LSB", "BSUB", "SLURM"), Calls.names().stream())
        .forEach(name -> OPENINGS.set(opening(name.charAt(0), name.charAt(1))));
  }

  private record Candidate(Range range, String text) {}

  final SourceFile script;
  final Language language;
  final ShellSyntax syntax;
  final Edits edits;
  private final BitSet comments = new BitSet();
  private final List<Candidate> words;
  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private final Map<String, Integer> counts = new HashMap<>();

  private @Nullable Set<String> holdersOfOldId;

  public Body(SourceFile script, Language language) {
    this.script = script;
    this.language = language;
    this.syntax =
        language.isShell() ? ShellScanner.scan(script.raw(), language) : commentLines(script.raw());
    this.edits = new Edits(script);
    syntax.comments().forEach(comment -> comments.set(comment.start(), comment.end()));
    this.words = candidates();
  }

  public Language language() {
    return language;
  }

  public Edits edits() {
    return edits;
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  public boolean isComment(int offset) {
    return comments.get(offset);
  }

  /** Whether the script goes to a directory of its own choice before it can touch any file. */
  public boolean setsOwnDirectory() {
    for (ShellSyntax.Command command : syntax.commands()) {
      String name = text(command.words().get(0).range());
      if (name.equals("cd")) {
        return command.words().size() == 1
            || ABSOLUTE.matcher(text(command.words().get(1).range())).lookingAt();
      }
      boolean prints = Set.of("echo", "date", "hostname").contains(name) && !command.captured();
      if (!prints
          && !Set.of("set", "module", "export", "setenv", "ulimit", "limit", "umask")
              .contains(name)) {
        return false;
      }
    }
    return false;
  }

  /**
   * An expansion that stands for a job, as Slurm's commands can take it: without a server suffix.
   */
  String asSlurmId(String expansion) throws Uncertain {
    Matcher variable = PLAIN_VARIABLE.matcher(expansion);
    String name = variable.matches() ? variable.group(1) : "";
    if (name.equals("PBS_JOBID")) {
      return "$SLURM_JOB_ID";
    }
    if (expansion.contains("PBS_JOBID") || holdersOfOldId().contains(name)) {
      throw new Uncertain("it is given a job id with a server suffix");
    }
    return expansion;
  }

  private Set<String> holdersOfOldId() {
    if (holdersOfOldId == null) {
      holdersOfOldId =
          COPY_OF_ID
              .matcher(script.raw())
              .results()
              .map(copy -> copy.group(1))
              .collect(Collectors.toSet());
    }
    return holdersOfOldId;
  }

  /**
   * The words outside comments that pass the test, of those that could be a scheduler's variable or
   * command.
   */
  List<Range> words(Predicate<String> wanted) {
    return words.stream().filter(word -> wanted.test(word.text)).map(Candidate::range).toList();
  }

  /** One pass serves every search. */
  private List<Candidate> candidates() {
    char[] text = script.raw().toCharArray();
    List<Candidate> found = new ArrayList<>();
    for (int at = 0; at < text.length; at++) {
      int start = at;
      while (at < text.length && isWordPart(text[at])) {
        at++;
      }
      if (at - start > 2
          && OPENINGS.get(opening(text[start], text[start + 1]))
          && !isComment(start)) {
        found.add(new Candidate(new Range(start, at), new String(text, start, at - start)));
      }
    }
    return found;
  }

  private static int opening(char first, char second) {
    return first << 8 | second;
  }

  private static boolean isWordPart(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  }

  String text(Range range) {
    return range.in(script.raw());
  }

  Span place(Range range) {
    return script.span(range.start(), range.end());
  }

  void report(Diagnostic finding) {
    if (counts.merge(finding.code() + finding.severity(), 1, Integer::sum)
        <= MOST_FINDINGS_OF_A_KIND) {
      diagnostics.add(finding);
    }
  }

  private static ShellSyntax commentLines(String raw) {
    List<Range> comments =
        Pattern.compile("(?md)^[ \t]*#.*")
            .matcher(raw)
            .results()
            .map(match -> new Range(match.start(), match.end()))
            .toList();
    return new ShellSyntax(List.of(), comments, List.of(), List.of());
  }
}
