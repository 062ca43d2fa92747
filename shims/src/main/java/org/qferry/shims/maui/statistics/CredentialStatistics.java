package org.qferry.shims.maui.statistics;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.policy.FairshareTable;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.JobFacts;
import org.qferry.shims.text.Text;

/** {@code showstats} for each user, group, account, class or QOS, whoever held most first. */
record CredentialStatistics(Showstats all, Scope.Dimension kind) {
  private static final String NONE = "------";

  void print() {
    ShimCall call = all.call();
    Map<String, List<JobUse>> ended =
        all.ended().stream().collect(Collectors.groupingBy(job -> job.name(kind)));
    Map<String, List<MauiJob>> active =
        all.active().stream()
            .collect(
                Collectors.groupingBy(job -> JobUse.credentials(job.job()).getOrDefault(kind, "")));
    Map<String, Double> held = new TreeMap<>();
    active.keySet().forEach(name -> held.put(name, 0.0));
    ended.forEach((name, jobs) -> held.put(name, JobUse.sum(jobs, JobUse::dedicated)));
    held.keySet().removeIf(name -> name.isEmpty() || !call.selects(name));
    if (held.isEmpty()) {
      call.println("no " + MauiJob.kind(kind) + " statistics available");
      return;
    }
    Map<Scope, String> targets = FairshareTable.targets(call);
    call.println("statistics initialized " + MauiText.date(all.since(), call) + "\n");
    call.println(
        "         |------ Active ------|--------------------------------- Completed -----------------------------------|");
    call.printLine(
        "%-9s %4s %5s %9s %4s %6s %6s %6s %6s %6s %5s %6s %6s %6s %6s %6s",
        MauiJob.kind(kind),
        "Jobs",
        "Procs",
        "ProcHours",
        "Jobs",
        "  %  ",
        "PHReq",
        "  %  ",
        "PHDed",
        "  %  ",
        "FSTgt",
        "AvgXF",
        "MaxXF",
        "AvgQH",
        "Effic",
        "WCAcc");
    double requested = JobUse.sum(all.ended(), JobUse::requested);
    double dedicated = JobUse.sum(all.ended(), JobUse::dedicated);
    for (String name :
        held.keySet().stream()
            .sorted(Comparator.comparing(each -> -held.getOrDefault(each, 0.0)))
            .toList()) {
      call.println(
          ofActive(name, active.getOrDefault(name, List.of()))
              + ofEnded(
                  ended.getOrDefault(name, List.of()),
                  requested,
                  dedicated,
                  targets.getOrDefault(Scope.of(kind, name), "-----")));
    }
    call.println("\n");
  }

  /** Their hours are those that they have left. */
  private String ofActive(String name, List<MauiJob> jobs) {
    double left =
        jobs.stream()
            .mapToDouble(
                job ->
                    (double) job.processors()
                        * (double)
                            Math.max(
                                0,
                                job.walltime()
                                    .minus(JobFacts.elapsed(job.job(), all.now()))
                                    .toSeconds()))
            .sum();
    return Text.format(
        "%-9s %4d %5d %9.2f ",
        Text.plain(name),
        jobs.size(),
        jobs.stream().mapToInt(MauiJob::processors).sum(),
        left / 3600);
  }

  private String ofEnded(
      List<JobUse> jobs, double allRequested, double allDedicated, String target) {
    BiFunction<String, Double, String> cell =
        (layout, value) -> jobs.isEmpty() ? NONE : Text.format(layout, value);
    double requested = JobUse.sum(jobs, JobUse::requested);
    double dedicated = JobUse.sum(jobs, JobUse::dedicated);
    OptionalDouble efficiency = JobUse.efficiency(jobs);
    return Text.format(
        "%4s %6s %6s %6s %6s %6s %5.5s %6s %6s %6s %6s %6s",
        jobs.isEmpty() ? "----" : jobs.size(),
        cell.apply("%.2f", Showstats.percent(jobs.size(), all.ended().size())),
        cell.apply("%.1f", requested / 3600),
        cell.apply("%.2f", Showstats.percent(requested, allRequested)),
        cell.apply("%.1f", dedicated / 3600),
        cell.apply("%.2f", Showstats.percent(dedicated, allDedicated)),
        target,
        cell.apply("%.2f", Math.min(999.99, JobUse.average(jobs, JobUse::expansion))),
        cell.apply("%.2f", JobUse.most(jobs, JobUse::expansion)),
        cell.apply("%.2f", JobUse.average(jobs, JobUse::waited) / 3600),
        efficiency.isPresent() ? Text.format("%.2f", efficiency.getAsDouble()) : NONE,
        cell.apply("%.2f", 100 * JobUse.average(jobs, JobUse::accuracy)));
  }
}
