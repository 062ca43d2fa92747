package org.qferry.dialects.script.options;

import java.util.List;
import java.util.Locale;
import org.qferry.dialects.script.Mistake;
import org.qferry.dialects.script.ScriptCode;
import org.qferry.dialects.script.ScriptText;
import org.qferry.grammars.directive.Directive;
import org.qferry.grammars.directive.Word;
import org.qferry.model.Bytes;
import org.qferry.model.quantity.Memory;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;
import org.qferry.model.source.Span;

/** The checks of a script that are the same in every dialect. */
public final class ScriptChecks {
  private static final int NO_BREAK_SPACE = 0xA0;
  private static final int NOT_UTF_8 = 0xFFFD;
  private static final int MOST_DIRECTIVE_BYTES = 64 << 10;

  private ScriptChecks() {}

  /** Whether the script can be read at all. */
  public static boolean isText(RequestDraft job, SourceFile script) {
    if (ScriptText.isBinary(script)) {
      String cause = ScriptText.whyBinary(script);
      job.refuse(
          Mistake.of(
              ScriptCode.BINARY_FILE,
              "",
              script.path(),
              new Origin.WholeFile(script.path()),
              cause));
      return false;
    }
    if (ScriptText.hasOldMacLineEnds(script)) {
      job.refuse(ScriptText.oldMacLineEnds(script));
      return false;
    }
    if (ScriptText.hasWindowsLineEnds(script)) {
      job.report(
          ScriptCode.CRLF.note(
              script.top(), "the script has Windows line ends (CRLF), which are read as LF"));
    }
    return true;
  }

  public static Span place(Directive directive, SourceFile script) {
    return script.span(directive.start(), directive.end());
  }

  public static String baseName(Bytes path) {
    return path.text().substring(path.text().lastIndexOf('/') + 1);
  }

  /** Warns of characters in a directive's word that are not what they seem. */
  public static void checkCharacters(RequestDraft job, Bytes word, Origin place) {
    word.text()
        .codePoints()
        .filter(
            c -> c == NO_BREAK_SPACE || c == NOT_UTF_8 || Character.getType(c) == Character.FORMAT)
        .findFirst()
        .ifPresent(
            c ->
                job.report(
                    ScriptCode.INVISIBLE_CHARACTER.warning(
                        place,
                        c == NOT_UTF_8
                            ? "this value is not UTF-8, so its odd bytes are replaced"
                            : "there is an invisible %s (U+%04X) here"
                                .formatted(Character.getName(c).toLowerCase(Locale.ROOT), c))));
  }

  public static Mistake unclosedQuote(Word word, SourceFile script) {
    return Mistake.of(
        ScriptCode.UNCLOSED_QUOTE,
        "",
        word.text().text(),
        script.span(word.start(), word.end()),
        "the quote is never closed");
  }

  /** None, and a mistake, if they are far longer than any real header. */
  public static List<Directive> withinLimit(
      RequestDraft job, List<Directive> directives, SourceFile script) {
    if (directives.stream().mapToLong(directive -> directive.end() - directive.start()).sum()
        <= MOST_DIRECTIVE_BYTES) {
      return directives;
    }
    String message =
        "the directives are longer than "
            + new Memory(MOST_DIRECTIVE_BYTES)
            + " in all, which is the limit";
    job.refuse(
        Mistake.of(
            ScriptCode.UNREADABLE_SCRIPT,
            "",
            script.path(),
            place(directives.get(0), script),
            message));
    return List.of();
  }

  /** The directives before the first command. The rest are reported, unless they are data. */
  public static List<Directive> header(RequestDraft job, List<Directive> all, SourceFile script) {
    for (Directive directive : all) {
      if (directive.place() == Directive.Place.BODY) {
        job.report(
            ScriptCode.LATE_DIRECTIVE
                .warning(
                    place(directive, script),
                    "this directive is ignored, because a command comes before it")
                .withRemedy("Move it above the first command, or delete it."));
      }
    }
    return withinLimit(
        job,
        all.stream().filter(directive -> directive.place() == Directive.Place.HEADER).toList(),
        script);
  }
}
