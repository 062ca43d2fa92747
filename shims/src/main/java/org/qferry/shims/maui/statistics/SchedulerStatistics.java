package org.qferry.shims.maui.statistics;

import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiNode;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/** {@code showstats} for the whole cluster. */
record SchedulerStatistics(Showstats all) {
  private static final String UNKNOWN = "<N/A>";

  void print() {
    ShimCall call = all.call();
    List<MauiNode> nodes =
        MauiNode.all(call.cluster()).stream()
            .filter(node -> node.isUp() || node.dedicated() > 0)
            .toList();
    int processors = nodes.stream().mapToInt(node -> node.node().cpus()).sum();
    Duration period = Duration.ofSeconds(all.now().getEpochSecond() - all.since().getEpochSecond());
    double offered = (double) processors * (double) period.toSeconds();
    call.println("");
    if (call.has("-v")) {
      call.println("current scheduler time: " + Text.ctime(call.now()) + "\n");
    }
    call.printLine(
        "maui active for   %11s  stats initialized on %s\n",
        MauiText.time(period), MauiText.date(all.since(), call));
    printJobs();
    call.printLine(
        "\nDedicated/Total ProcHours:     %9.2f/%-9.2f (%.3f%%)\n",
        dedicated() / 3600, offered / 3600, Showstats.percent(dedicated(), offered));
    printPart(
        "Current Active/Total Procs:",
        nodes.stream().mapToInt(MauiNode::dedicated).sum(),
        processors);
    if (call.has("-v") && processors != nodes.size()) {
      printPart(
          "Current Active/Total Nodes:",
          nodes.stream().filter(node -> node.dedicated() > 0).count(),
          nodes.size());
    }
    call.println("");
    OptionalDouble accuracy =
        all.ended().stream().mapToDouble(job -> 100 * job.accuracy()).average();
    printPercentage("Avg WallClock Accuracy:", accuracy);
    printPercentage("Avg Job Proc Efficiency:", JobUse.efficiency(all.ended()));
    printBacklog(processors, offered);
  }

  private void printJobs() {
    List<JobUse> ended = all.ended();
    List<MauiJob> waiting = all.unfinished().stream().filter(job -> job.job().isWaiting()).toList();
    printPart(
        "Eligible/Idle Jobs:",
        waiting.stream().filter(job -> !job.isBlocked()).count(),
        waiting.size());
    all.call().printLine("Active Jobs:                   %9d", all.active().size());
    printPart(
        "Successful/Completed Jobs:",
        ended.stream().filter(JobUse::isSuccessful).count(),
        ended.size());
    all.call()
        .printLine(
            "Avg/Max QTime (Hours):         %9.2f/%-9.2f",
            JobUse.average(ended, JobUse::waited) / 3600,
            JobUse.most(ended, JobUse::waited) / 3600);
    all.call()
        .printLine(
            "Avg/Max XFactor:               %9.2f/%-9.2f",
            JobUse.average(ended, JobUse::expansion), JobUse.most(ended, JobUse::expansion));
  }

  /**
   * What the eligible jobs will take if they are like the past ones; and what has waited on
   * average.
   */
  private void printBacklog(int processors, double offered) {
    if (all.ended().isEmpty() || dedicated() == 0 || offered == 0) {
      all.call().printLine("Est/Avg Backlog (Hours):        %8s/%-8s", UNKNOWN, UNKNOWN);
      return;
    }
    double asked =
        all.unfinished().stream()
            .filter(job -> job.job().isWaiting() && !job.isBlocked())
            .mapToDouble(job -> (double) job.processors() * (double) job.walltime().toSeconds())
            .sum();
    all.call()
        .printLine(
            "Est/Avg Backlog (Hours):        %8.2f/%-8.2f",
            asked
                * JobUse.average(all.ended(), JobUse::accuracy)
                / (dedicated() / offered * 3600 * processors),
            JobUse.sum(all.ended(), job -> job.requested() * job.waited()) / offered / 3600);
  }

  /** The processor-seconds that jobs have held within the period. */
  private double dedicated() {
    return JobUse.sum(all.ended(), job -> held(job.processors(), job.started(), job.ended()))
        + all.active().stream()
            .mapToDouble(
                job ->
                    held(
                        job.processors(),
                        job.started().orElseThrow().getEpochSecond(),
                        all.now().getEpochSecond()))
            .sum();
  }

  private double held(int processors, long from, long to) {
    return (double) processors
        * (double) Math.max(0, to - Math.max(from, all.since().getEpochSecond()));
  }

  private void printPart(String title, long part, long whole) {
    all.call()
        .printLine(
            "%-31s%9d/%-9d (%.3f%%)",
            title, part, whole, Showstats.percent((double) part, (double) whole));
  }

  private void printPercentage(String title, OptionalDouble value) {
    all.call()
        .printLine(
            "%-31s%9s",
            title, value.isPresent() ? Text.format("%.3f%%", value.getAsDouble()) : UNKNOWN);
  }
}
