package org.qferry.slurm.admin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.job.RefusedException;
import org.qferry.model.site.Placing;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.sites.convert.slurm.policy.AccountsScript;
import org.qferry.sites.convert.slurm.policy.LicenceCounters;
import org.qferry.sites.convert.slurm.policy.NoWalltimeQos;
import org.qferry.slurm.conf.LuaValue;
import org.qferry.slurm.conf.SiteTable;
import org.qferry.slurm.policy.AccountingDatabase;
import org.qferry.slurm.policy.Converted;
import org.qferry.slurm.policy.Counter;
import org.qferry.slurm.policy.LiveLimits;
import org.qferry.slurm.policy.SlurmPolicy;
import org.qferry.slurm.site.ClusterSite;

/** Plans changes to limits on jobs together. Each is changed where Slurm keeps it. */
final class LimitPlanner {
  /** The pool of a limit that is lifted. It stays, since waiting jobs ask for it. */
  private static final long BOUNDLESS = 999_999_999;

  private final ClusterSite site;
  private final SlurmPolicy live;
  private final LiveLimits limits;
  private final ChangePlan plan;
  private final Converted before;
  private final Converted after;
  private final Map<String, Long> pools;

  LimitPlanner(ClusterSite site, ChangePlan plan, Converted before, Converted after) {
    this.site = site;
    this.live = site.live().policy();
    this.limits = site.inForce().limits();
    this.plan = plan;
    this.before = before;
    this.after = after;
    this.pools = live.licences();
  }

  void plan() throws RefusedException {
    Map<Counter, Long> old = before.limits();
    Map<Counter, Long> wanted = after.limits();
    for (Counter counter :
        Stream.concat(old.keySet().stream(), wanted.keySet().stream()).distinct().toList()) {
      if (!Objects.equals(old.get(counter), wanted.get(counter))) {
        change(counter, wanted);
      }
    }
    addNoWalltimeQos();
    Map<String, Long> oldPools = before.policy().licences();
    Map<String, Long> newPools = after.policy().licences();
    for (String name :
        Stream.concat(oldPools.keySet().stream(), newPools.keySet().stream()).toList()) {
      if (!name.startsWith(LicenceCounters.PREFIX)
          && !Objects.equals(oldPools.get(name), newPools.get(name))) {
        pools.compute(name, (unused, size) -> newPools.get(name));
      }
    }
    if (!pools.equals(live.licences())) {
      plan.cluster.put(
          "Licenses",
          pools.entrySet().stream()
              .map(pool -> pool.getKey() + ":" + pool.getValue())
              .collect(joining(",")));
    }
  }

  private void addNoWalltimeQos() {
    String name = SlurmNames.NO_WALLTIME_QOS;
    if (site.config().enforcesLimits()
        && site.live().database().qos(name).isEmpty()
        && plan.table.entrySet().stream()
            .anyMatch(
                entry ->
                    entry.getKey().contains(NoWalltimeQos.TABLE_KEY)
                        && entry.getValue().isPresent())) {
      plan.ofDatabase.add(
          new ChangePlan.Order(
              sacctmgr("add", List.of("qos", name, NoWalltimeQos.FLAGS)),
              sacctmgr("delete", List.of("qos", name))));
      plan.ofDatabase.add(
          new ChangePlan.Order(
              sacctmgr(
                  "modify",
                  List.of(
                      "account",
                      "where",
                      "name=root",
                      "cluster=" + site.config().clusterName(),
                      "set",
                      "QOS+=" + name)),
              List.of()));
    }
  }

  private void change(Counter counter, Map<Counter, Long> wanted) throws RefusedException {
    Scope scope = counter.scope();
    boolean isForEach = scope.names().size() == 1 && scope.names().containsValue(Scope.EACH);
    if (!isForEach) {
      // One that loses a limit of its own has that for each.
      boolean isParty = scope.isBy(Scope.Dimension.USER) || scope.isBy(Scope.Dimension.GROUP);
      set(
          counter,
          isParty
              ? limitOn(counter, wanted)
              : Optional.ofNullable(wanted.get(counter)).filter(most -> most != Quota.NONE));
      return;
    }
    Optional<Long> most = limitOn(counter, wanted);
    if (most.isPresent() && !site.config().enforcesLimits()) {
      throw needsAccounting(counter);
    }
    Set<AccountingDatabase.Column> columns = new LinkedHashSet<>();
    Map<Counter, Long> named = Counter.limitsOf(site.site());
    for (Counter one : limits.spelledOut(counter)) {
      if (!wanted.containsKey(one) && !named.containsKey(one)) {
        set(one, most);
        keptIn(one).ifPresent(columns::add);
      }
    }
    String kind = scope.isBy(Scope.Dimension.USER) ? "user" : "account";
    columns.forEach(column -> plan.ofNewcomers.add(new NewcomersLimit(kind, column, most)));
  }

  /** The column that has it, or that {@link #add} gives it to. */
  private Optional<AccountingDatabase.Column> keptIn(Counter counter) {
    return Stream.concat(
            limits.keepersOf(counter).stream()
                .flatMap(
                    keeper ->
                        keeper instanceof LiveLimits.Keeper.InDatabase held
                            ? Stream.of(held.column())
                            : Stream.empty()),
            columnsFor(counter).stream().filter(column -> !clashes(counter, column)))
        .findFirst();
  }

  private static Optional<Long> limitOn(Counter counter, Map<Counter, Long> all) {
    return counter.scope().andWider().stream()
        .flatMap(scope -> Stream.ofNullable(all.get(new Counter(scope, counter.measure()))))
        .findFirst()
        .filter(most -> most != Quota.NONE);
  }

  private void set(Counter counter, Optional<Long> most) throws RefusedException {
    for (LiveLimits.Keeper keeper : limits.keepersOf(counter)) {
      if (keeper instanceof LiveLimits.Keeper.InDatabase held) {
        modify(counter, held.row(), held.column(), most);
      } else if (keeper instanceof LiveLimits.Keeper.InTable held) {
        plan.table.put(held.path(), most.map(LuaValue::of));
      } else if (keeper instanceof LiveLimits.Keeper.AsLicence held) {
        pools.put(held.name(), most.orElse(BOUNDLESS));
        if (most.isEmpty()) {
          plan.table.put(List.of("counters", held.name()), Optional.empty());
        }
      }
    }
    if (limits.keepersOf(counter).isEmpty() && most.isPresent() && !isOnlyImplied(counter)) {
      add(counter, most.get());
    }
  }

  /**
   * It follows from the size of a route's destination, and holds only where convert's script ran.
   */
  private boolean isOnlyImplied(Counter counter) {
    Site old = after.old();
    return old.list(Policy.IMPLIED_QUOTAS).stream().map(Counter::of).anyMatch(counter::equals)
        && old.list(Policy.QUOTAS).stream().map(Counter::of).noneMatch(counter::equals);
  }

  private void add(Counter counter, long most) throws RefusedException {
    SiteTable table = after.policy().table().orElse(SiteTable.EMPTY);
    Optional<List<String>> entry = counter.tableEntry();
    if (entry.isPresent()
        && (table.get(entry.get()).isPresent() || !site.config().enforcesLimits())) {
      plan.table.put(entry.get(), Optional.of(LuaValue.of(most)));
      return;
    }
    Quota quota = new Quota(counter.scope(), counter.measure(), most, SlurmPolicy.SLURM);
    boolean convertCountsIt =
        after.inSlurm().list(Policy.IMPLIED_QUOTAS).stream()
            .map(Counter::of)
            .anyMatch(counter::equals);
    List<AccountingDatabase.Column> columns =
        convertCountsIt || !site.config().enforcesLimits() ? List.of() : columnsFor(counter);
    Optional<AccountingDatabase.Column> free =
        columns.stream().filter(column -> !clashes(counter, column)).findFirst();
    if (free.isPresent()) {
      modify(counter, holder(counter), free.get(), Optional.of(most));
    } else if (LicenceCounters.canHold(quota)
        && (convertCountsIt || counter.scope().name(Scope.Dimension.GROUP).isEmpty())) {
      count(quota);
    } else if (columns.isEmpty()) {
      throw needsAccounting(counter);
    } else {
      modify(counter, holder(counter), columns.get(0), Optional.of(most));
      throw ChangePlan.refusal(
          "Slurm heeds only the first of a partition's, a QOS's and a user's limits of one kind, so a limit on the "
              + counter
              + " would lift or yield to another. If that is what you want:"
              + plan.steps(site.config().file(), PlanExecution.RECONFIGURE));
    }
  }

  private static RefusedException needsAccounting(Counter counter) {
    return ChangePlan.refusal(
        "Slurm enforces a limit on the "
            + counter
            + " only with slurmdbd. Start that, set\n  AccountingStorageEnforce=associations,limits,qos\nin slurm.conf, restart slurmctld, and repeat this command");
  }

  private static boolean isOfAssociation(Scope scope) {
    return scope.name(Scope.Dimension.QUEUE).isEmpty() && scope.name(Scope.Dimension.QOS).isEmpty();
  }

  /** Those that could hold it. A user's association has two for a number of jobs. */
  private static List<AccountingDatabase.Column> columnsFor(Counter counter) {
    Scope scope = counter.scope();
    boolean ofAssociation = isOfAssociation(scope);
    return (ofAssociation ? AccountingDatabase.OF_ASSOCIATION : AccountingDatabase.OF_QOS)
        .stream()
            .filter(column -> column.measure() == counter.measure())
            .filter(
                column ->
                    ofAssociation
                        ? scope.names().size() <= 1
                            && (column.each().isEmpty() || scope.isBy(Scope.Dimension.USER))
                        : scope.names().size() == (column.each().isEmpty() ? 1 : 2)
                            && column
                                .each()
                                .map(party -> scope.name(party).equals(Optional.of(Scope.EACH)))
                                .orElse(true))
            .sorted(Comparator.comparing(column -> column.each().isEmpty()))
            .toList();
  }

  /** Whether a limit of this kind is on another of Slurm's three levels. */
  private boolean clashes(Counter counter, AccountingDatabase.Column column) {
    return limits.all().keySet().stream()
        .filter(other -> level(other.scope()) != level(counter.scope()))
        .flatMap(other -> limits.keepersOf(other).stream())
        .anyMatch(
            keeper ->
                keeper instanceof LiveLimits.Keeper.InDatabase held
                    && held.column().measure() == column.measure()
                    && held.column().each().isPresent() == column.each().isPresent());
  }

  private static Scope.Dimension level(Scope scope) {
    return Stream.of(Scope.Dimension.QUEUE, Scope.Dimension.QOS)
        .filter(kind -> scope.name(kind).isPresent())
        .findFirst()
        .orElse(Scope.Dimension.USER);
  }

  private AccountingDatabase.Row holder(Counter counter) throws RefusedException {
    Scope scope = counter.scope();
    if (!isOfAssociation(scope)) {
      String qos =
          scope
              .name(Scope.Dimension.QUEUE)
              .map(this::ownQos)
              .or(() -> scope.name(Scope.Dimension.QOS))
              .orElseThrow();
      return site.live()
          .database()
          .qos(qos)
          .orElse(new AccountingDatabase.Row(Map.of("Name", qos)));
    }
    Optional<String> account =
        scope.name(Scope.Dimension.GROUP).filter(after.accounts()::containsValue);
    return limits
        .association(scope)
        .or(
            () ->
                account.map(
                    name ->
                        new AccountingDatabase.Row(
                            Map.of("Account", name, "Cluster", site.config().clusterName()))))
        .orElseThrow(
            () ->
                ChangePlan.refusal(
                    "Slurm's database has no "
                        + scope
                        + ". Run qferry sync-users, and repeat this command"));
  }

  /**
   * The QOS that only this partition has. If there is none, it gets one with the limits that it
   * had.
   */
  private String ownQos(String partition) {
    String planned = plan.partitions.getOrDefault(partition, Map.of()).get("QOS");
    String held = live.setting(partition, "QOS");
    if (planned != null) {
      return planned;
    } else if (!held.isEmpty()
        && !held.equals(AccountsScript.QOS_WITHOUT_LIMITS)
        && usersOf(held) == 1) {
      return held;
    }
    AccountingDatabase database = site.live().database();
    String name = "part_" + SlurmNames.account(partition);
    while (usersOf(name) > 0
        || database.qos(name).filter(row -> row.fields().size() > 1).isPresent()) {
      name += "_";
    }
    if (database.qos(name).isEmpty()) {
      plan.ofDatabase.add(
          new ChangePlan.Order(
              sacctmgr("add", List.of("qos", name)), sacctmgr("delete", List.of("qos", name))));
      if (after.old().is(Placing.OVER_QUOTA_REFUSED)) {
        plan.ofDatabase.add(
            new ChangePlan.Order(
                sacctmgr("modify", List.of("qos", name, "set", "Flags=DenyOnLimit")), List.of()));
      }
    }
    AccountingDatabase.Row own = new AccountingDatabase.Row(Map.of("Name", name));
    database
        .qos(held)
        .ifPresent(shared -> plan.ofDatabase.addAll(copy(shared, own, AccountingDatabase.OF_QOS)));
    plan.partition(partition).put("QOS", name);
    return name;
  }

  private long usersOf(String qos) {
    return live.partitions().keySet().stream()
        .filter(name -> live.setting(name, "QOS").equals(qos))
        .count();
  }

  private void modify(
      Counter counter,
      AccountingDatabase.Row held,
      AccountingDatabase.Column column,
      Optional<Long> most) {
    Optional<String> partition = counter.scope().name(Scope.Dimension.QUEUE);
    if (partition.filter(plan.removedPartitions::contains).isPresent()
        && usersOf(held.get("Name")) > 1) {
      return;
    }
    AccountingDatabase.Row row =
        partition
            .map(this::ownQos)
            .filter(own -> !own.equals(held.get("Name")))
            .map(own -> new AccountingDatabase.Row(Map.of("Name", own)))
            .orElse(held);
    if (!held.limit(column).equals(most)) {
      plan.ofDatabase.add(order(row, column, most));
      plan.limits.put(counter, most);
    }
  }

  /** The orders that give one holder the limits of another. */
  static List<ChangePlan.Order> copy(
      AccountingDatabase.Row from,
      AccountingDatabase.Row to,
      List<AccountingDatabase.Column> columns) {
    return columns.stream()
        .filter(column -> from.limit(column).isPresent())
        .map(column -> order(to, column, from.limit(column)))
        .toList();
  }

  private static ChangePlan.Order order(
      AccountingDatabase.Row row, AccountingDatabase.Column column, Optional<Long> most) {
    Function<Optional<Long>, List<String>> setting =
        value ->
            sacctmgr(
                "modify",
                Stream.concat(row.selector().stream(), Stream.of("set", column.assignment(value)))
                    .toList());
    return new ChangePlan.Order(setting.apply(most), setting.apply(row.limit(column)));
  }

  static List<String> sacctmgr(String verb, List<String> words) {
    return Stream.concat(Stream.of("sacctmgr", "--immediate", verb), words.stream()).toList();
  }

  private void count(Quota quota) {
    String name = LicenceCounters.name(quota);
    pools.put(name, quota.limit());
    plan.table.put(
        List.of("counters", name, "counts"),
        Optional.of(LuaValue.of(requireNonNull(LicenceCounters.MEASURES.get(quota.measure())))));
    quota
        .scope()
        .names()
        .forEach(
            (kind, party) ->
                plan.table.put(
                    List.of("counters", name, LicenceCounters.word(kind)),
                    Optional.of(LuaValue.of(party))));
  }
}
