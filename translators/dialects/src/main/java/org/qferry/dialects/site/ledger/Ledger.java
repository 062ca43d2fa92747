package org.qferry.dialects.site.ledger;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.qferry.model.diagnostic.Diagnostic;
import org.qferry.model.site.Written;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Span;

/**
 * Every setting of a site's files, and what is known of its fate.
 *
 * <p>A reader enters each setting, and rules on those that stay out of the model. The others are
 * the origins of the model's values, and whoever writes the model out rules on those. A setting on
 * which nobody has ruled is {@link Fate#UNACCOUNTED}, so none can be lost unseen.
 */
public final class Ledger {
  private static final Verdict UNACCOUNTED =
      new Verdict(
          Fate.UNACCOUNTED,
          "qferry read this but did not use it",
          Optional.of("Carry it over by hand, and please report it."),
          Set.of());

  private final List<Written> settings = new ArrayList<>();
  private final Set<Diagnostic> diagnostics = new LinkedHashSet<>();
  private final Map<Origin, Verdict> verdicts = new HashMap<>();
  private final Map<Origin, Verdict> fallbacks = new HashMap<>();
  private final Map<Origin, Origin> leaders = new HashMap<>();

  /** One that can be ruled on further without changing this. */
  public Ledger copy() {
    Ledger copy = new Ledger();
    copy.settings.addAll(settings);
    copy.diagnostics.addAll(diagnostics);
    copy.verdicts.putAll(verdicts);
    copy.fallbacks.putAll(fallbacks);
    copy.leaders.putAll(leaders);
    return copy;
  }

  public Written enter(String section, String subject, String name, String value, Span place) {
    Written setting = new Written(section, subject, name, value, place);
    settings.add(setting);
    return setting;
  }

  public void rule(Origin place, Verdict verdict) {
    verdicts.merge(place, verdict, Verdict::orWorse);
  }

  /** Holds only if the setting turns out to have no effect anywhere. */
  public void ruleIfUnused(Origin place, Verdict verdict) {
    fallbacks.put(place, verdict);
  }

  /** The setting is part of a value that goes by another origin, and shares its fate. */
  public void follows(Origin place, Origin leader) {
    if (!place.equals(leader)) {
      leaders.put(place, leader);
    }
  }

  public void replaced(Origin place, Origin by) {
    if (!place.equals(by)) {
      String where = by instanceof Span span ? fileName(span) + ":" + span.line() : by.describe();
      ruleIfUnused(place, Verdict.notApplicable("overridden by " + where));
    }
  }

  public void report(Diagnostic finding) {
    diagnostics.add(finding);
  }

  /** Reports a mistake, and drops the setting that has it. */
  public void reject(Diagnostic finding) {
    report(finding);
    rule(
        finding.place(),
        Verdict.dropped(
            finding.message(), finding.remedy().orElse("Correct it, and convert again.")));
  }

  public List<Written> settings() {
    return Collections.unmodifiableList(settings);
  }

  public List<Diagnostic> diagnostics() {
    return List.copyOf(diagnostics);
  }

  public Verdict verdict(Written setting) {
    Origin at = setting.place();
    // Leaders can form a circle.
    for (int steps = 0; at != null && steps <= leaders.size(); steps++) {
      Verdict verdict = verdicts.get(at);
      Origin leader = verdict == null ? leaders.get(at) : null;
      verdict = verdict == null && leader == null ? fallbacks.get(at) : verdict;
      if (verdict != null) {
        return verdict;
      }
      at = leader;
    }
    return fallbacks.getOrDefault(setting.place(), UNACCOUNTED);
  }

  /** How many settings met each fate, the carried first. */
  public Map<Fate, Long> tally() {
    Map<Fate, Long> tally = new LinkedHashMap<>();
    Stream.of(Fate.CARRIED, Fate.APPROXIMATED, Fate.DROPPED, Fate.NOT_APPLICABLE, Fate.UNACCOUNTED)
        .forEach(fate -> tally.put(fate, 0L));
    settings.forEach(setting -> tally.merge(verdict(setting).fate(), 1L, Long::sum));
    return tally;
  }

  private static String fileName(Span span) {
    return span.path().substring(span.path().lastIndexOf('/') + 1);
  }
}
