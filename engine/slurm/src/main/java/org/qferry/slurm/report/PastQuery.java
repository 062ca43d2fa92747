package org.qferry.slurm.report;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Past;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.AccountedRun;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.status.AccountedJobs;
import org.qferry.slurm.status.JobHistory;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.RunQueries;
import org.qferry.slurm.status.TrackedJob;

/**
 * Ended jobs: from slurmdbd, or without it those that the controller and the records still have.
 */
record PastQuery(
    Slurm slurm, ClusterSite site, Listing listing, RunQueries runs, boolean hasLogs, Instant now) {
  /** The controller's clock may be ahead. */
  private static final Duration CLOCKS_DIFFER = Duration.ofMinutes(5);

  Past answer(Past.Query query) throws IOException {
    boolean hasAccounting = site.config().hasAccounting();
    List<Past.Ended> jobs = new ArrayList<>(hasAccounting ? accounted(query) : remembered(query));
    jobs.sort(Comparator.comparing(each -> each.job().ending().orElseThrow().at()));
    return new Past(jobs, hasAccounting, caveat(query));
  }

  private Optional<String> caveat(Past.Query query) {
    if (!site.config().hasAccounting() && !hasLogs) {
      return Optional.of(
          "Slurm runs without slurmdbd, and only a shared server keeps logs, so jobs that Slurm has forgotten may be missing");
    }
    return Optional.of(
            "other users' jobs may be missing, since Slurm keeps them private (PrivateData in slurm.conf)")
        .filter(
            text ->
                site.config().hidesJobs()
                    && !query.callersOnly()
                    && query.numbers().isEmpty()
                    && !slurm.caller().account().isRoot());
  }

  private List<Past.Ended> remembered(Past.Query query) throws IOException {
    List<Past.Ended> jobs = new ArrayList<>();
    for (TrackedJob tracked : listing.all()) {
      listing.oldNumbers().shown(tracked.jobs().toList()).stream()
          .filter(job -> job.ending().filter(end -> !end.at().isBefore(query.since())).isPresent())
          .forEach(job -> jobs.add(new Past.Ended(job, JobHistory.history(tracked, job))));
    }
    return jobs;
  }

  private List<Past.Ended> accounted(Past.Query query) throws IOException {
    List<AccountedRun> ended =
        new ArrayList<>(
            runs.withTrueCodes(
                runs.ended(query, now.plus(CLOCKS_DIFFER)).stream()
                    .filter(run -> listing.maySee(run.row()))
                    .toList()));
    ended.sort(
        Comparator.comparing((AccountedRun run) -> run.row().submitted())
            .thenComparing(run -> run.row().end().orElseThrow()));
    Map<Long, List<AccountedRun>> byNumber =
        ended.stream().collect(Collectors.groupingBy(run -> run.row().ownNumber()));
    Set<JobId> unfinished = new HashSet<>();
    if (ended.stream().anyMatch(AccountedRun::mayBeRequeued)) {
      listing.unfinished().stream()
          .flatMap(TrackedJob::jobs)
          .filter(job -> !job.isFinished())
          .forEach(job -> unfinished.add(job.id()));
    }
    AccountedJobs assembler = new AccountedJobs(slurm, site, listing);
    List<Past.Ended> jobs = new ArrayList<>();
    for (List<AccountedRun> own : byNumber.values()) {
      int first = 0;
      for (int at = 0; at < own.size(); at++) {
        AccountedRun run = own.get(at);
        boolean goesOn =
            at + 1 < own.size()
                ? own.get(at + 1).isLaterThan(run)
                : unfinished.contains(run.ids().get(0));
        if (run.row().hasEnded() && !(run.mayBeRequeued() && goesOn)) {
          List<AccountedRun> life = own.subList(first, at + 1);
          run.ids().stream()
              .filter(id -> !assembler.isStandIn(run, id))
              .map(id -> assembler.withHistory(life, id))
              .forEach(
                  each -> jobs.add(new Past.Ended(assembler.asListed(each.job()), each.history())));
          first = at + 1;
        }
      }
    }
    return jobs;
  }
}
