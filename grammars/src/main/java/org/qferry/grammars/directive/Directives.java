package org.qferry.grammars.directive;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.qferry.grammars.directive.Directive.Place;
import org.qferry.model.Bytes;
import org.qferry.model.Dialect;
import org.qferry.model.source.SourceFile;

/** Finds a script's directives, by each dialect's own idea of one. Any text can be scanned. */
public final class Directives {
  private static final Pattern BSUB =
      Pattern.compile("[ \t]*#[ \t]*BSUB(?=[ \t]*(-|\u00e2\u0080|\u00e2\u0088|\u00c2\u00a0))");
  private static final Pattern SBATCH = Pattern.compile("#SBATCH");
  private static final Pattern PBS = pbsMarker("#PBS");
  private static final Pattern HERE_DOCUMENT =
      Pattern.compile("(?<!<)<<-?[ \t]*[\"'\\\\]?([A-Za-z_!][\\w.-]*)");

  private Directives() {}

  public static List<Directive> of(Dialect dialect, SourceFile file) {
    return switch (dialect) {
      case PBS -> scan(file, PBS, "#PBS", dialect);
      case LSF -> scan(file, BSUB, "BSUB", dialect);
      case SLURM -> scan(file, SBATCH, "#SBATCH", dialect);
    };
  }

  /** For {@code qsub -C}. With an empty prefix, no line is a directive. */
  public static List<Directive> ofPbs(String prefix, SourceFile file) {
    Pattern marker = prefix.equals("#PBS") ? PBS : pbsMarker(prefix);
    return prefix.isEmpty() ? List.of() : scan(file, marker, Bytes.of(prefix).raw(), Dialect.PBS);
  }

  private static Pattern pbsMarker(String prefix) {
    return Pattern.compile("[ \t]*" + Pattern.quote(Bytes.of(prefix).raw()));
  }

  /**
   * @param clue is part of every marker, so the scan can end at its last occurrence
   */
  private static List<Directive> scan(
      SourceFile file, Pattern marker, String clue, Dialect dialect) {
    String raw = file.raw();
    Matcher markers = marker.matcher(raw);
    List<Directive> found = new ArrayList<>();
    Place place = Place.HEADER;
    String terminator = "";
    int last = raw.lastIndexOf(clue);
    for (int start = file.contentStart(); start <= last; ) {
      int end = lineEnd(raw, start);
      if (markers.region(start, end).lookingAt()) {
        while (dialect != Dialect.SLURM && end < raw.length() && isContinued(raw, end)) {
          end = lineEnd(raw, end + 1);
        }
        found.add(
            Words.directive(dialect, raw, start, markers.end(), withoutReturn(raw, end), place));
      } else {
        String line = raw.substring(start, end).strip();
        if (place == Place.HERE_DOCUMENT) {
          place = line.equals(terminator) ? Place.BODY : place;
        } else if (isCommand(line, dialect == Dialect.PBS && raw.charAt(start) == ':')) {
          terminator = terminatorIn(line);
          place = terminator.isEmpty() ? Place.BODY : Place.HERE_DOCUMENT;
        }
      }
      start = end + 1;
    }
    return found;
  }

  private static boolean isCommand(String line, boolean excused) {
    return !line.isEmpty() && line.charAt(0) != '#' && !excused;
  }

  private static String terminatorIn(String line) {
    if (!line.contains("<<") || line.contains("((")) {
      return "";
    }
    Matcher opening = HERE_DOCUMENT.matcher(line);
    return opening.find() ? opening.group(1) : "";
  }

  private static int lineEnd(String raw, int from) {
    int end = raw.indexOf('\n', from);
    return end < 0 ? raw.length() : end;
  }

  private static int withoutReturn(String raw, int end) {
    return raw.charAt(end - 1) == '\r' ? end - 1 : end;
  }

  private static boolean isContinued(String raw, int end) {
    return raw.charAt(withoutReturn(raw, end) - 1) == '\\';
  }
}
