package org.qferry.slurm.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.qferry.model.diagnostic.DiagnosticText;

/**
 * Output with chosen fields. Slurm quotes nothing, and a job's name may hold any character, so the
 * fields are ended by a mark that nobody could have known beforehand.
 */
public final class Table {
  private static final SecureRandom RANDOM = new SecureRandom();

  /** No text of Slurm's can hold it. */
  private static final String END_OF_CELL = "\0";

  private final List<String> fields;
  private final Map<String, Integer> columns = new HashMap<>();
  private final String mark = "|" + Integer.toUnsignedString(RANDOM.nextInt(), 36) + "|";

  /**
   * @param names as the command calls its fields, with blanks between
   */
  public Table(String names) {
    fields = List.of(names.strip().split("\\s+"));
    fields.forEach(name -> columns.put(name, columns.size()));
  }

  /** For squeue and sinfo. */
  public String formatOption() {
    return fields.stream().map(name -> name + ":" + mark).collect(joining(",", "--Format=", ""));
  }

  public List<String> sacctOptions() {
    return List.of(
        "--parsable", "--noconvert", "--delimiter=" + mark, "--format=" + String.join(",", fields));
  }

  public List<Line> read(String output) throws IOException {
    List<Line> lines = new ArrayList<>();
    read(output, lines::add);
    return lines;
  }

  /** For an output whose lines should not all be held at once. */
  public void read(String output, Reader reader) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int at = 0; at < output.length(); at++) {
      line.setLength(0);
      for (int column = 0; column < fields.size(); column++) {
        int end = output.indexOf(mark, at);
        if (end < 0) {
          throw unreadable(output.substring(at).lines().findFirst().orElse(""));
        }
        line.append(output.substring(at, end)).append(END_OF_CELL);
        at = end + mark.length();
      }
      reader.take(new Line(line.toString()));
    }
  }

  public static IOException unreadable(String what) {
    return new IOException(
        "cannot understand Slurm's answer ("
            + DiagnosticText.visible(what)
            + "); this qferry knows Slurm 22.05 to 26.05");
  }

  /** Takes the lines in turn. */
  public interface Reader {
    void take(Line line) throws IOException;
  }

  /** One job or node. */
  public final class Line {
    private static final Set<String> NOTHING =
        Set.of("(null)", "N/A", "n/a", "None", "NONE", "none", "Unknown", "None assigned");

    private final String content;
    private String @Nullable [] cells;

    private Line(String content) {
      this.content = content;
    }

    /** The same for two lines whose cells are, though they are of two tables. */
    public String content() {
      return content;
    }

    public String raw(String field) {
      if (cells == null) {
        cells = content.split(END_OF_CELL, -1);
      }
      return cells[requireNonNull(columns.get(field), field)];
    }

    /** Empty for any of Slurm's words for nothing. */
    public String text(String field) {
      String cell = raw(field);
      return NOTHING.contains(cell) ? "" : cell;
    }

    /** Zero for nothing. Of a range such as {@code 2-4} or {@code 8+}, its start. */
    public long number(String field) throws IOException {
      String text = text(field);
      int end = 0;
      while (end < Math.min(text.length(), 18) && Character.isDigit(text.charAt(end))) {
        end++;
      }
      if (end < text.length() && (end == 0 || "-+,".indexOf(text.charAt(end)) < 0)) {
        throw unreadable(field);
      }
      return end == 0 ? 0 : Long.parseLong(text, 0, end, 10);
    }

    public IOException unreadable(String field) {
      return Table.unreadable(field + " is '" + raw(field) + "' for " + raw(fields.get(0)));
    }
  }
}
