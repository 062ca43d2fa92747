package org.qferry.shims.lsf.accounting;

import java.io.PrintStream;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import org.qferry.dialects.lsf.accounting.FinishRecord;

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

  void add(FinishRecord job) {
    done += job.succeeded() ? 1 : 0;
    cpu.accept(cpu(job));
    waits.accept((double) waited(job));
    turnarounds.accept((double) turnaround(job));
    hogFactors.accept(hogFactor(job));
  }

  boolean isEmpty() {
    return cpu.getCount() == 0;
  }

  void print(PrintStream out) {
    out.printf(
        """

        SUMMARY:      ( time unit: second )\s
         Total number of done jobs: %7d      Total number of exited jobs: %5d
         Total CPU time consumed: %9.1f      Average CPU time consumed: %7.1f
         Maximum CPU time of a job: %7.1f      Minimum CPU time of a job: %7.1f
         Total wait time in queues: %7.1f
         Average wait time in queue: %6.1f
         Maximum wait time in queue: %6.1f      Minimum wait time in queue: %6.1f
         Average turnaround time: %9.0f (seconds/job)
         Maximum turnaround time: %9.0f      Minimum turnaround time: %9.0f
         Average hog factor of a job: %5.2f ( cpu time / turnaround time )
         Maximum hog factor of a job: %5.2f      Minimum hog factor of a job: %5.2f

        """,
        done,
        cpu.getCount() - done,
        cpu.getSum(),
        cpu.getAverage(),
        cpu.getMax(),
        cpu.getMin(),
        waits.getSum(),
        waits.getAverage(),
        waits.getMax(),
        waits.getMin(),
        turnarounds.getAverage(),
        turnarounds.getMax(),
        turnarounds.getMin(),
        hogFactors.getAverage(),
        hogFactors.getMax(),
        hogFactors.getMin());
  }
}
