package org.qferry.sites.convert.slurm.queues;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.qferry.dialects.site.ledger.Verdict;
import org.qferry.dialects.slurm.SlurmNames;
import org.qferry.model.site.Node;
import org.qferry.model.site.Policy;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Reservation;
import org.qferry.model.site.policy.Scope;
import org.qferry.sites.convert.output.Output;
import org.qferry.sites.convert.slurm.policy.AccountTree;
import org.qferry.sites.convert.slurm.policy.AccountsScript;
import org.qferry.sites.convert.slurm.policy.LicenceCounters;
import org.qferry.sites.convert.slurm.policy.PriorityWeights;
import org.qferry.sites.convert.slurm.policy.ReservationsScript;

/**
 * The part of job_submit.lua's table that goes by whose a job is, rather than by its queue alone.
 */
final class LuaParties {
  private final Output out;
  private final Site site;
  private final AccountsScript accounts;
  private final AccountTree tree;
  private final PriorityWeights priorities;

  LuaParties(Output out, AccountsScript accounts, PriorityWeights priorities) {
    this.out = out;
    this.site = out.site();
    this.accounts = accounts;
    this.tree = accounts.tree();
    this.priorities = priorities;
  }

  void addTo(LuaTable table, List<ReservationsScript.Assigned> reservations) {
    if (accounts.areEnforced()) {
      table.put("accounts", tree.projectAccounts());
    }
    if (site.is(Policy.QOS_BY_LIST) && accounts.areEnforced()) {
      table.put("plain_qos", tree.plainQos());
    }
    priorities.base().ifPresent(base -> table.put("base_priority", base.value(), base.origin()));

    LuaTable kinds = new LuaTable(out);
    for (Scope.Dimension kind : Scope.Dimension.values()) {
      LuaTable named = new LuaTable(out);
      site.list(Policy.PARTIES).stream()
          .filter(party -> party.kind() == kind)
          .forEach(party -> named.inline(LuaTable.named(name(kind, party.name())), row(party)));
      kinds.nested(LicenceCounters.word(kind), named);
    }
    table.nested("parties", kinds);
    counters(table);

    LuaTable rows = new LuaTable(out);
    reservations.forEach(it -> rows.inline(LuaTable.named(it.name()), row(it)));
    table.nested("reservations", rows);
  }

  private String name(Scope.Dimension kind, String name) {
    if (kind == Scope.Dimension.QOS) {
      return tree.qos(name);
    }
    return name.equals(Scope.EACH)
        ? name
        : switch (kind) {
          case ACCOUNT -> SlurmNames.account(name);
          case QUEUE -> SlurmNames.partition(name);
          default -> name;
        };
  }

  private LuaTable row(Party party) {
    LuaTable row = new LuaTable(out);
    priorities
        .points(party)
        .ifPresent(points -> row.put("priority", points.value(), points.origin()));
    if (party.kind() != Scope.Dimension.QOS) {
      party
          .sourced(Party.DEFAULT_QOS)
          .ifPresent(qos -> row.put("qos", tree.qos(qos.value()), qos.origin()));
      party
          .sourced(Party.ALLOWED_QOS)
          .ifPresent(
              list ->
                  row.put("may_use", list.value().stream().map(tree::qos).toList(), list.origin()));
      party
          .sourced(Party.QOS_LIST)
          .ifPresent(
              how -> row.put("list", how.value().name().toLowerCase(Locale.ROOT), how.origin()));
    }
    party
        .sourced(Party.DEFAULT_ACCOUNT)
        .ifPresent(
            project -> {
              if (party.kind() == Scope.Dimension.USER || party.kind() == Scope.Dimension.GROUP) {
                row.put("project", SlurmNames.account(project.value()), project.origin());
              } else if (party.kind() == Scope.Dimension.QOS) {
                out.dropped(
                    project.origin(),
                    "only users and groups have default projects",
                    "Give it to them in job_submit.lua.");
              }
            });
    party
        .settings()
        .entries()
        .values()
        .forEach(
            value ->
                out.ledger()
                    .ruleIfUnused(
                        value.origin(), Verdict.notApplicable("Maui makes no use of it here")));
    return row;
  }

  private void counters(LuaTable table) {
    LuaTable rows = new LuaTable(out);
    Set<String> groups = new TreeSet<>();
    accounts
        .counters()
        .byLicence()
        .forEach(
            (licence, quota) -> {
              LuaTable row = new LuaTable(out);
              row.put(
                  "counts",
                  requireNonNull(LicenceCounters.MEASURES.get(quota.measure())),
                  quota.origin());
              quota
                  .scope()
                  .names()
                  .forEach((kind, name) -> row.put(LicenceCounters.word(kind), name(kind, name)));
              quota.scope().name(Scope.Dimension.GROUP).ifPresent(groups::add);
              rows.inline(LuaTable.named(licence), row);
            });
    table.nested("counters", rows);
    if (site.is(Policy.ALL_GROUPS_COUNT) && !groups.isEmpty()) {
      table.put("all_groups_count", true);
      LuaTable members = new LuaTable(out);
      Map<String, List<String>> defined = site.get(Site.USER_GROUPS).orElse(Map.of());
      groups.stream()
          .filter(defined::containsKey)
          .forEach(group -> members.put(LuaTable.named(group), requireNonNull(defined.get(group))));
      table.nested("user_groups", members);
    }
  }

  private LuaTable row(ReservationsScript.Assigned assigned) {
    Reservation reservation = assigned.reservation();
    LuaTable row = new LuaTable(out);
    new TreeMap<>(
            Map.of(
                Scope.Dimension.USER, Reservation.USERS,
                Scope.Dimension.GROUP, Reservation.GROUPS,
                Scope.Dimension.ACCOUNT, Reservation.ACCOUNTS,
                Scope.Dimension.QOS, Reservation.QOS,
                Scope.Dimension.QUEUE, Reservation.QUEUES))
        .forEach(
            (kind, key) ->
                reservation
                    .sourced(key)
                    .ifPresent(
                        list ->
                            row.put(
                                LicenceCounters.word(kind),
                                list.value().stream().map(name -> name(kind, name)).toList(),
                                list.origin())));
    reservation
        .sourced(Reservation.MAX_WALLTIME)
        .ifPresent(time -> row.put("minutes", time.value().toMinutes(), time.origin()));
    Set<String> hosts = assigned.nodes().stream().map(Node::name).collect(Collectors.toSet());
    row.put(
        "reaches",
        site.withAQueue().queues().stream()
            .filter(queue -> !queue.routes())
            .filter(
                queue ->
                    hosts.isEmpty()
                        || queue
                            .get(Queue.NODES)
                            .filter(own -> own.stream().noneMatch(hosts::contains))
                            .isEmpty())
            .map(queue -> SlurmNames.partition(queue.name()))
            .toList());
    return row;
  }
}
