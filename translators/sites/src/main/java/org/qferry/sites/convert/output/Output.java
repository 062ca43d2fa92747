package org.qferry.sites.convert.output;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.qferry.dialects.SiteReading;
import org.qferry.dialects.site.ledger.Ledger;
import org.qferry.dialects.site.ledger.SiteCode;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.model.diagnostic.DiagnosticText;
import org.qferry.model.site.Site;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;
import org.qferry.model.text.Ranges;

/** A conversion under way: the files so far, and the ledger in which their writers rule. */
public final class Output {
  private static final int MOST_PLACES_SHOWN = 4;

  private final SiteReading reading;
  private final Release release;
  private final Ledger ledger;
  private final List<NewFile> files = new ArrayList<>();
  private final List<String> steps = new ArrayList<>();

  public Output(SiteReading reading, Release release) {
    this.release = release;
    this.reading = reading;
    this.ledger = reading.ledger().copy();
  }

  public SiteReading reading() {
    return reading;
  }

  public Release release() {
    return release;
  }

  public Site site() {
    return reading.site();
  }

  public Ledger ledger() {
    return ledger;
  }

  public void add(NewFile file) {
    files.removeIf(old -> old.name().equals(file.name()));
    files.add(file);
  }

  public List<NewFile> files() {
    return List.copyOf(files);
  }

  /** Something that the admin is to do, after what has been added before. */
  public void step(String instruction) {
    steps.add(instruction);
  }

  public List<String> steps() {
    return List.copyOf(steps);
  }

  public void carried(Origin from, String where) {
    ledger.rule(from, Verdict.carried(where));
  }

  public void approximated(Origin from, String how, Verdict.Outcome... changes) {
    ledger.rule(from, Verdict.approximated(how, changes));
  }

  public void notApplicable(Origin from, String why) {
    ledger.rule(from, Verdict.notApplicable(why));
  }

  public void dropped(Origin from, String why, String remedy) {
    ledger.rule(from, Verdict.dropped(why, remedy));
  }

  /** Says what the site as a whole lacks. */
  public void missing(String what, String remedy) {
    ledger.report(SiteCode.PARTIAL_SITE.warning(reading.wholeSite(), what).withRemedy(remedy));
  }

  /** {@code nodes:2-3, maui.cfg:38}, fit for a comment. Empty if none is a place in a file. */
  public String trace(Collection<? extends Origin> origins) {
    Map<String, SortedSet<Integer>> lines = new LinkedHashMap<>();
    for (Origin origin : origins) {
      if (origin instanceof Span span) {
        lines.computeIfAbsent(span.path(), unused -> new TreeSet<>()).add(span.line());
      }
    }
    String shown =
        lines.entrySet().stream()
            .limit(MOST_PLACES_SHOWN)
            .map(file -> reading.relative(file.getKey()) + ":" + ranges(file.getValue()))
            .collect(joining(", "));
    int more = lines.size() - MOST_PLACES_SHOWN;
    return DiagnosticText.visible(
        shown + (more > 0 ? " and " + more + " more in report.html" : ""));
  }

  /** A line with its source after it, in a language whose comments start so. */
  public String traced(String line, String commentMark, Collection<? extends Origin> origins) {
    String trace = trace(origins);
    return trace.isEmpty()
        ? line
        : String.format(Locale.ROOT, "%-44s  %s %s", line, commentMark, trace);
  }

  private static String ranges(SortedSet<Integer> lines) {
    List<String> runs = Ranges.runs(List.copyOf(lines));
    return runs.size() <= 2 * MOST_PLACES_SHOWN
        ? String.join(",", runs)
        : String.join(",", runs.subList(0, MOST_PLACES_SHOWN))
            + ",...,"
            + runs.get(runs.size() - 1);
  }
}
