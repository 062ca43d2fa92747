package org.qferry.slurm.status;

import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.qferry.model.job.Allocation;
import org.qferry.model.user.Account;
import org.qferry.slurm.command.Slurm;
import org.qferry.slurm.record.DeferredEntries;
import org.qferry.slurm.record.RecordFolder;
import org.qferry.slurm.record.Row;
import org.qferry.slurm.sharing.QueueAnswers;
import org.qferry.slurm.sharing.RecentAnswers;
import org.qferry.slurm.site.Config;

/**
 * What one account's commands have found out, and need not ask again. Accounts share none, since
 * each may see different jobs.
 */
public final class UserCache {
  /** Slurm does not tell an owner's home. */
  public interface Accounts {
    Optional<Account> inFull(Account owner);
  }

  private final Accounts accounts;
  private final BiFunction<Account, String, DeferredEntries> deferred;
  private final Map<List<String>, RecordFolder> folders = new ConcurrentHashMap<>();
  private final Map<Start, List<Allocation.Share>> layouts = new ConcurrentHashMap<>();
  private final QueueQuery query = new QueueQuery();
  private final AssembledJobs assembled = new AssembledJobs(this);
  private final QueueAnswers recentRows = new QueueAnswers(query);
  private final RecentAnswers<Listing.Question, JobLoader.Found> recentListings =
      new RecentAnswers<>();
  private final Accounting accounting = new Accounting();
  private final OldNumbers.Known carried = new OldNumbers.Known();

  /** The tags of finished jobs whose spare folders have been searched. */
  private final Set<String> searched = ConcurrentHashMap.newKeySet();

  /** What a job holds does not change while it runs. */
  private record Start(long ownNumber, Optional<Instant> at) {
    Start(Row row) {
      this(row.ownNumber(), row.start());
    }
  }

  /**
   * @param deferred those of an owner in a cluster, which all who may read them share
   */
  public UserCache(Accounts accounts, BiFunction<Account, String, DeferredEntries> deferred) {
    this.accounts = accounts;
    this.deferred = deferred;
  }

  public RecordFolder folder(Account owner, Config config) {
    return folders.computeIfAbsent(
        List.of(owner.user(), owner.home(), config.clusterName()),
        key ->
            new RecordFolder(
                owner, config.clusterName(), deferred.apply(owner, config.clusterName())));
  }

  Optional<RecordFolder> folderOfOwner(Row row, Config config) {
    return accounts.inFull(row.owner()).map(owner -> folder(owner, config));
  }

  Collection<RecordFolder> folders() {
    return folders.values();
  }

  /** Those of the last whole listing. */
  AssembledJobs assembled() {
    return assembled;
  }

  QueueAnswers recentRows() {
    return recentRows;
  }

  RecentAnswers<Listing.Question, JobLoader.Found> recentListings() {
    return recentListings;
  }

  /** What the controller has of one job or array, or of all. */
  List<Row> queue(Slurm slurm, OptionalLong number) throws IOException {
    return query.rows(slurm, number);
  }

  /** Makes at most one call, and none unless one of the rows has started since the last. */
  void learnLayouts(Slurm slurm, List<Row> rows, OptionalLong number) throws IOException {
    List<Row> unknown =
        rows.stream()
            .filter(row -> !row.isWaiting() && !row.hasEnded() && !row.state().equals("COMPLETING"))
            .filter(row -> !layouts.containsKey(new Start(row)))
            .toList();
    if (unknown.isEmpty()) {
      return;
    }
    Map<Long, List<Allocation.Share>> found =
        JobQueries.layouts(
            slurm, unknown.size() == 1 ? OptionalLong.of(unknown.get(0).ownNumber()) : number);
    if (number.isEmpty()) {
      layouts.keySet().retainAll(rows.stream().map(Start::new).collect(Collectors.toSet()));
    }
    unknown.forEach(
        row -> layouts.put(new Start(row), found.getOrDefault(row.ownNumber(), List.of())));
  }

  List<Allocation.Share> layout(Row row) {
    return layouts.getOrDefault(new Start(row), List.of());
  }

  QueueQuery query() {
    return query;
  }

  OldNumbers.Known carried() {
    return carried;
  }

  Accounting accounting() {
    return accounting;
  }

  Set<String> searched() {
    return searched;
  }
}
