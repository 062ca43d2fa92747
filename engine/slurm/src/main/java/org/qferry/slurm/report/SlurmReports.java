package org.qferry.slurm.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.qferry.model.JobId;
import org.qferry.model.cluster.Past;
import org.qferry.model.cluster.Reports;
import org.qferry.model.cluster.Schedule;
import org.qferry.model.job.Job;
import org.qferry.model.job.Refusal;
import org.qferry.model.job.RefusedException;
import org.qferry.model.report.FairShare;
import org.qferry.model.report.NodeLoad;
import org.qferry.model.report.PriorityTerms;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.log.LogWriter;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.site.ClusterSite;
import org.qferry.slurm.status.Listing;
import org.qferry.slurm.status.OldNumbers;
import org.qferry.slurm.status.RunQueries;
import org.qferry.slurm.status.UserCache;

/** Slurm's own data, asked for with the caller's rights, so that its PrivateData holds. */
public record SlurmReports(
    Slurm slurm,
    ClusterSite site,
    Listing listing,
    UserCache userCache,
    LogWriter logs,
    Instant now)
    implements Reports {
  @Override
  public Schedule plans() {
    try {
      return listing
          .oldNumbers()
          .shown(
              new Schedule(
                  PlannedStarts.of(slurm, listing.unfinished(), now),
                  ReservationQuery.read(slurm, site),
                  Map.of()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<JobId, String> blocked() {
    try {
      OldNumbers numbers = listing.oldNumbers().ofAllUnfinished();
      Map<JobId, String> blocked = new LinkedHashMap<>();
      BlockedJobs.of(slurm, waiting()).forEach((id, why) -> blocked.put(numbers.shown(id), why));
      return blocked;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<Job> withQuotas(List<Job> jobs) {
    try {
      return QuotaReasons.of(jobs, listing.unfinished(), site.site());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, NodeLoad> loads() {
    try {
      return LoadQuery.read(slurm, site.site());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public FairShare fairShare() throws RefusedException {
    if (!site.config().hasAccounting()) {
      throw unavailable("Slurm keeps no account of past use, since it runs without slurmdbd");
    }
    requireMultifactor("keeps no account of past use");
    try {
      return ShareQuery.read(slurm, site.config());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public PriorityTerms priorities() throws RefusedException {
    requireMultifactor("starts jobs in the order of their arrival");
    try {
      OldNumbers numbers = listing.oldNumbers().ofAllUnfinished();
      PriorityTerms terms = PriorityQuery.read(slurm, site.config(), waiting());
      return new PriorityTerms(
          terms.weights(),
          terms.jobs().stream()
              .map(
                  sum ->
                      new PriorityTerms.Sum(numbers.shown(sum.job()), sum.priority(), sum.points()))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Past ended(Past.Query query) {
    try {
      return new PastQuery(
              slurm,
              site,
              listing,
              new RunQueries(slurm, site.config(), userCache),
              logs.isShared(),
              now)
          .answer(
              new Past.Query(
                  query.since(),
                  query.numbers().stream()
                      .map(listing.oldNumbers()::toSlurm)
                      .collect(Collectors.toSet()),
                  query.callersOnly()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean showsLogsOf(String user) {
    Account caller = slurm.caller().account();
    return caller.isRoot()
        || caller.user().equals(user)
        || !(logs.arePrivate() || site.config().hidesJobs());
  }

  private List<Row> waiting() throws IOException {
    // An array's waiting elements share one row.
    Map<Long, Row> rows = new LinkedHashMap<>();
    listing.unfinished().stream()
        .flatMap(job -> job.elements().stream())
        .flatMap(each -> each.row().stream())
        .filter(Row::isWaiting)
        .forEach(row -> rows.putIfAbsent(row.ownNumber(), row));
    return List.copyOf(rows.values());
  }

  private void requireMultifactor(String otherwise) throws RefusedException {
    String type = site.config().values().getOrDefault("PriorityType", "");
    if (!site.config().hasMultifactorPriority()) {
      throw unavailable("Slurm " + otherwise + ", since its PriorityType is " + type);
    }
  }

  private static RefusedException unavailable(String cause) {
    return new RefusedException(new Refusal.Unavailable(cause));
  }
}
