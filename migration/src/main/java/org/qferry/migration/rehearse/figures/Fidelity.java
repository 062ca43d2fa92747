package org.qferry.migration.rehearse.figures;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.qferry.scheduler.replay.Outcomes;

/**
 * How close the replay under the old policy comes to the log.
 *
 * @param waitsAgreePercent of the jobs that ran, those whose replayed wait is within ten minutes or
 *     a quarter of the logged one
 * @param waitErrorSeconds between the two waits of a job
 * @param utilisationErrorPoints the mean distance between the two curves, in percentage points
 * @param jobsTurnedAway ran in life, and not in the replay
 */
public record Fidelity(
    Grade grade,
    double waitsAgreePercent,
    WaitTimes.Spread waitErrorSeconds,
    double utilisationErrorPoints,
    int jobsTurnedAway) {
  private static final long TOLERANCE_SECONDS = 600;

  /** How far the replay can be trusted. */
  public enum Grade {
    CLOSE,
    ROUGH,
    FAR
  }

  static Fidelity of(Rehearsal rehearsal, TimeSeries timeline, WaitTimes waits) {
    LoggedOldNew<Rehearsal.Course> courses = rehearsal.courses();
    int[] ran =
        IntStream.range(0, rehearsal.jobs().size())
            .filter(job -> rehearsal.jobs().get(job).ran())
            .toArray();
    int[] replayed =
        Arrays.stream(ran)
            .filter(job -> courses.old().start().applyAsLong(job) != Outcomes.NEVER)
            .toArray();
    IntToLongFunction error =
        job ->
            Math.abs(
                rehearsal.waitOf(job, courses.old()) - rehearsal.waitOf(job, courses.logged()));
    long agreeing =
        Arrays.stream(replayed)
            .filter(
                job -> error.applyAsLong(job) <= tolerance(rehearsal.waitOf(job, courses.logged())))
            .count();
    double percent = Summary.percent((double) agreeing, ran.length);
    // Most jobs start at once on many sites, so agreement on those alone shows little.
    long mean = waits.overall().seconds().logged().mean();
    long replayedMean = waits.overall().seconds().old().mean();
    boolean meansAgree = Math.abs(replayedMean - mean) <= tolerance(mean);
    boolean meansAlike =
        meansAgree || Math.max(mean, replayedMean) <= 2 * Math.min(mean, replayedMean);
    List<Double> logged = timeline.utilisation().logged();
    double distance =
        IntStream.range(0, logged.size())
            .mapToDouble(i -> Math.abs(logged.get(i) - timeline.utilisation().old().get(i)))
            .sum();
    return new Fidelity(
        percent >= 80 && meansAgree
            ? Grade.CLOSE
            : meansAlike && (percent >= 50 || meansAgree) ? Grade.ROUGH : Grade.FAR,
        percent,
        WaitTimes.Spread.of(Arrays.stream(replayed).mapToLong(error)),
        Summary.percent(distance / 100, logged.size()),
        ran.length - replayed.length);
  }

  private static long tolerance(long wait) {
    return Math.max(TOLERANCE_SECONDS, wait / 4);
  }
}
