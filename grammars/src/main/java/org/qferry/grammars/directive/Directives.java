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

  /** A line before its words are read. They start at {@code from}. */
  private record Line(int start, int from, int end, Place place) {}

  public static List<Directive> of(Dialect dialect, SourceFile file) {
    String clue =
        switch (dialect) {
          case PBS -> "#PBS";
          case LSF -> "BSUB";
          case SLURM -> "#SBATCH";
        };
    return read(
        dialect, file, lines(dialect, file, marker(dialect), file.raw().lastIndexOf(clue), false));
  }

  /** Those before the first command. The rest of the script is not looked at. */
  public static List<Directive> inHeader(Dialect dialect, SourceFile file) {
    return read(
        dialect, file, lines(dialect, file, marker(dialect), file.raw().length() - 1, true));
  }

  /** How many stand before the first command. */
  public static int countInHeader(Dialect dialect, SourceFile file) {
    return lines(dialect, file, marker(dialect), file.raw().length() - 1, true).size();
  }

  /** For {@code qsub -C}. With an empty prefix, no line is a directive. */
  public static List<Directive> ofPbs(String prefix, SourceFile file) {
    int last = prefix.isEmpty() ? -1 : file.raw().lastIndexOf(Bytes.of(prefix).raw());
    return read(
        Dialect.PBS,
        file,
        lines(Dialect.PBS, file, prefix.equals("#PBS") ? PBS : pbsMarker(prefix), last, false));
  }

  private static Pattern marker(Dialect dialect) {
    return switch (dialect) {
      case PBS -> PBS;
      case LSF -> BSUB;
      case SLURM -> SBATCH;
    };
  }

  private static Pattern pbsMarker(String prefix) {
    return Pattern.compile("[ \t]*" + Pattern.quote(Bytes.of(prefix).raw()));
  }

  private static List<Directive> read(Dialect dialect, SourceFile file, List<Line> lines) {
    return lines.stream()
        .map(
            line ->
                Words.directive(dialect, file.raw(), line.start, line.from, line.end, line.place))
        .toList();
  }

  /**
   * @param last no line that starts after this offset is looked at
   */
  private static List<Line> lines(
      Dialect dialect, SourceFile file, Pattern marker, int last, boolean headerOnly) {
    String raw = file.raw();
    Matcher markers = marker.matcher(raw);
    List<Line> found = new ArrayList<>();
    Place place = Place.HEADER;
    String terminator = "";
    for (int start = file.contentStart();
        start <= last && (place == Place.HEADER || !headerOnly); ) {
      int end = lineEnd(raw, start);
      if (markers.region(start, end).lookingAt()) {
        while (dialect != Dialect.SLURM && end < raw.length() && isContinued(raw, end)) {
          end = lineEnd(raw, end + 1);
        }
        found.add(new Line(start, markers.end(), withoutReturn(raw, end), place));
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
