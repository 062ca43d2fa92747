package org.qferry.scripts.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.qferry.model.Bytes;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;
import org.qferry.scripts.common.Edits;
import org.qferry.scripts.common.LinePattern;
import org.qferry.scripts.common.TranslateCode;
import org.qferry.scripts.shell.Language;
import org.qferry.scripts.shell.Quoting;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellScanner;
import org.qferry.scripts.shell.ShellSyntax;
import org.qferry.scripts.shell.ShellSyntax.HereDocument;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/**
 * A script under translation: its syntax, the edits so far, and the findings. It is a file, or text
 * that an outer script makes. Texts have a char for each byte.
 */
public final class Script {
  /** A generated script may repeat one line a million times. */
  private static final int MOST_FINDINGS_OF_A_KIND = 100;

  private static final Pattern LOOP = Pattern.compile("\\b(do|done|foreach|while|end)\\b");

  private final SourceFile source;
  private final Language language;
  private final Unknowns unknowns;
  private final Optional<Script> outer;
  private final Optional<EmbeddedText> embedding;
  private final int anchor;
  private final ShellSyntax syntax;
  private Edits edits;
  private final BitSet comments = new BitSet();
  private final BitSet copied = new BitSet();
  private final Map<Integer, HereDocument> hereDocuments = new HashMap<>();
  private final Set<ShellFunction> functions = EnumSet.noneOf(ShellFunction.class);
  private final List<Diagnostic> findings = new ArrayList<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private boolean hasPlaceholders;
  private Optional<Evaluation> evaluation = Optional.empty();

  private Script(
      SourceFile source,
      Language language,
      Unknowns unknowns,
      Optional<Script> outer,
      Optional<EmbeddedText> embedding,
      int anchor) {
    this.source = source;
    this.language = language;
    this.unknowns = unknowns;
    this.outer = outer;
    this.embedding = embedding;
    this.anchor = anchor;
    this.syntax = ShellScanner.scan(source.raw(), language);
    this.edits = new Edits(source);
    syntax.hereDocuments().forEach(document -> hereDocuments.put(document.opening(), document));
    syntax.comments().forEach(comment -> comments.set(comment.start(), comment.end()));
  }

  public static Script ofFile(SourceFile file, Language language, Unknowns unknowns) {
    return new Script(file, language, unknowns, Optional.empty(), Optional.empty(), 0);
  }

  /** This file as it will be when these stretches have been filled in. */
  public Script withPlaceholders(List<Range> placeholders) {
    hasPlaceholders = true;
    return embedded(EmbeddedText.ofTemplate(this, placeholders), language);
  }

  public Script embedded(EmbeddedText text, Language its) {
    SourceFile inner = new SourceFile(source.path(), Bytes.ofRaw(text.text()));
    return new Script(inner, its, unknowns, Optional.of(this), Optional.of(text), 0);
  }

  /** Text that this script runs as commands. */
  public Script evaluated(EmbeddedText text, Evaluation how) {
    Script inner = embedded(text, how.kind().isOfSameShell() ? language : Language.SH);
    inner.evaluation = Optional.of(how);
    return inner;
  }

  public Optional<Evaluation> evaluation() {
    return evaluation;
  }

  /** The file or the job's script that this runs as a part of. */
  public Script host() {
    return evaluation.isPresent() ? outer.orElseThrow().host() : this;
  }

  /** The script whose variables and functions this one has. */
  Optional<Script> sharedShell() {
    return evaluation.filter(how -> how.kind().isOfSameShell()).flatMap(any -> outer);
  }

  public boolean isEvaluatedAs(Evaluation.Kind kind) {
    return evaluation.filter(how -> how.kind() == kind).isPresent();
  }

  /**
   * This script with a comment for each line that is just such a stand-in, so that its header goes
   * on below that. The lines of its here-documents stay.
   */
  public Script withLinesCommentedOut(Predicate<String> isChosen) {
    List<Integer> offsets =
        Pattern.compile("(?m)^[ \t]*(" + unknowns.pattern() + ")[ \t]*$")
            .matcher(raw())
            .results()
            .filter(line -> isChosen.test(line.group(1)))
            .map(line -> line.start(1))
            .filter(
                at ->
                    hereDocuments.values().stream()
                        .map(HereDocument::body)
                        .noneMatch(body -> body.start() <= at && at < body.end()))
            .sorted(Comparator.reverseOrder())
            .toList();
    if (offsets.isEmpty()) {
      return this;
    }
    offsets.forEach(embedding.orElseThrow()::commentOut);
    return outer.orElseThrow().embedded(embedding.orElseThrow(), language);
  }

  public List<ConditionalLines> conditionalLines() {
    return embedding.map(EmbeddedText::conditionalLines).orElse(List.of());
  }

  /** This script as it is when these are printed. All offsets stay the same. */
  public Script withLines(List<Range> printed) {
    StringBuilder text = new StringBuilder(raw());
    for (Range lines : printed) {
      text.replace(
          lines.start(), lines.end(), lines.in(raw()).replaceAll("(?m)^([ \t]*)#", "\n$1"));
    }
    SourceFile variant = new SourceFile(source.path(), Bytes.ofRaw(text.toString()));
    return printed.isEmpty()
        ? this
        : new Script(variant, language, unknowns, outer, embedding, anchor);
  }

  /** Text that this script gives rise to at that offset. Its edits are not passed on. */
  public Script detached(String text, int offset) {
    SourceFile inner = new SourceFile(source.path(), Bytes.ofRaw(text));
    return new Script(inner, Language.SH, unknowns, Optional.of(this), Optional.empty(), offset);
  }

  /** Forgets all edits and findings. */
  public void reset() {
    edits = new Edits(source);
    copied.clear();
    functions.clear();
    findings.clear();
    counts.clear();
  }

  public SourceFile source() {
    return source;
  }

  public String raw() {
    return source.raw();
  }

  public Language language() {
    return language;
  }

  public ShellSyntax syntax() {
    return syntax;
  }

  public Edits edits() {
    return edits;
  }

  public Unknowns unknowns() {
    return unknowns;
  }

  /** The script whose shell makes this one. */
  public Optional<Script> maker() {
    return outer.filter(script -> !script.hasPlaceholders);
  }

  public Script file() {
    return outer.map(Script::file).orElse(this);
  }

  /** Whether its unknowns are placeholders, which no shell expands. */
  public boolean hasPlaceholders() {
    return hasPlaceholders;
  }

  /** Whether the other script makes this one, however indirectly. */
  public boolean isWithin(Script other) {
    return outer.filter(script -> script.equals(other) || script.isWithin(other)).isPresent();
  }

  /** Whether a text may be put into this script: the scripts that make it fill in its unknowns. */
  public boolean canHold(String text) {
    return unknowns.in(text).stream()
        .allMatch(word -> isWithin(unknowns.get(word).orElseThrow().owner()));
  }

  /** Whether no loop and no function's border lies between the stretch's two ends. */
  public boolean runsInStep(Range range) {
    return syntax.functionAt(range.start()).equals(syntax.functionAt(range.end()))
        && LOOP.matcher(raw())
            .region(range.start(), range.end())
            .results()
            .map(MatchResult::start)
            .allMatch(
                at ->
                    isComment(at)
                        || syntax.hereDocuments().stream()
                            .anyMatch(text -> text.body().contains(at)));
  }

  public boolean isComment(int offset) {
    return comments.get(offset);
  }

  /** Whether the # there is from {@link #withLinesCommentedOut}, and not its author's. */
  public boolean isCommentedOut(int offset) {
    return embedding.filter(text -> text.isAdded(offset)).isPresent();
  }

  /** The matches outside comments. */
  public Stream<Range> find(LinePattern pattern) {
    return pattern
        .in(raw())
        .filter(match -> !isComment(match.start()))
        .map(match -> new Range(match.start(), match.end()));
  }

  Optional<HereDocument> hereDocumentOf(ShellCommand reader) {
    return reader.input() instanceof ShellCommand.FromHereDocument input
        ? Optional.ofNullable(hereDocuments.get(input.opening()))
        : Optional.empty();
  }

  /** The command's own words, and its here-document. */
  public Stream<Range> stretchesOf(ShellCommand command) {
    Stream<Range> input =
        command.input() instanceof ShellCommand.FromHereString string
            ? Stream.of(string.text().range())
            : hereDocumentOf(command).map(HereDocument::body).stream();
    return Stream.concat(Stream.of(new Range(command.start(), command.end())), input);
  }

  /** A stretch with the edits so far, to be written elsewhere. */
  String copyOf(Range range) {
    copied.set(range.start(), range.end());
    return edits.textOf(range.start(), range.end());
  }

  /** Whether an edit there would come too late. */
  public boolean isCopied(int offset) {
    return copied.get(offset);
  }

  /** A word's value, with stand-ins for its expansions. */
  public String value(Token word) {
    return word.pieces().stream()
        .map(piece -> piece.literal().orElseGet(() -> unknowns.of(this, piece.range())))
        .collect(joining());
  }

  /** A word of this script that has this value. */
  public String word(String value) throws Uncertain {
    List<Unknowns.Part> parts = unknowns.split(value, this);
    boolean needsEscapes =
        parts.stream().anyMatch(part -> part.literal().matches("(?s).*[$`\"\\\\].*"));
    boolean isCsh = language == Language.CSH;
    if (isEvaluatedAs(Evaluation.Kind.SPLIT)) {
      Uncertain.unless(
          parts.size() == 1 && Quoting.literal(value).equals(value),
          "the variable that holds it is split at blanks, and cannot hold " + value);
      return value;
    } else if (parts.size() == 1
        && (needsEscapes
            || !unknowns.occurIn(value)
            || (isCsh && value.matches("(?s).*[!\n].*")))) {
      String word = Quoting.literal(value);
      return isCsh ? word.replace("\n", "\\\n") : word.replace("'\\!'", "!");
    } else if (!isCsh || (!needsEscapes && !value.matches("(?s).*[!\n].*"))) {
      return '"' + new Quotation(Quotation.Kind.DOUBLE, "", false).write(value, this) + '"';
    }
    StringBuilder word = new StringBuilder();
    for (Unknowns.Part part : parts) {
      word.append(part.literal().isEmpty() ? "" : word(part.literal()));
      part.expansion().ifPresent(expansion -> word.append('"').append(expansion).append('"'));
    }
    return word.toString();
  }

  /** The same without quotes, so that the shell splits it. Its literal text must need none. */
  public String words(String value) throws Uncertain {
    return new Quotation(Quotation.Kind.TEMPLATE, "", false).write(value, this);
  }

  /** The function's name. The script will define it. */
  public String use(ShellFunction function) throws Uncertain {
    Uncertain.unless(
        !isEvaluatedAs(Evaluation.Kind.SHELL_IN_PARTS) && !isEvaluatedAs(Evaluation.Kind.SHOWN),
        function.purpose()
            + ", and the lines that are printed for it have no place for a function");
    Uncertain.unless(
        !isEvaluatedAs(Evaluation.Kind.ARRAY) || function != ShellFunction.DEPENDENCY_BY_NAME,
        "the jobs that it waits for may be submitted after they are named");
    if (sharedShell().isPresent()) {
      return sharedShell().get().use(function);
    }
    Uncertain.unless(
        language != Language.CSH && !hasPlaceholders,
        function.purpose()
            + (hasPlaceholders ? ", and a template runs nothing" : ", and csh has no functions"));
    functions.add(function);
    return function.shellName();
  }

  /** A stand-in for what a function prints when this script calls it. */
  public String call(ShellFunction function, String... arguments) {
    return callIn(Optional.empty(), function, arguments);
  }

  /** The same from another directory. */
  public String callIn(Optional<String> directory, ShellFunction function, String... arguments) {
    return unknowns.added(
        this,
        "$("
            + directory.map(path -> "cd " + path + " && ").orElse("")
            + function.shellName()
            + " "
            + String.join(" ", arguments)
            + ")",
        () -> {
          StringJoiner call = new StringJoiner(" ", "$(", ")");
          if (directory.isPresent()) {
            call.add("cd " + word(directory.get()) + " &&");
          }
          call.add(use(function));
          for (String argument : arguments) {
            call.add(word(argument));
          }
          return call.toString();
        });
  }

  /**
   * Defines the functions that were used, and passes the edits on to the script that makes this.
   */
  public void finish() throws Uncertain {
    if (!functions.isEmpty()) {
      int at = endOfOpeningComments();
      String definitions = functions.stream().map(ShellFunction::definition).collect(joining("\n"));
      edits.insert(
          at, (at == 0 ? "" : "\n") + definitions + (raw().startsWith("\n", at) ? "" : "\n"));
    }
    if (embedding.isPresent()) {
      embedding.get().apply(edits.within(0, raw().length()));
    }
  }

  /** After the directives, and the comments that follow them or the first line without a gap. */
  private int endOfOpeningComments() {
    int end = 0;
    boolean isJoined = true;
    for (int at = 0, next; (next = raw().indexOf('\n', at) + 1) > 0; at = next) {
      String line = raw().substring(at, next).strip();
      if (!line.isEmpty() && !line.startsWith("#")) {
        break;
      }
      isJoined = line.matches("#?#\\s*(PBS|BSUB|SBATCH).*") || (isJoined && !line.isEmpty());
      end = isJoined ? next : end;
    }
    return end;
  }

  /** Where its text starts in the script that makes it. */
  public int start() {
    return embedding.map(text -> text.outerOffset(0)).orElse(anchor);
  }

  /** Where this offset lies in the file. */
  public Span place(int start, int end) {
    if (outer.isEmpty()) {
      return source.span(start, end);
    }
    int from = embedding.map(text -> text.outerOffset(start)).orElse(anchor);
    return outer.get().place(from, embedding.map(text -> text.outerOffset(end)).orElse(anchor));
  }

  /** A finding whose place is no stretch of this script is put at this offset. */
  public Diagnostic placed(Diagnostic finding, int otherwise) {
    Span place =
        finding.place() instanceof Span span && span.path().equals(source.path())
            ? place(span.startByte(), span.endByte())
            : place(otherwise, otherwise);
    return new Diagnostic(
        finding.code(),
        finding.severity(),
        place,
        unknowns.asWritten(finding.message()),
        finding.remedy().map(unknowns::asWritten));
  }

  /**
   * @param finding has its place in the file
   */
  public void report(Diagnostic finding) {
    Script file = file();
    if (file.counts.merge(finding.code() + finding.severity(), 1, Integer::sum)
            <= MOST_FINDINGS_OF_A_KIND
        || finding.is(TranslateCode.CALL_NOT_REWRITTEN)) {
      file.findings.add(finding);
    }
  }

  public List<Diagnostic> findings() {
    return findings;
  }
}
