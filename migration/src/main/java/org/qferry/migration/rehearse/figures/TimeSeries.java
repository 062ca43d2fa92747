package org.qferry.migration.rehearse.figures;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.qferry.migration.history.LoggedJob;
import org.qferry.scheduler.replay.Outcomes;

/**
 * The cluster over time, as means over equal steps. A job counts with the CPUs that it held in the
 * log.
 *
 * @param from in epoch seconds
 * @param utilisation percentages of the site's CPUs
 * @param queueLength eligible jobs that are waiting, and will run
 */
public record TimeSeries(
    long from,
    long stepSeconds,
    LoggedOldNew<List<Double>> utilisation,
    LoggedOldNew<List<Double>> queueLength) {
  private static final int STEPS = 300;

  static TimeSeries of(Rehearsal rehearsal) {
    List<LoggedJob> jobs = rehearsal.jobs();
    long from = jobs.get(0).eligible();
    long to =
        rehearsal.courses().inOrder().stream()
            .flatMapToLong(course -> IntStream.range(0, jobs.size()).mapToLong(course.end()))
            .reduce(from + 1, Math::max);
    long step = (to - from + STEPS - 1) / STEPS;
    LoggedOldNew<Rehearsal.Course> courses = rehearsal.courses();
    Function<Rehearsal.Course, Sums> busy =
        course ->
            new Sums(from, to, step)
                .of(jobs, course, course.start(), course.end(), LoggedJob::cpus);
    double oldCpus = (double) Summary.cpus(rehearsal.old().site());
    return new TimeSeries(
        from,
        step,
        new LoggedOldNew<>(
            busy.apply(courses.logged()).means(100 / oldCpus),
            busy.apply(courses.old()).means(100 / oldCpus),
            busy.apply(courses.slurm()).means(100.0 / Summary.cpus(rehearsal.slurm().site()))),
        courses.map(
            course ->
                new Sums(from, to, step)
                    .of(jobs, course, job -> jobs.get(job).eligible(), course.start(), job -> 1)
                    .means(1)));
  }

  /**
   * A quantity summed over each step, at a cost that does not depend on how many steps a job spans.
   */
  private static final class Sums {
    private final long from;
    private final long step;

    /** What comes in part-way through each step, and by how much the rate differs after it. */
    private final double[] within;

    private final double[] change;
    private final int steps;

    Sums(long from, long to, long step) {
      this.from = from;
      this.step = step;
      steps = (int) ((to - from + step - 1) / step);
      within = new double[steps + 1];
      change = new double[steps + 1];
    }

    Sums of(
        List<LoggedJob> jobs,
        Rehearsal.Course course,
        IntToLongFunction begin,
        IntToLongFunction end,
        ToIntFunction<LoggedJob> rate) {
      for (int job = 0; job < jobs.size(); job++) {
        if (course.start().applyAsLong(job) != Outcomes.NEVER) {
          changeAt(begin.applyAsLong(job), rate.applyAsInt(jobs.get(job)));
          changeAt(end.applyAsLong(job), -rate.applyAsInt(jobs.get(job)));
        }
      }
      return this;
    }

    private void changeAt(long time, double by) {
      int index = (int) ((time - from) / step);
      within[index] += by * (step - (time - from) % step) / step;
      change[index] += by;
    }

    List<Double> means(double scale) {
      List<Double> means = new ArrayList<>();
      double rate = 0;
      for (int i = 0; i < steps; i++) {
        means.add(Math.round((rate + within[i]) * scale * 10) / 10.0);
        rate += change[i];
      }
      return means;
    }
  }
}
