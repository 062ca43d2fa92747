package org.qferry.shims.maui.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.qferry.shims.maui.view.MauiText.format;

import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.qferry.dialects.torque.maui.MauiParameters;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.model.text.English;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.text.Text;

/**
 * {@code diagnose -p}: each waiting job's priority, term by term. Only the terms that have a weight
 * get a column.
 */
final class PriorityTable {
  /** In Maui's order. */
  static final List<Key<Weights, Long>> COMPONENTS =
      List.of(Weights.STANDING, Weights.FAIRSHARE, Weights.SERVICE, Weights.RESOURCES);

  /**
   * By the names in maui.cfg, less WEIGHT, where a heading is not simply that name with one
   * capital.
   */
  private static final Map<String, String> HEADINGS =
      Map.of(
          "ACCOUNT",
          "Accnt",
          "QOS",
          "QOS",
          "FS",
          "FS",
          "QUEUETIME",
          "QTime",
          "XFACTOR",
          "XFctr",
          "BYPASS",
          "Bypas",
          "WALLTIME",
          "WTime",
          "PS",
          "PS",
          "PE",
          "PE");

  private final Cluster cluster;
  private final Settings<Weights> weights;
  private final Settings<Weights> caps;

  PriorityTable(Cluster cluster) {
    this.cluster = cluster;
    this.weights = cluster.site().get(Policy.WEIGHTS).orElse(Settings.none());
    this.caps = cluster.site().get(Policy.CAPS).orElse(Settings.none());
  }

  void print(PrintStream out) {
    List<Schedule.Entry> entries = cluster.schedule().waiting();
    out.println("diagnosing job priority information (partition: ALL)\n");
    out.println(
        format("%-20s %10s* ", "Job", "PRIORITY")
            + cells(PriorityTable::heading, PriorityTable::heading));
    out.println(
        format("%20s %10s  ", "Weights", "--------")
            + cells(
                component -> weights.get(component).orElse(1L).toString(),
                factor -> weights.get(factor).orElse(0L).toString())
            + "\n");
    for (Schedule.Entry entry : entries) {
      double all =
          COMPONENTS.stream().mapToDouble(component -> Math.abs(points(entry, component))).sum();
      for (Job job : cluster.jobs(entry.job())) {
        out.println(
            format(
                    "%-20s %10.0f%s ",
                    job.id(),
                    new MauiJob(job, true).priority(entry),
                    entry.priority().setByManager() ? "*" : " ")
                + cells(
                    component -> percent(points(entry, component), all),
                    factor -> Text.head(format("%.1f", term(entry, factor)), 5)));
      }
    }
    ToDoubleFunction<Key<Weights, Long>> total =
        component ->
            entries.stream().mapToDouble(entry -> Math.abs(points(entry, component))).sum();
    double all = COMPONENTS.stream().mapToDouble(total).sum();
    out.println(
        format("\n%-20s %10s  ", "Percent Contribution", "--------")
            + cells(
                component -> percent(total.applyAsDouble(component), all),
                factor ->
                    percent(
                        entries.stream().mapToDouble(entry -> Math.abs(term(entry, factor))).sum()
                            * weights.get(Weights.componentOf(factor)).orElse(1L),
                        all)));
    out.println("\n* indicates system prio set on job\n");
  }

  private String cells(
      Function<Key<Weights, Long>, String> ofComponent,
      Function<Key<Weights, Long>, String> ofFactor) {
    return COMPONENTS.stream()
        .filter(component -> !factors(component).isEmpty())
        .map(
            component ->
                " "
                    + Text.right(ofComponent.apply(component), 5)
                    + factors(component).stream()
                        .map(factor -> Text.right(ofFactor.apply(factor), 5))
                        .collect(joining(":", "(", ")")))
        .collect(joining());
  }

  private List<Key<Weights, Long>> factors(Key<Weights, Long> component) {
    return requireNonNull(Weights.COMPONENTS.get(component)).stream()
        .filter(factor -> Weights.effective(weights, factor) != 0)
        .toList();
  }

  private double term(Schedule.Entry entry, Key<Weights, Long> factor) {
    return weights.get(factor).orElse(0L)
        * capped(entry.priority().factors().getOrDefault(factor, 0.0), factor);
  }

  private double points(Schedule.Entry entry, Key<Weights, Long> component) {
    return weights.get(component).orElse(1L)
        * capped(
            factors(component).stream().mapToDouble(factor -> term(entry, factor)).sum(),
            component);
  }

  private double capped(double value, Key<Weights, Long> key) {
    return caps.get(key).map(cap -> Math.min(value, cap.doubleValue())).orElse(value);
  }

  private static String percent(double part, double whole) {
    return format("%.1f", whole == 0 ? 0 : 100 * Math.abs(part) / whole);
  }

  private static String heading(Key<Weights, Long> key) {
    String name =
        MauiParameters.nameOf(key).replaceFirst("WEIGHT$", "").replaceFirst("^FS(?=.)", "");
    return HEADINGS.getOrDefault(name, English.capitalised(name));
  }
}
