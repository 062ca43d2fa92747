package org.qferry.dialects.script.options;

import java.util.List;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.grammars.directive.Word;
import org.qferry.model.Bytes;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** A word of a command line or a directive, and where it stands. */
public record Argument(Bytes text, Origin origin) {
  static List<Argument> ofCommand(List<Bytes> words) {
    return words.stream()
        .map(word -> new Argument(word, new Origin.CommandLine(word.text())))
        .toList();
  }

  public static Argument of(Word word, SourceFile script) {
    return new Argument(word.text(), script.span(word.start(), word.end()));
  }

  /** Whether it starts with what a word processor makes of a hyphen. */
  public boolean hasTypographicDash() {
    String word = text.text();
    int at = word.startsWith("-") ? 1 : 0;
    return word.length() > at
        && "\u2010\u2011\u2012\u2013\u2014\u2015\u2212".indexOf(word.charAt(at)) >= 0;
  }

  public Mistake dashMistake() {
    String word = text.text();
    char dash = word.charAt(word.startsWith("-") ? 1 : 0);
    String name =
        dash == '\u2013' ? "an en dash" : dash == '\u2014' ? "an em dash" : "a typographic dash";
    String message =
        "'%s' has %s (U+%04X) where a hyphen belongs".formatted(word, name, (int) dash);
    return Mistake.of(ScriptCode.EN_DASH, "", word, origin, message)
        .withRemedy("Retype it as '-'. Web pages and word processors swap them.");
  }

  /** From this word to the end of the one that is its value. */
  Origin through(Argument value) {
    if (origin instanceof Span from && value.origin instanceof Span to) {
      return new Span(
          from.path(), from.line(), from.column(), from.startByte(), to.endByte(), from.lineText());
    }
    return new Origin.CommandLine(text + " " + value.text);
  }

  public Mistake quoteMistake() {
    return Mistake.of(
        ScriptCode.UNCLOSED_QUOTE, "", text.text(), origin, "the quote is never closed");
  }

  public Mistake strayMistake() {
    String message = "'" + text.text() + "' is neither an option nor an option's value";
    return Mistake.of(ScriptCode.STRAY_WORD, "", text.text(), origin, message);
  }
}
