package org.qferry.migration.rehearse.figures;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.qferry.migration.history.History;
import org.qferry.migration.history.LoggedJob;
import org.qferry.model.site.Node;
import org.qferry.model.site.Site;
import org.qferry.scheduler.replay.JobProblem;

/**
 * All the figures of a rehearsal.
 *
 * @param jobsRead {@code jobsReplayed} and {@code jobsRefused} together
 * @param jobsRefused those that the new site refuses, or takes and never starts
 * @param jobsNeverStarted the part of {@code jobsRefused} that it takes
 * @param jobsCutShort the part of {@code jobsReplayed} that it ends early
 * @param jobsWithdrawn the part of {@code jobsReplayed} that was removed, in life, before it ran
 * @param oldCauses what the old site's files do to jobs that ran in life
 */
public record Summary(
    int jobsRead,
    int jobsReplayed,
    int jobsRefused,
    int jobsNeverStarted,
    int jobsCutShort,
    int jobsWithdrawn,
    History.Lines lines,
    String from,
    String to,
    boolean siteInferred,
    Cluster oldSite,
    Cluster newSite,
    List<Cause> causes,
    List<Cause> oldCauses,
    Fidelity fidelity,
    LoggedOldNew<Double> utilisationPercent,
    WaitTimes waits,
    TimeSeries timeline,
    List<Gap> notModelled,
    List<Unreadable> unreadable) {

  /** A site in brief. */
  public record Cluster(String name, int nodes, long cpus, int queues, long preemptions) {
    static Cluster of(Rehearsal.Side side) {
      return new Cluster(
          side.name(),
          side.site().nodes().size(),
          Summary.cpus(side.site()),
          side.site().queues().size(),
          side.outcomes().preemptions());
    }
  }

  /** A line or a file that is left out. */
  public record Unreadable(@Nullable SourceLine place, String cause) {}

  public static Summary of(Rehearsal rehearsal) {
    List<LoggedJob> jobs = rehearsal.jobs();
    List<Cause> causes = Cause.of(rehearsal, rehearsal::problem);
    int refused =
        count(causes, JobProblem.Kind.REFUSED) + count(causes, JobProblem.Kind.NEVER_STARTS);
    TimeSeries timeline = TimeSeries.of(rehearsal);
    WaitTimes waits = WaitTimes.of(rehearsal);
    return new Summary(
        jobs.size(),
        jobs.size() - refused,
        refused,
        count(causes, JobProblem.Kind.NEVER_STARTS),
        count(causes, JobProblem.Kind.CUT_SHORT),
        (int)
            IntStream.range(0, jobs.size())
                .filter(job -> !jobs.get(job).ran() && rehearsal.problem(job).isEmpty())
                .count(),
        rehearsal.history().lines(),
        Instant.ofEpochSecond(jobs.get(0).eligible()).toString(),
        Instant.ofEpochSecond(jobs.stream().mapToLong(LoggedJob::ended).max().orElseThrow())
            .toString(),
        rehearsal.inferred(),
        Cluster.of(rehearsal.old()),
        Cluster.of(rehearsal.slurm()),
        causes,
        Cause.of(
            rehearsal,
            job -> rehearsal.old().outcomes().problem(job).filter(it -> jobs.get(job).ran())),
        Fidelity.of(rehearsal, timeline, waits),
        timeline
            .utilisation()
            .map(
                steps ->
                    percent(steps.stream().mapToDouble(step -> step / 100).sum(), steps.size())),
        waits,
        timeline,
        rehearsal.gaps(),
        rehearsal.history().problems().stream()
            .map(
                problem ->
                    new Unreadable(SourceLine.of(Optional.of(problem.place())), problem.message()))
            .toList());
  }

  private static int count(List<Cause> causes, JobProblem.Kind kind) {
    return causes.stream().filter(cause -> cause.kind() == kind).mapToInt(Cause::jobs).sum();
  }

  static long cpus(Site site) {
    return Math.max(1, site.nodes().stream().mapToLong(Node::cpus).sum());
  }

  /** To one decimal place. */
  static double percent(double part, int whole) {
    return whole == 0 ? 0 : Math.round(1000 * part / whole) / 10.0;
  }
}
