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
  /**
   * How a dialect marks a directive.
   *
   * @param clue stands in every one, and is quick to search for
   * @param continues a backslash at its end joins the next line to it
   * @param colonIsComment a line that starts with one does not end the header
   */
  private record Marking(String clue, Pattern marker, boolean continues, boolean colonIsComment) {}

  private static final Marking PBS = pbs("#PBS");
  private static final Marking BSUB =
      new Marking(
          "BSUB",
          Pattern.compile("[ \t]*#[ \t]*BSUB(?=[ \t]*(-|\u00e2\u0080|\u00e2\u0088|\u00c2\u00a0))"),
          true,
          false);
  private static final Marking SBATCH =
      new Marking("#SBATCH", Pattern.compile("#SBATCH"), false, false);
  private static final Pattern HERE_DOCUMENT =
      Pattern.compile("(?<!<)<<-?[ \t]*[\"'\\\\]?([A-Za-z_!][\\w.-]*)");

  private Directives() {}

  /** A line before its words are read. They start at {@code from}. */
  private record Line(int start, int from, int end, Place place) {}

  public static List<Directive> of(Dialect dialect, SourceFile file) {
    return all(dialect, marking(dialect), file);
  }

  /** Those before the first command. The rest of the script is not looked at. */
  public static List<Directive> inHeader(Dialect dialect, SourceFile file) {
    return read(dialect, file, lines(file, marking(dialect), file.raw().length() - 1, true));
  }

  /** How many stand before the first command. */
  public static int countInHeader(Dialect dialect, SourceFile file) {
    return lines(file, marking(dialect), file.raw().length() - 1, true).size();
  }

  /** For {@code qsub -C}. With an empty prefix, no line is a directive. */
  public static List<Directive> ofPbs(String prefix, SourceFile file) {
    return prefix.isEmpty()
        ? List.of()
        : all(Dialect.PBS, prefix.equals(PBS.clue) ? PBS : pbs(prefix), file);
  }

  private static Marking marking(Dialect dialect) {
    return switch (dialect) {
      case PBS -> PBS;
      case LSF -> BSUB;
      case SLURM -> SBATCH;
    };
  }

  private static Marking pbs(String prefix) {
    String raw = Bytes.of(prefix).raw();
    return new Marking(raw, Pattern.compile("[ \t]*" + Pattern.quote(raw)), true, true);
  }

  private static List<Directive> all(Dialect dialect, Marking marking, SourceFile file) {
    return read(dialect, file, lines(file, marking, file.raw().lastIndexOf(marking.clue), false));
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
  private static List<Line> lines(SourceFile file, Marking marking, int last, boolean headerOnly) {
    String raw = file.raw();
    Matcher markers = marking.marker.matcher(raw);
    List<Line> found = new ArrayList<>();
    Place place = Place.HEADER;
    String terminator = "";
    for (int start = file.contentStart();
        start <= last && (place == Place.HEADER || !headerOnly); ) {
      int end = lineEnd(raw, start);
      if (markers.region(start, end).lookingAt()) {
        while (marking.continues && end < raw.length() && isContinued(raw, end)) {
          end = lineEnd(raw, end + 1);
        }
        found.add(new Line(start, markers.end(), withoutReturn(raw, end), place));
      } else {
        String line = raw.substring(start, end).strip();
        if (place == Place.HERE_DOCUMENT) {
          place = line.equals(terminator) ? Place.BODY : place;
        } else if (isCommand(line, marking.colonIsComment && raw.charAt(start) == ':')) {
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
