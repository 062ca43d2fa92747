package org.qferry.shims.maui.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Reports;
import org.qferry.model.job.RefusedException;
import org.qferry.model.report.PriorityTerms;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.text.Text;

/**
 * {@code diagnose -p}: each waiting job's priority, term by term. Only the terms that have a weight
 * get a column.
 */
record PriorityTable(List<Component> components, List<Line> lines) {
  /** Slurm's factors, under the headings of the components that they would be in. */
  private static final List<Map.Entry<String, List<PriorityTerms.Factor>>> OF_SLURM =
      List.of(
          Map.entry(
              "Cred",
              List.of(
                  PriorityTerms.Factor.SITE,
                  PriorityTerms.Factor.ASSOCIATION,
                  PriorityTerms.Factor.QOS,
                  PriorityTerms.Factor.QUEUE,
                  PriorityTerms.Factor.NICE)),
          Map.entry("FS", List.of(PriorityTerms.Factor.FAIRSHARE)),
          Map.entry("Serv", List.of(PriorityTerms.Factor.WAIT)),
          Map.entry("Res", List.of(PriorityTerms.Factor.SIZE, PriorityTerms.Factor.RESOURCES)));

  record Line(JobId job, double priority, boolean setByManager) {}

  /**
   * @param points a job's, after the weight
   */
  record Component(String heading, long weight, ToDoubleFunction<JobId> points, List<Term> terms) {}

  /**
   * @param points a job's, after this weight and before its component's
   */
  record Term(String heading, String weight, ToDoubleFunction<JobId> points) {}

  static PriorityTable of(ShimCall call) throws RefusedException {
    Optional<Reports> reports = call.cluster().reports();
    return reports.isPresent()
        ? of(reports.get().priorities())
        : new WeightedPriorities(call.cluster()).table();
  }

  private static PriorityTable of(PriorityTerms slurm) {
    Map<JobId, Map<PriorityTerms.Factor, Double>> points = new HashMap<>();
    slurm.jobs().forEach(sum -> points.put(sum.job(), sum.points()));
    List<Component> components = new ArrayList<>();
    for (Map.Entry<String, List<PriorityTerms.Factor>> component : OF_SLURM) {
      List<Term> terms =
          component.getValue().stream()
              .filter(slurm.weights()::containsKey)
              .map(
                  factor ->
                      new Term(
                          heading(factor),
                          requireNonNull(slurm.weights().get(factor)),
                          job -> points.getOrDefault(job, Map.of()).getOrDefault(factor, 0.0)))
              .toList();
      components.add(
          new Component(
              component.getKey(),
              1,
              job -> terms.stream().mapToDouble(term -> term.points().applyAsDouble(job)).sum(),
              terms));
    }
    return new PriorityTable(
        components,
        slurm.jobs().stream()
            .map(sum -> new Line(sum.job(), (double) sum.priority(), sum.points().isEmpty()))
            .toList());
  }

  private static String heading(PriorityTerms.Factor factor) {
    return switch (factor) {
      case SITE -> "Site";
      case ASSOCIATION -> "Assoc";
      case QOS -> "QOS";
      case QUEUE -> "Class";
      case NICE -> "Nice";
      case FAIRSHARE -> "User";
      case WAIT -> "QTime";
      case SIZE -> "Size";
      case RESOURCES -> "TRES";
    };
  }

  void print(ShimCall call) {
    call.println("diagnosing job priority information (partition: ALL)\n");
    call.println(
        row(
            "Job                    PRIORITY* ",
            Component::heading,
            (component, term) -> term.heading()));
    call.println(
        row(
            "             Weights   --------  ",
            Component::weight,
            (component, term) -> term.weight()));
    call.println("");
    for (Line line : lines) {
      call.println(
          row(
              Text.format(
                  "%-20s %10.0f%s ", line.job(), line.priority(), line.setByManager() ? "*" : " "),
              component -> percent(component.points(), List.of(line)),
              (component, term) -> narrow(term.points().applyAsDouble(line.job()))));
    }
    call.println(
        row(
            "\nPercent Contribution   --------  ",
            component -> percent(component.points(), lines),
            (component, term) ->
                percent(
                    job -> term.points().applyAsDouble(job) * (double) component.weight(), lines)));
    call.println("\n* indicates system prio set on job\n");
  }

  /** In five characters, unless that would cut a digit before the point. */
  private static String narrow(double points) {
    String text = Text.format("%.1f", points);
    return Text.head(text, Math.max(5, text.indexOf('.')));
  }

  private String percent(ToDoubleFunction<JobId> points, List<Line> among) {
    double all = components.stream().mapToDouble(component -> sum(component.points(), among)).sum();
    return Text.format("%.1f", all == 0 ? 0 : 100 * sum(points, among) / all);
  }

  private static double sum(ToDoubleFunction<JobId> points, List<Line> among) {
    return among.stream().map(Line::job).mapToDouble(points).map(Math::abs).sum();
  }

  private String row(
      String start, Function<Component, ?> ofComponent, BiFunction<Component, Term, ?> ofTerm) {
    StringBuilder row = new StringBuilder(start);
    for (Component component : components) {
      StringJoiner terms =
          new StringJoiner(":", " " + Text.right(ofComponent.apply(component), 5) + "(", ")");
      component.terms().forEach(term -> terms.add(Text.right(ofTerm.apply(component, term), 5)));
      row.append(terms.setEmptyValue(""));
    }
    return row.toString();
  }
}
