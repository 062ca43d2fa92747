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
      Origin file = new Origin.WholeFile(script.path());
      String cause = ScriptText.whyBinary(script);
      job.refuse(Mistake.of(ScriptCode.BINARY_FILE, "", script.path(), file, cause));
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
    Span first = place(directives.get(0), script);
    job.refuse(Mistake.of(ScriptCode.UNREADABLE_SCRIPT, "", script.path(), first, message));
    return List.of();
  }

  /** The directives before the first command. The rest are reported, unless they are data. */
  public static List<Directive> header(RequestDraft job, List<Directive> all, SourceFile script) {
    for (Directive directive : all) {
      if (directive.place() == Directive.Place.BODY) {
        job.warn(
            ScriptCode.LATE_DIRECTIVE,
            place(directive, script),
            "this directive is ignored, because a command comes before it",
            "Move it above the first command, or delete it.");
      }
    }
    return withinLimit(
        job,
        all.stream().filter(directive -> directive.place() == Directive.Place.HEADER).toList(),
        script);
  }

  /**
   * A directive's word as an argument, with a warning of any character that is not what it seems.
   */
  public static Argument checked(RequestDraft job, Word word, SourceFile script) {
    Argument argument = Argument.of(word, script);
    word.text()
        .text()
        .codePoints()
        .filter(
            c -> c == NO_BREAK_SPACE || c == NOT_UTF_8 || Character.getType(c) == Character.FORMAT)
        .limit(1)
        .forEach(c -> job.warn(ScriptCode.INVISIBLE_CHARACTER, argument.origin(), describe(c)));
    return argument;
  }

  private static String describe(int character) {
    return character == NOT_UTF_8
        ? "this value is not UTF-8, so its odd bytes are replaced"
        : "there is an invisible %s (U+%04X) here"
            .formatted(Character.getName(character).toLowerCase(Locale.ROOT), character);
  }

  /** As {@link #checked}, for the systems that refuse a quote that is never closed. */
  public static Argument closed(RequestDraft job, Word word, SourceFile script) {
    Argument argument = checked(job, word, script);
    if (!word.closed()) {
      job.refuse(argument.quoteMistake());
    }
    return argument;
  }
}
