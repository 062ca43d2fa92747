package org.qferry.shims.lsf.accounting;

import java.io.PrintStream;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import org.qferry.dialects.lsf.accounting.FinishRecord;
import org.qferry.shims.text.Text;

/** The summary that ends {@code bacct}'s report. Times are in seconds. */
final class Totals {
  private final DoubleSummaryStatistics cpu = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics waits = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics turnarounds = new DoubleSummaryStatistics();
  private final DoubleSummaryStatistics hogFactors = new DoubleSummaryStatistics();
  private long done;

  static double cpu(FinishRecord job) {
    return job.usage().cpuTime().toMillis() / 1000.0;
  }

  static long waited(FinishRecord job) {
    return Duration.between(job.submitted(), job.started().orElse(job.ended())).toSeconds();
  }

  static long turnaround(FinishRecord job) {
    return Duration.between(job.submitted(), job.ended()).toSeconds();
  }

  static double hogFactor(FinishRecord job) {
    return turnaround(job) <= 0 ? 0 : cpu(job) / turnaround(job);
  }

  /** A job that never ran is known to have used nothing. */
  private static boolean isMeasured(FinishRecord job) {
    return job.started().isEmpty() || job.usage().isMeasured();
  }

  static String ifMeasured(FinishRecord job, String figure) {
    return isMeasured(job) ? figure : "-";
  }

  void add(FinishRecord job) {
    done += job.succeeded() ? 1 : 0;
    waits.accept((double) waited(job));
    turnarounds.accept((double) turnaround(job));
    if (isMeasured(job)) {
      cpu.accept(cpu(job));
      hogFactors.accept(hogFactor(job));
    }
  }

  boolean isEmpty() {
    return waits.getCount() == 0;
  }

  /** How many jobs are missing from the figures for CPU time. */
  long unmeasured() {
    return waits.getCount() - cpu.getCount();
  }

  private String ofCpu(String layout, double figure) {
    return cpu.getSum() == 0 && unmeasured() > 0 ? "-" : Text.format(layout, figure);
  }

  void print(PrintStream out) {
    out.printf(
        """

        SUMMARY:      ( time unit: second )\s
         Total number of done jobs: %7d      Total number of exited jobs: %5d
         Total CPU time consumed: %9s      Average CPU time consumed: %7s
         Maximum CPU time of a job: %7s      Minimum CPU time of a job: %7s
         Total wait time in queues: %7.1f
         Average wait time in queue: %6.1f
         Maximum wait time in queue: %6.1f      Minimum wait time in queue: %6.1f
         Average turnaround time: %9.0f (seconds/job)
         Maximum turnaround time: %9.0f      Minimum turnaround time: %9.0f
         Average hog factor of a job: %5s ( cpu time / turnaround time )
         Maximum hog factor of a job: %5s      Minimum hog factor of a job: %5s

        """,
        done,
        waits.getCount() - done,
        ofCpu("%.1f", cpu.getSum()),
        ofCpu("%.1f", cpu.getAverage()),
        ofCpu("%.1f", cpu.getMax()),
        ofCpu("%.1f", cpu.getMin()),
        waits.getSum(),
        waits.getAverage(),
        waits.getMax(),
        waits.getMin(),
        turnarounds.getAverage(),
        turnarounds.getMax(),
        turnarounds.getMin(),
        ofCpu("%.2f", hogFactors.getAverage()),
        ofCpu("%.2f", hogFactors.getMax()),
        ofCpu("%.2f", hogFactors.getMin()));
  }
}
