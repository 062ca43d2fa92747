package org.qferry.shims.maui.policy;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.qferry.dialects.torque.maui.MauiParameters;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.site.Policy;
import org.qferry.model.site.policy.Weights;
import org.qferry.model.source.Key;
import org.qferry.model.source.Settings;
import org.qferry.model.text.English;
import org.qferry.shims.call.ShimCall;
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

  private final ShimCall call;
  private final Settings<Weights> weights;
  private final Settings<Weights> caps;

  PriorityTable(ShimCall call) {
    this.call = call;
    this.weights = call.site().get(Policy.WEIGHTS).orElse(Settings.none());
    this.caps = call.site().get(Policy.CAPS).orElse(Settings.none());
  }

  void print() {
    List<Schedule.Entry> entries = call.cluster().schedule().waiting();
    call.println("diagnosing job priority information (partition: ALL)\n");
    printRow("Job                    PRIORITY* ", PriorityTable::heading, PriorityTable::heading);
    printRow(
        "             Weights   --------  ",
        component -> weights.get(component).orElse(1L),
        factor -> weights.get(factor).orElse(0L));
    call.println("");
    for (Schedule.Entry entry : entries) {
      for (Job job : call.cluster().jobs(entry.job())) {
        double priority = new MauiJob(job, true).priority(entry);
        String mark = entry.priority().setByManager() ? "*" : " ";
        printRow(
            Text.format("%-20s %10.0f%s ", job.id(), priority, mark),
            component -> percent(points(entry, component), List.of(entry)),
            factor -> Text.head(Text.format("%.1f", term(entry, factor)), 5));
      }
    }
    printRow(
        "\nPercent Contribution   --------  ",
        component -> percent(sum(entries, entry -> points(entry, component)), entries),
        factor ->
            percent(
                sum(entries, entry -> term(entry, factor))
                    * weights.get(Weights.componentOf(factor)).orElse(1L),
                entries));
    call.println("\n* indicates system prio set on job\n");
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

  private String percent(double points, List<Schedule.Entry> entries) {
    double all = sum(entries, entry -> sum(COMPONENTS, component -> points(entry, component)));
    return Text.format("%.1f", all == 0 ? 0 : 100 * Math.abs(points) / all);
  }

  private static <T> double sum(List<T> items, ToDoubleFunction<T> points) {
    return items.stream().mapToDouble(points).map(Math::abs).sum();
  }

  private void printRow(
      String start,
      Function<Key<Weights, Long>, ?> ofComponent,
      Function<Key<Weights, Long>, ?> ofFactor) {
    StringBuilder row = new StringBuilder(start);
    for (Key<Weights, Long> component : COMPONENTS) {
      StringJoiner terms =
          new StringJoiner(":", " " + Text.right(ofComponent.apply(component), 5) + "(", ")");
      factors(component).forEach(factor -> terms.add(Text.right(ofFactor.apply(factor), 5)));
      row.append(terms.setEmptyValue(""));
    }
    call.println(row.toString());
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
