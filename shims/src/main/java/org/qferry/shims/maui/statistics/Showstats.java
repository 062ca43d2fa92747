package org.qferry.shims.maui.statistics;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.model.cluster.Past;
import org.qferry.model.site.policy.Scope;
import org.qferry.shims.call.Complaint;
import org.qferry.shims.call.ShimCall;
import org.qferry.shims.maui.view.MauiJob;
import org.qferry.shims.maui.view.MauiRights;
import org.qferry.shims.torque.log.AccountingLog;

/**
 * {@code showstats}. Maui counted from when it was last told to; this counts the jobs that have
 * ended in the last days.
 *
 * @param since the start of those days, or the arrival of the first job if that is later
 */
public record Showstats(
    ShimCall call, Instant since, List<JobUse> ended, List<MauiJob> unfinished) {
  private static final Map<String, Scope.Dimension> KINDS =
      Map.of(
          "-u",
          Scope.Dimension.USER,
          "-g",
          Scope.Dimension.GROUP,
          "-a",
          Scope.Dimension.ACCOUNT,
          "-c",
          Scope.Dimension.QUEUE,
          "-q",
          Scope.Dimension.QOS);

  public static int run(ShimCall call) throws Complaint, IOException {
    MauiRights.require(MauiRights.maySeeAll(call), call);
    Optional<Scope.Dimension> kind =
        call.options().names().stream().filter(KINDS::containsKey).findFirst().map(KINDS::get);
    if (kind.isEmpty() && !call.operands().isEmpty()) {
      throw call.misuse("a name needs one of -a, -c, -g, -q and -u");
    }
    Instant now = call.now().toInstant();
    Instant earliest = now.minus(Past.RECENT);
    List<JobUse> ended = ended(call, earliest);
    List<MauiJob> unfinished = MauiJob.all(call.cluster());
    Instant first =
        Stream.concat(
                ended.stream()
                    .map(job -> Instant.ofEpochSecond(Math.min(job.queued(), job.started()))),
                unfinished.stream().map(MauiJob::submitted))
            .reduce(now, (a, b) -> a.isBefore(b) ? a : b);
    Showstats statistics =
        new Showstats(call, Collections.max(List.of(earliest, first)), ended, unfinished);
    if (kind.isPresent()) {
      new CredentialStatistics(statistics, kind.get()).print();
    } else {
      new SchedulerStatistics(statistics).print();
    }
    return 0;
  }

  private static List<JobUse> ended(ShimCall call, Instant since) throws IOException {
    Optional<Past> past =
        call.cluster()
            .reports()
            .map(reports -> reports.ended(new Past.Query(since, Set.of(), false)));
    past.flatMap(Past::caveat).ifPresent(why -> call.err().println("showstats: " + why));
    List<JobUse> jobs = new ArrayList<>();
    if (past.filter(Past::isFromAccounting).isEmpty()) {
      Map<String, Boolean> visible = new HashMap<>();
      AccountingLog.read(
          call.cluster().home(),
          call.now().toInstant(),
          Past.RECENT.toDays(),
          line ->
              JobUse.inLog(line)
                  .filter(
                      job ->
                          past.isEmpty()
                              || visible.computeIfAbsent(
                                  job.name(Scope.Dimension.USER), call::maySeeLogsOf))
                  .ifPresent(jobs::add));
    }
    Set<String> logged = jobs.stream().map(JobUse::id).collect(Collectors.toSet());
    past.map(its -> its.jobs().stream().map(Past.Ended::job))
        .orElseGet(() -> call.cluster().jobs().stream())
        .filter(job -> job.isFinished() && job.run().isPresent())
        .map(JobUse::of)
        .filter(job -> !logged.contains(job.id()))
        .forEach(jobs::add);
    jobs.removeIf(job -> job.ended() < since.getEpochSecond());
    return jobs;
  }

  Instant now() {
    return call.now().toInstant();
  }

  List<MauiJob> active() {
    return unfinished.stream().filter(job -> job.job().isRunning()).toList();
  }

  static double percent(double part, double whole) {
    return whole == 0 ? 0 : 100 * part / whole;
  }
}
