package org.qferry.scripts.text;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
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
  private record Source(int start, int end, Quotation quotation, int command) {}

  private final Script outer;
  private final StringBuilder text = new StringBuilder();
  private final List<Source> sources = new ArrayList<>();
  private int command;

  public EmbeddedText(Script outer) {
    this.outer = outer;
  }

  /** A file's own text, with a stand-in for each of these stretches of it. */
  static EmbeddedText ofTemplate(Script file, List<Range> placeholders) {
    EmbeddedText template = new EmbeddedText(file);
    Quotation quotation = new Quotation(Quotation.Kind.TEMPLATE, "", false);
    int at = 0;
    for (Range placeholder : placeholders) {
      template.copy(at, placeholder.start(), quotation);
      template.expansion(placeholder, quotation);
      at = placeholder.end();
    }
    template.copy(at, file.raw().length(), quotation);
    return template;
  }

  public String text() {
    return text.toString();
  }

  /** Adds what a command reads from a here-document or a here-string. */
  public void addInputOf(ShellCommand reader) throws Uncertain {
    command++;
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
    copy(range.start(), range.end(), new Quotation(Quotation.Kind.TEMPLATE, "", false));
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
    command++;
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
    sources.add(offset, sources.get(offset));
  }

  /** Whether this character and the next come from one stretch of the outer script. */
  boolean isOneWithNext(int offset) {
    return sources.get(offset).equals(sources.get(offset + 1));
  }

  /** The place in the outer script of one in this text. */
  int outerOffset(int offset) {
    return sources.isEmpty() ? 0 : sources.get(Math.min(offset, sources.size() - 1)).start;
  }

  /** Makes the edit of the outer script that has this effect on the text. */
  void apply(Edits.Edit edit) throws Uncertain {
    Uncertain.unless(!sources.isEmpty(), "its script is empty");
    String replacement = edit.text();
    boolean follows = edit.start() == edit.end() && edit.start() > 0;
    Source first = sources.get(follows ? edit.start() - 1 : edit.start());
    Source last = edit.start() == edit.end() ? first : sources.get(edit.end() - 1);
    Uncertain.unless(first.command == last.command, "one of its lines is printed in parts");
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
