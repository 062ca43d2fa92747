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
import org.qferry.model.diagnostic.DiagnosticText;

/**
 * Output with chosen fields. Slurm quotes nothing, and a job's name may hold any character, so the
 * fields are ended by a mark that nobody could have known beforehand.
 */
public final class Table {
  private static final SecureRandom RANDOM = new SecureRandom();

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
    for (int at = 0; at < output.length(); at++) {
      String[] cells = new String[fields.size()];
      for (int column = 0; column < cells.length; column++) {
        int end = output.indexOf(mark, at);
        if (end < 0) {
          throw unreadable(output.substring(at).lines().findFirst().orElse(""));
        }
        cells[column] = output.substring(at, end);
        at = end + mark.length();
      }
      lines.add(new Line(cells));
    }
    return lines;
  }

  public static IOException unreadable(String what) {
    return new IOException(
        "cannot understand Slurm's answer ("
            + DiagnosticText.visible(what)
            + "); this qferry knows Slurm 22.05 to 26.05");
  }

  /** One job or node. */
  public final class Line {
    private static final Set<String> NOTHING =
        Set.of("(null)", "N/A", "n/a", "None", "NONE", "none", "Unknown", "None assigned");

    private final String[] cells;

    private Line(String[] cells) {
      this.cells = cells;
    }

    public String raw(String field) {
      return cells[requireNonNull(columns.get(field), field)];
    }

    /** Empty for any of Slurm's words for nothing. */
    public String text(String field) {
      return NOTHING.contains(raw(field)) ? "" : raw(field);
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
      return Table.unreadable(field + " is '" + raw(field) + "' for " + cells[0]);
    }
  }
}
