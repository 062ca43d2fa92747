package org.qferry.shims.maui.list;

import java.time.Instant;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.RefusedException;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.maui.view.MauiText;

/** {@code showstart}. */
public final class Showstart {

  private Showstart() {}

  public static int run(ShimCall call) throws Complaint {
    String name = call.operands().get(0);
    MauiJob job =
        MauiJob.named(name, call.cluster()).stream()
            .filter(MauiRights.visible(call))
            .findFirst()
            .orElseThrow(() -> MauiText.failure(call, MauiText.noSuchJob(name)));
    String unknown = "cannot determine start time for job '" + job.name() + "'";
    Instant start =
        job.started()
            .or(() -> promised(job, call.cluster()))
            .or(() -> estimated(job, call.cluster()))
            .orElseThrow(() -> MauiText.failure(call, unknown));
    String processors = English.counted(job.processors(), "proc");
    call.printLine(
        "job %s requires %s for %s", job.name(), processors, MauiText.time(job.walltime()));
    printTime(call, "Earliest start in %16s on %s", start);
    printTime(call, "Earliest completion in %11s on %s", start.plus(job.walltime()));
    call.println("Best Partition: DEFAULT\n");
    return 0;
  }

  private static void printTime(ShimCall call, String layout, Instant time) {
    call.printLine(layout, MauiText.until(time, call), MauiText.date(time, call));
  }

  private static Optional<Instant> promised(MauiJob job, Cluster cluster) {
    return cluster.plans().waiting().stream()
        .filter(entry -> entry.job().equals(job.job().id()))
        .findFirst()
        .flatMap(Schedule.Entry::promised)
        .flatMap(Forecast::start);
  }

  private static Optional<Instant> estimated(MauiJob job, Cluster cluster) {
    try {
      return cluster.explain(job.job().id()).forecast().flatMap(Forecast::start);
    } catch (RefusedException endedMeanwhile) {
      return Optional.empty();
    }
  }
}
