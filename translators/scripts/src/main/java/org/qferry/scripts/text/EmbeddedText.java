package org.qferry.scripts.text;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.qferry.model.Bytes;
import org.qferry.model.source.SourceFile;
import org.qferry.scripts.common.Edits;
import org.qferry.scripts.shell.ShellCommand;
import org.qferry.scripts.shell.ShellCommand.Position;
import org.qferry.scripts.shell.ShellSyntax.HereDocument;
import org.qferry.scripts.shell.ShellSyntax.Piece;
import org.qferry.scripts.shell.ShellSyntax.Range;
import org.qferry.scripts.shell.ShellSyntax.Token;

/**
 * Text that a script makes, with the place in that script of each of its characters. An edit of the
 * text thus becomes an edit of the script, and all else stays as it was written.
 */
public final class EmbeddedText {
  /** Where one character comes from. The line end that echo adds has an empty range. */
  private record Source(int start, int end, Quotation quotation, int command, boolean isAdded) {
    Source(int start, int end, Quotation quotation, int command) {
      this(start, end, quotation, command, false);
    }
  }

  private static final Quotation AS_WRITTEN = new Quotation(Quotation.Kind.TEMPLATE, "", false);

  private final Script outer;
  private final StringBuilder text = new StringBuilder();
  private final List<Source> sources = new ArrayList<>();
  private final Map<Integer, ShellCommand> conditional = new HashMap<>();
  private final Map<Integer, Integer> blocks = new HashMap<>();
  private final Map<Integer, ShellCommand> formatted = new HashMap<>();
  private int command;

  public EmbeddedText(Script outer) {
    this.outer = outer;
  }

  /** A file's own text, with a stand-in for each of these stretches of it. */
  static EmbeddedText ofTemplate(Script file, List<Range> placeholders) {
    EmbeddedText template = new EmbeddedText(file);
    int at = 0;
    for (Range placeholder : placeholders) {
      template.copy(at, placeholder.start(), AS_WRITTEN);
      template.expansion(placeholder, AS_WRITTEN);
      at = placeholder.end();
    }
    template.copy(at, file.raw().length(), AS_WRITTEN);
    return template;
  }

  public String text() {
    return text.toString();
  }

  /** Adds what a command reads from a here-document or a here-string. */
  public void addInputOf(ShellCommand reader) throws Uncertain {
    blocks.put(++command, reader.block());
    if (reader.input() instanceof ShellCommand.FromHereDocument) {
      hereDocument(
          outer
              .hereDocumentOf(reader)
              .filter(HereDocument::closed)
              .orElseThrow(() -> new Uncertain("its here-document is never closed")),
          reader);
    } else if (reader.input() instanceof ShellCommand.FromHereString input) {
      line(List.of(input.text()), "", reader);
    } else {
      throw new Uncertain("its script is made by " + reader.name() + " as it runs");
    }
  }

  /** Adds these words as a line, as eval joins them. */
  public void addWords(List<Token> words, ShellCommand user) throws Uncertain {
    command++;
    line(words, "", user);
  }

  /** Adds a stretch of the outer script as it is written. */
  public void addAsWritten(Range range) {
    copy(range.start(), range.end(), AS_WRITTEN);
  }

  /** Adds what cat, echo or printf prints. */
  public void addOutputOf(ShellCommand writer) throws Uncertain {
    List<Token> words = writer.arguments();
    String first = words.isEmpty() ? "" : words.get(0).literal().orElse("");
    List<Token> rest = words.stream().skip(1).toList();
    if (writer.name().equals("cat") && words.isEmpty()) {
      addInputOf(writer);
      return;
    }
    blocks.put(++command, writer.block());
    if (writer.name().equals("echo") && first.equals("-e")) {
      line(rest, "\\", writer);
    } else if (writer.name().equals("echo") && !first.startsWith("-")) {
      line(words, "", writer);
    } else if (writer.name().equals("printf") && first.equals("%s\\n")) {
      for (Token word : rest) {
        line(List.of(word), "", writer);
      }
    } else if (writer.name().equals("printf") && words.size() == 1) {
      word(words.get(0), "\\%", writer);
    } else if (writer.name().equals("printf") && words.size() > 1) {
      formatted.put(command, writer);
      add(PrintfFormat.printedBy(writer, outer), writer.start(), writer.end(), AS_WRITTEN);
    } else {
      throw new Uncertain("its script is made by " + writer.name() + " as it runs");
    }
  }

  private void hereDocument(HereDocument document, ShellCommand reader) throws Uncertain {

    String raw = outer.raw();
    Quotation quotation =
        quotation(
            document.quoted() ? Quotation.Kind.QUOTED_HERE_DOCUMENT : Quotation.Kind.HERE_DOCUMENT,
            "",
            reader,
            document.body());
    Deque<Range> expansions = new ArrayDeque<>(document.expansions());
    for (int at = document.body().start(); at < document.body().end(); ) {
      int start = at;
      while (document.stripsTabs() && raw.charAt(start - 1) == '\n' && raw.charAt(at) == '\t') {
        at++;
      }
      char next = at + 1 < raw.length() ? raw.charAt(at + 1) : ' ';
      if (!expansions.isEmpty() && expansions.peek().start() == at) {
        Range expansion = expansions.remove();
        at = expansion.end();
        add(outer.unknowns().of(outer, expansion), start, at, quotation);
      } else if (!document.quoted() && raw.charAt(at) == '\\' && "$`\\\n".indexOf(next) >= 0) {
        at += 2;
        add(next == '\n' ? "" : String.valueOf(next), start, at, quotation);
      } else {
        add(String.valueOf(raw.charAt(at)), start, ++at, quotation);
      }
    }
  }

  private void line(List<Token> words, String special, ShellCommand writer) throws Uncertain {
    Quotation between = quotation(Quotation.Kind.UNQUOTED, special, writer, new Range(0, 0));
    int length = text.length();
    for (int i = 0; i < words.size(); i++) {
      if (i > 0) {
        int start = words.get(i - 1).range().end();
        int end = words.get(i).range().start();
        add(" ", start, end, between);
      }
      word(words.get(i), special, writer);
    }
    if (text.length() > length) {
      Source last = sources.get(sources.size() - 1);
      add("\n", last.end, last.end, last.quotation);
    } else if (length > 0) {
      // Nothing can be put into an empty line, so it counts as the end of the line before.
      Source last = sources.get(length - 1);
      text.append('\n');
      sources.add(new Source(last.end, last.end, last.quotation, last.command));
    } else {
      throw new Uncertain("its script starts with an empty line");
    }
  }

  private void word(Token word, String special, ShellCommand writer) throws Uncertain {
    for (Piece piece : word.pieces()) {
      Range range = piece.range();
      Quotation quotation = quotation(Quotation.Kind.of(piece.quote()), special, writer, range);
      String literal = piece.literal().orElse("");
      if (piece.literal().isEmpty()) {
        expansion(range, quotation);
      } else if (literal.length() == range.end() - range.start()) {
        copy(range.start(), range.end(), quotation);
      } else {
        add(literal, range.start(), range.end(), quotation);
      }
    }
    decode(special, word.range().start());
  }

  /** Undoes the escapes of echo -e and printf, in the characters from this place on. */
  private void decode(String special, int start) throws Uncertain {
    int at = text.length();
    while (at > 0 && sources.get(at - 1).start >= start && sources.get(at - 1).command == command) {
      at--;
    }
    for (; at < text.length(); at++) {
      if (special.indexOf(text.charAt(at)) >= 0) {
        String escape = text.substring(at, Math.min(text.length(), at + 2));
        int known = List.of("\\n", "\\t", "\\\\", "%%").indexOf(escape);
        Uncertain.unless(known >= 0, "its script is printed with " + escape);
        text.replace(at, at + 2, String.valueOf("\n\t\\%".charAt(known)));
        Source first = sources.remove(at);
        sources.set(at, new Source(first.start, sources.get(at).end, first.quotation, command));
      }
    }
  }

  private Quotation quotation(Quotation.Kind kind, String special, ShellCommand user, Range range)
      throws Uncertain {
    boolean inBackticks = user.position().contains(Position.IN_BACKTICKS);
    Uncertain.unless(
        !inBackticks || !range.in(outer.raw()).matches("(?s).*(\\\\\\\\|\\\\\\$\\{?(PBS|LS)).*"),
        "backticks undo the escapes in its script a second time");
    return new Quotation(kind, special, inBackticks);
  }

  private void expansion(Range range, Quotation quotation) {
    add(outer.unknowns().of(outer, range), range.start(), range.end(), quotation);
  }

  private void copy(int start, int end, Quotation quotation) {
    for (int at = start; at < end; at++) {
      text.append(outer.raw().charAt(at));
      sources.add(new Source(at, at + 1, quotation, command));
    }
  }

  private void add(String characters, int start, int end, Quotation quotation) {
    text.append(characters);
    sources.addAll(
        Collections.nCopies(characters.length(), new Source(start, end, quotation, command)));
  }

  /** Puts a # before the stand-in at this offset. It is no part of the outer script. */
  void commentOut(int offset) {
    text.insert(offset, '#');
    Source next = sources.get(offset);
    sources.add(offset, new Source(next.start, next.end, next.quotation, next.command, true));
  }

  /** Makes comments of the lines from this offset on, which a command prints only if it runs. */
  public void markConditional(int from, ShellCommand writer) {
    for (int at = text.length() - 1; at >= from; at--) {
      conditional.put(sources.get(at).command, writer);
      if (at == from || text.charAt(at - 1) == '\n') {
        commentOut(text.indexOf("#", at));
      }
    }
  }

  List<ConditionalLines> conditionalLines() {
    Map<ShellCommand, Range> ranges = new LinkedHashMap<>();
    for (int at = 0; at < text.length() && !conditional.isEmpty(); at++) {
      ShellCommand writer = conditional.get(sources.get(at).command);
      if (writer != null) {
        ranges.merge(writer, new Range(at, at + 1), (a, b) -> new Range(a.start(), b.end()));
      }
    }
    return ranges.entrySet().stream()
        .map(each -> new ConditionalLines(each.getValue(), each.getKey()))
        .toList();
  }

  /** Whether the character is from {@link #commentOut}. */
  boolean isAdded(int offset) {
    return sources.get(offset).isAdded;
  }

  /** The place in the outer script of one in this text. */
  int outerOffset(int offset) {
    return sources.isEmpty() ? 0 : sources.get(Math.min(offset, sources.size() - 1)).start;
  }

  /** Makes the edits of the outer script that have this effect on the text. */
  void apply(List<Edits.Edit> edits) throws Uncertain {
    Map<Integer, List<Edits.Edit>> ofFormats = new HashMap<>();
    for (Edits.Edit edit : edits) {
      apply(edit, ofFormats);
    }
    for (Map.Entry<Integer, List<Edits.Edit>> each : ofFormats.entrySet()) {
      int[] own =
          IntStream.range(0, text.length())
              .filter(at -> sources.get(at).command == each.getKey())
              .toArray();
      Edits result = new Edits(new SourceFile("", Bytes.ofRaw(text())));
      each.getValue().forEach(edit -> result.replace(edit.start(), edit.end(), edit.text()));
      PrintfFormat.rewrite(
          requireNonNull(formatted.get(each.getKey())),
          result.textOf(own[0], own[own.length - 1] + 1),
          outer);
    }
  }

  private void apply(Edits.Edit edit, Map<Integer, List<Edits.Edit>> ofFormats) throws Uncertain {
    Uncertain.unless(!sources.isEmpty(), "its script is empty");
    String replacement = edit.text();
    boolean isInsertion = edit.start() == edit.end();
    boolean follows = isInsertion && edit.start() > 0 && !isConditional(edit.start() - 1);
    Uncertain.unless(
        !isInsertion
            || follows
            || edit.start() == 0
            || (edit.start() < text.length() && isCertain(edit.start())),
        "no line after its directives is sure to be printed");
    Source first = sources.get(follows ? edit.start() - 1 : edit.start());
    Source last = edit.start() == edit.end() ? first : sources.get(edit.end() - 1);
    Uncertain.unless(first.command == last.command, "one of its lines is printed in parts");
    if (formatted.containsKey(first.command)) {
      ofFormats.computeIfAbsent(first.command, any -> new ArrayList<>()).add(edit);
      return;
    }
    if (last.start == last.end && edit.end() > 0) {
      // The line end is echo's own, and stays.
      replacement = (follows ? "\n" : "") + replacement.replaceFirst("\n\\z", "");
    }
    String written = first.quotation.write(indented(replacement, edit.start(), first), outer);
    if (first.quotation.kind() != last.quotation.kind()) {
      written += first.quotation.kind().mark + last.quotation.kind().mark;
    }
    int start = follows ? first.end : first.start;
    outer.edits().replace(start, edit.start() == edit.end() ? start : last.end, written);
  }

  private boolean isConditional(int offset) {
    return conditional.containsKey(sources.get(offset).command);
  }

  private boolean isCertain(int offset) {
    return Objects.equals(
        blocks.get(sources.get(offset).command), blocks.get(sources.get(0).command));
  }

  /** With the tabs that {@code <<-} takes from the line at this offset. */
  private String indented(String lines, int offset, Source source) {
    if (!source.quotation.kind().mark.isEmpty() || lines.isEmpty()) {
      return lines;
    }
    int line = text.lastIndexOf("\n", Math.min(offset, text.length() - 1) - 1) + 1;
    Source lineStart = sources.get(line);
    String tabs =
        text.charAt(line) == '\t'
            ? ""
            : outer.raw().substring(lineStart.start, lineStart.end).replaceFirst("(?s)[^\t].*", "");
    return (line == offset ? tabs : "") + lines.replaceAll("\n(?=.)", "\n" + tabs);
  }
}
