package org.qferry.shims.maui.list;

import java.time.Instant;
import java.util.Optional;
import org.qferry.model.cluster.Cluster;
import org.qferry.model.job.Forecast;
import org.qferry.model.job.RefusedException;
import org.qferry.model.text.English;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.Invocation;
import org.qferry.shims.call.Teaching;
import org.qferry.shims.maui.view.MauiClient;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiSyntax;
import org.qferry.shims.maui.view.MauiText;
import org.qferry.shims.text.Text;

/** {@code showstart}. */
public final class Showstart {
  public static final MauiSyntax SYNTAX = new MauiSyntax("JOBID", "", "", 1);

  private Showstart() {}

  public static int run(Invocation call, Cluster cluster) throws Complaint {
    String name = SYNTAX.parse(call).operands().get(0);
    MauiJob job =
        MauiJob.named(name, cluster).stream()
            .filter(
                found ->
                    cluster.maySee(call.caller(), found.job())
                        || MauiClient.maySeeAll(call, cluster))
            .findFirst()
            .orElseThrow(() -> MauiText.failure(call, MauiText.noSuchJob(name)));
    Teaching.show(call, "squeue", "--start", "--jobs=" + Teaching.id(job.job().id()));
    Instant start =
        job.started()
            .or(() -> promised(job, cluster))
            .or(() -> estimated(job, cluster))
            .orElseThrow(
                () ->
                    MauiText.failure(
                        call, "cannot determine start time for job '" + job.name() + "'"));
    Instant end = start.plus(job.walltime());
    call.out()
        .println(
            "job "
                + job.name()
                + " requires "
                + English.counted(job.processors(), "proc")
                + " for "
                + MauiText.time(job.walltime()));
    call.out()
        .println(
            "Earliest start in "
                + Text.right(MauiText.until(start, call), 16)
                + " on "
                + MauiText.date(start, call));
    call.out()
        .println(
            "Earliest completion in "
                + Text.right(MauiText.until(end, call), 11)
                + " on "
                + MauiText.date(end, call));
    call.out().println("Best Partition: DEFAULT\n");
    return 0;
  }

  private static Optional<Instant> promised(MauiJob job, Cluster cluster) {
    return cluster.schedule().waiting().stream()
        .filter(entry -> entry.job().equals(job.job().id()))
        .flatMap(entry -> entry.promised().flatMap(Forecast::start).stream())
        .findFirst();
  }

  private static Optional<Instant> estimated(MauiJob job, Cluster cluster) {
    try {
      return cluster.explain(job.job().id()).forecast().flatMap(Forecast::start);
    } catch (RefusedException endedMeanwhile) {
      return Optional.empty();
    }
  }
}
