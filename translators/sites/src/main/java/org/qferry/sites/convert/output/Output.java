package org.qferry.sites.convert.output;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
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

/** A conversion under way: the files so far, and the ledger in which their writers rule. */
public final class Output {
  private static final int MOST_FILES_SHOWN = 4;
  private static final int MOST_SETTINGS_SHOWN = 8;

  private final SiteReading reading;
  private final Release release;
  private final Ledger ledger;
  private final Map<Span, String> settingNames = new HashMap<>();
  private final List<NewFile> files = new ArrayList<>();
  private final List<String> steps = new ArrayList<>();

  public Output(SiteReading reading, Release release) {
    this.release = release;
    this.reading = reading;
    this.ledger = reading.ledger().copy();
    ledger.settings().stream()
        .filter(setting -> !setting.name().equals("name"))
        .forEach(setting -> settingNames.put(setting.place(), setting.name()));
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

  /**
   * {@code qmgr.txt: max_running; maui.cfg: MAXJOB}, fit for a comment. It has no line numbers,
   * which would change with every line above. Empty if none is a place in a file.
   */
  public String trace(Collection<? extends Origin> origins) {
    Map<String, SortedSet<String>> byFile = new LinkedHashMap<>();
    for (Origin origin : origins) {
      if (origin instanceof Span span) {
        byFile
            .computeIfAbsent(span.path(), unused -> new TreeSet<>())
            .add(settingNames.getOrDefault(span, ""));
      }
    }
    String shown =
        byFile.entrySet().stream()
            .limit(MOST_FILES_SHOWN)
            .map(file -> reading.relative(file.getKey()) + listed(file.getValue().tailSet(" ")))
            .collect(joining("; "));
    return DiagnosticText.visible(
        shown + (byFile.size() > MOST_FILES_SHOWN ? "; more in report.html" : ""));
  }

  /** A line with its source after it, in a language whose comments start so. */
  public String traced(String line, String commentMark, Collection<? extends Origin> origins) {
    String trace = trace(origins);
    return trace.isEmpty()
        ? line
        : String.format(Locale.ROOT, "%-44s  %s %s", line, commentMark, trace);
  }

  private static String listed(SortedSet<String> names) {
    return names.isEmpty()
        ? ""
        : names.stream()
            .limit(MOST_SETTINGS_SHOWN)
            .collect(joining(", ", ": ", names.size() > MOST_SETTINGS_SHOWN ? ", ..." : ""));
  }
}
