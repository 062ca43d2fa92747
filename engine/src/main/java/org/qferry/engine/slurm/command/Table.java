package org.qferry.engine.slurm.command;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
    return List.of("--parsable", "--delimiter=" + mark, "--format=" + String.join(",", fields));
  }

  public List<Line> read(String output) throws IOException {
    List<Line> lines = new ArrayList<>();
    for (int at = 0; at < output.length(); at++) {
      String[] cells = new String[fields.size()];
      for (int column = 0; column < cells.length; column++) {
        int end = output.indexOf(mark, at);
        if (end < 0) {
          throw new IOException(
              "cannot understand Slurm's answer: "
                  + output.substring(at).lines().findFirst().orElse(""));
        }
        cells[column] = output.substring(at, end);
        at = end + mark.length();
      }
      lines.add(new Line(cells));
    }
    return lines;
  }

  /** One job or node. */
  public final class Line {
    private static final Set<String> NOTHING =
        Set.of("(null)", "N/A", "n/a", "None", "none", "Unknown", "None assigned");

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

    /** The digits that it starts with; zero if there are none. */
    public long number(String field) {
      String text = raw(field);
      int end = 0;
      while (end < Math.min(text.length(), 18) && Character.isDigit(text.charAt(end))) {
        end++;
      }
      return end == 0 ? 0 : Long.parseLong(text, 0, end, 10);
    }
  }
}
