package org.qferry.dialects.script;

import java.util.regex.Pattern;
import org.qferry.model.Bytes;
import org.qferry.model.source.Origin;
import org.qferry.model.source.SourceFile;

/** A script's bytes, as an interpreter needs them. */
public final class ScriptText {
  private static final int SNIFFED = 1024;

  /** The bell. */
  private static final char FIRST_TEXT_CHARACTER = 7;

  /** A file that was converted for Windows twice has two carriage returns. */
  private static final Pattern WINDOWS_LINE_END = Pattern.compile("(?<!\r)\r++\n");

  private ScriptText() {}

  /** The first line decides, since a Unix script may hold CRLF in its data. */
  public static boolean hasWindowsLineEnds(SourceFile script) {
    int end = script.raw().indexOf('\n');
    return end > 0 && script.raw().charAt(end - 1) == '\r';
  }

  /** With no byte-order mark and no Windows line ends, either of which breaks {@code #!}. */
  public static Bytes runnable(SourceFile script) {
    String raw = script.raw().substring(script.contentStart());
    return Bytes.ofRaw(
        hasWindowsLineEnds(script) ? WINDOWS_LINE_END.matcher(raw).replaceAll("\n") : raw);
  }

  /** Judged by its start alone: a script may carry an archive at its end. */
  public static boolean isBinary(SourceFile script) {
    String raw = script.raw();
    int end = script.namesInterpreter() ? 0 : Math.min(SNIFFED, raw.length());
    for (int at = 0; at < end; at++) {
      if (raw.charAt(at) < FIRST_TEXT_CHARACTER) {
        return true;
      }
    }
    return false;
  }

  public static String whyBinary(SourceFile script) {
    return isUtf16(script)
        ? "the script is saved as UTF-16; save it as UTF-8"
        : "the file is not text";
  }

  /** Whether it starts with the byte-order mark of what Windows editors call "Unicode". */
  public static boolean isUtf16(SourceFile script) {
    return script.raw().startsWith("\u00ff\u00fe") || script.raw().startsWith("\u00fe\u00ff");
  }

  public static Mistake oldMacLineEnds(SourceFile script) {
    return Mistake.of(
            ScriptCode.CR_LINE_ENDS,
            "",
            script.path(),
            new Origin.WholeFile(script.path()),
            "its lines end in a carriage return alone, so all of it is one comment")
        .withRemedy("Save it with Unix line ends.");
  }

  /** To Unix, such a script is one long comment. */
  public static boolean hasOldMacLineEnds(SourceFile script) {
    String raw = script.raw();
    int lineEnd = raw.indexOf('\n');
    return raw.startsWith("#", script.contentStart())
        && (lineEnd < 0 || lineEnd == raw.length() - 1)
        && raw.stripTrailing().indexOf('\r') >= 0;
  }
}
