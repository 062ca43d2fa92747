package org.qferry.slurm.policy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.source.Origin;

/** The limits on jobs together that Slurm enforces, and where it keeps each. */
public final class LiveLimits {
  /** Where a limit is kept. */
  public sealed interface Keeper {
    record InDatabase(AccountingDatabase.Row row, AccountingDatabase.Column column)
        implements Keeper {}

    /** A pool of this name, which job_submit.lua has the jobs ask for. */
    record AsLicence(String name) implements Keeper {}

    record InTable(List<String> path) implements Keeper {}
  }

  private final Map<Counter, Long> limits = new LinkedHashMap<>();
  private final Map<Counter, List<Keeper>> keepers = new HashMap<>();
  private final Map<Scope, AccountingDatabase.Row> associations = new LinkedHashMap<>();

  /**
   * @param read the policy, as a site
   */
  public LiveLimits(LiveSlurm live, Site read) {
    addFromTable(read);
    for (AccountingDatabase.Row qos : live.database().qualities()) {
      List<Scope> partitions =
          live.policy().partitions().keySet().stream()
              .filter(name -> live.policy().setting(name, "QOS").equals(qos.get("Name")))
              .map(name -> Scope.of(Scope.Dimension.QUEUE, name))
              .toList();
      (partitions.isEmpty() ? List.of(Scope.of(Scope.Dimension.QOS, qos.get("Name"))) : partitions)
          .forEach(scope -> add(scope, qos, AccountingDatabase.OF_QOS));
    }
    for (AccountingDatabase.Row row : live.database().associations()) {
      scopeOf(row, live, read)
          .ifPresent(
              scope -> {
                associations.put(scope, row);
                // An account only hands its limits on each user down, and they list them as theirs.
                add(
                    scope,
                    row,
                    AccountingDatabase.OF_ASSOCIATION.stream()
                        .filter(
                            column -> column.each().isEmpty() || scope.isBy(Scope.Dimension.USER))
                        .toList());
              });
    }
  }

  /** Under Slurm's names. */
  public Map<Counter, Long> all() {
    return limits;
  }

  public Optional<Long> inDatabase(Counter counter) {
    return keepersOf(counter).stream()
        .flatMap(
            keeper ->
                keeper instanceof Keeper.InDatabase held
                    ? held.row().limit(held.column()).stream()
                    : Stream.empty())
        .min(Comparator.naturalOrder());
  }

  public List<Keeper> keepersOf(Counter counter) {
    return keepers.getOrDefault(counter, List.of());
  }

  /** That of a user in their default account, of an account, or of the whole cluster. */
  public Optional<AccountingDatabase.Row> association(Scope scope) {
    return Optional.ofNullable(associations.get(scope));
  }

  /** The counters that one for each user or group stands for. Any other stands for none. */
  public List<Counter> spelledOut(Counter each) {
    return associations.keySet().stream()
        .filter(scope -> !scope.equals(each.scope()) && scope.andWider().contains(each.scope()))
        .map(scope -> new Counter(scope, each.measure()))
        .toList();
  }

  private static Optional<Scope> scopeOf(AccountingDatabase.Row row, LiveSlurm live, Site read) {
    String user = row.get("User");
    String account = row.get("Account");
    if (!user.isEmpty()) {
      return live.user(user)
          .filter(known -> known.account().equals(account) && !user.equals("root"))
          .map(known -> Scope.of(Scope.Dimension.USER, user));
    } else if (account.equals("root")) {
      return Optional.of(new Scope(Map.of()));
    }
    boolean isProject = read.list(Policy.CHARGED_ACCOUNTS).contains(account);
    return Optional.of(
        Scope.of(isProject ? Scope.Dimension.ACCOUNT : Scope.Dimension.GROUP, account));
  }

  private void addFromTable(Site read) {
    Map<Origin, String> licences = new HashMap<>();
    read.list(Site.AS_WRITTEN).forEach(setting -> licences.put(setting.place(), setting.name()));
    for (Quota pool : read.list(Policy.IMPLIED_QUOTAS)) {
      add(
          Counter.of(pool),
          pool.limit(),
          new Keeper.AsLicence(requireNonNull(licences.get(pool.origin()))));
    }
    for (Queue queue : read.queues()) {
      Counter.ofQueue(queue.name())
          .forEach(
              (key, counter) ->
                  queue
                      .get(key)
                      .ifPresent(
                          most ->
                              add(
                                  counter,
                                  most,
                                  new Keeper.InTable(counter.tableEntry().orElseThrow()))));
    }
  }

  private void add(
      Scope holder, AccountingDatabase.Row row, List<AccountingDatabase.Column> columns) {
    for (AccountingDatabase.Column column : columns) {
      Scope scope =
          column
              .each()
              .filter(party -> holder.name(party).isEmpty())
              .map(party -> holder.and(party, Scope.EACH))
              .orElse(holder);
      row.limit(column)
          .ifPresent(
              most ->
                  add(
                      new Counter(scope, column.measure()),
                      most,
                      new Keeper.InDatabase(row, column)));
    }
  }

  private void add(Counter counter, long most, Keeper keeper) {
    limits.merge(counter, most, Math::min);
    keepers.computeIfAbsent(counter, unused -> new ArrayList<>()).add(keeper);
  }
}
