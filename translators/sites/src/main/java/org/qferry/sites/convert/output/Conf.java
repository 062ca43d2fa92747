package org.qferry.sites.convert.output;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.source.Origin;

/** The text of a file like slurm.conf. Writing a value also rules that its source is carried. */
public final class Conf {
  /** A line of several pairs, such as a partition's. */
  public final class Row {

    private final StringJoiner pairs = new StringJoiner(" ");
    private final Set<Origin> origins = new LinkedHashSet<>();

    private Row() {}

    public Row put(String key, Object value, Origin... from) {
      pairs.add(key + "=" + value);
      note(key, value, List.of(from));
      origins.addAll(List.of(from));
      return this;
    }

    /** For a source that shaped the row without being one of its pairs. */
    public void from(Origin source) {
      origins.add(source);
    }

    public void write() {
      String trace = out.trace(origins);
      if (!trace.isEmpty()) {
        comment(trace);
      }
      line(pairs.toString());
    }
  }

  private static final int LONGEST_VALUE_QUOTED = 60;

  private final Output out;
  private final String name;
  private final StringBuilder text = new StringBuilder();

  public Conf(Output out, String name) {
    this.out = out;
    this.name = name;
  }

  public void heading(String title) {
    line("\n# ---- " + title + " " + "-".repeat(80 - title.length()));
  }

  public void comment(String words) {
    // A final backslash would join the next line on, for some of the programs that read these.
    line("# " + DiagnosticText.visible(words).replace('\\', '/'));
  }

  public void line(String line) {
    text.append(line).append('\n');
  }

  public void set(String key, Object value, Origin... from) {
    note(key, value, List.of(from));
    line(out.traced(key + "=" + value, "#", List.of(from)));
  }

  public Row row() {
    return new Row();
  }

  public String text() {
    return text.toString();
  }

  private void note(String key, Object value, List<Origin> from) {
    String shown = value.toString().length() > LONGEST_VALUE_QUOTED ? "..." : value.toString();
    Verdict verdict = Verdict.carried(name + ": " + key + "=" + shown);
    from.forEach(origin -> out.ledger().rule(origin, verdict));
  }
}
