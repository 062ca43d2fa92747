package org.qferry.shims.maui.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.qferry.dialects.torque.maui.MauiParameters;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.model.text.English;
import org.qferry.shims.maui.view.MauiJob;

/** The built-in engine's priorities, taken apart by the site's weights and caps. */
final class WeightedPriorities {
  /** In Maui's order. */
  static final List<Key<Weights, Long>> COMPONENTS =
      List.of(Weights.STANDING, Weights.FAIRSHARE, Weights.SERVICE, Weights.RESOURCES);

  private final Settings<Weights> weights;
  private final Settings<Weights> caps;
  private final Map<JobId, Schedule.Entry> entries;
  private final Cluster cluster;

  WeightedPriorities(Cluster cluster) {
    this.cluster = cluster;
    this.weights = cluster.site().get(Policy.WEIGHTS).orElse(Settings.none());
    this.caps = cluster.site().get(Policy.CAPS).orElse(Settings.none());
    this.entries = MauiJob.waiting(cluster);
  }

  PriorityTable table() {
    List<PriorityTable.Line> lines = new ArrayList<>();
    for (Schedule.Entry entry : entries.values()) {
      for (Job job : cluster.jobs(entry.job())) {
        lines.add(
            new PriorityTable.Line(
                entry.job(),
                new MauiJob(job, true).priority(entry),
                entry.priority().setByManager()));
      }
    }
    return new PriorityTable(COMPONENTS.stream().map(this::component).toList(), lines);
  }

  private PriorityTable.Component component(Key<Weights, Long> key) {
    List<PriorityTable.Term> terms =
        requireNonNull(Weights.COMPONENTS.get(key)).stream()
            .filter(factor -> Weights.effective(weights, factor) != 0)
            .map(this::term)
            .toList();
    long weight = weights.get(key).orElse(1L);
    return new PriorityTable.Component(
        heading(key),
        weight,
        job ->
            (double) weight
                * capped(
                    terms.stream().mapToDouble(term -> term.points().applyAsDouble(job)).sum(),
                    key),
        terms);
  }

  private PriorityTable.Term term(Key<Weights, Long> factor) {
    long weight = weights.get(factor).orElse(0L);
    return new PriorityTable.Term(
        heading(factor),
        Long.toString(weight),
        job ->
            (double) weight
                * capped(
                    requireNonNull(entries.get(job)).priority().factors().getOrDefault(factor, 0.0),
                    factor));
  }

  private double capped(double value, Key<Weights, Long> key) {
    return caps.get(key).map(cap -> Math.min(value, cap.doubleValue())).orElse(value);
  }

  private static String heading(Key<Weights, Long> key) {
    String name =
        MauiParameters.nameOf(key).replaceFirst("WEIGHT$", "").replaceFirst("^FS(?=.)", "");
    return switch (name) {
      case "QOS", "FS", "PS", "PE" -> name;
      case "ACCOUNT" -> "Accnt";
      case "QUEUETIME" -> "QTime";
      case "XFACTOR" -> "XFctr";
      case "BYPASS" -> "Bypas";
      case "WALLTIME" -> "WTime";
      default -> English.capitalised(name);
    };
  }
}
