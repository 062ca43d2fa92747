package org.qferry.translators.convert.slurm;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.qferry.grammars.site.PlainCommands;
import org.qferry.model.Dialect;
import org.qferry.model.site.Queue;
import org.qferry.model.site.Site;
import org.qferry.model.site.policy.Party;
import org.qferry.model.site.policy.Policy;
import org.qferry.model.site.policy.Quota;
import org.qferry.model.site.policy.Scope;
import org.qferry.model.site.policy.Share;
import org.qferry.model.source.Key;
import org.qferry.model.source.Origin;
import org.qferry.model.source.Sourced;
import org.qferry.translators.convert.SlurmNames;
import org.qferry.translators.convert.output.NewFile;
import org.qferry.translators.convert.output.Output;
import org.qferry.translators.site.ledger.Verdict;

/** Writes sacctmgr.sh, and the accounting.conf that puts its limits into force. */
final class AccountsScript {
  /** Shares are whole numbers, so a target is written in tenths of a percent. */
  private static final int SHARES_IN_ALL = 1000;

  private final Output out;
  private final Site site;
  private final Priorities priorities;
  private final AccountLimits limits;
  private final Set<String> qualities = new TreeSet<>();
  private final Map<String, Set<String>> members = new TreeMap<>();
  private final Map<Holder.Kind, Map<String, Long>> targets = new EnumMap<>(Holder.Kind.class);
  private final Map<String, Sourced<String>> defaultAccounts = new TreeMap<>();
  private final List<String> lines = new ArrayList<>();
  private final boolean enforces;

  AccountsScript(Output out, List<Queue> queues, Priorities priorities) {
    this.out = out;
    this.site = out.site();
    this.priorities = priorities;
    this.limits = new AccountLimits(out, queues);
    limits.addQuotas();
    site.list(Policy.SHARES).forEach(this::share);
    site.list(Policy.PARTIES).forEach(this::party);
    enforces = !limits.all().isEmpty() || !members.isEmpty();
    administrators(Site.OPERATORS, "Operator");
    administrators(Site.MANAGERS, "Administrator");
  }

  Optional<String> qosOf(Queue queue) {
    return limits.qosOf(queue.name());
  }

  private void share(Share share) {
    Map<Scope.Dimension, String> names = new TreeMap<>(share.scope().names());
    String queue = names.remove(Scope.Dimension.QUEUE);
    Optional<Map.Entry<Scope.Dimension, String>> party = names.entrySet().stream().findFirst();
    if (!priorities.counts(share)) {
      out.notApplicable(share.origin(), "it had no effect, being of zero weight");
    } else if (party.isEmpty() || party.get().getKey() == Scope.Dimension.QOS) {
      out.dropped(
          share.origin(),
          "Slurm's shares are for users and accounts, not for queues or QOS",
          "Use the partition's PriorityJobFactor, or GrpTRES on its QOS.");
    } else if (share.kind() == Share.Kind.PARTS) {
      Holder holder = Holder.of(party.get().getKey(), party.get().getValue());
      limits.set(
          holder,
          "Fairshare",
          Long.toString(Math.max(1, Math.round(share.amount()))),
          share.origin());
      out.approximated(
          share.origin(),
          "shares weigh past use among the users of one account, where they divided the free slots"
              + (queue == null ? "" : "; and they hold in every partition"));
    } else {
      Holder holder = Holder.of(party.get().getKey(), party.get().getValue());
      long shares = Math.max(1, Math.round(share.amount() * SHARES_IN_ALL / 100));
      limits.set(holder, "Fairshare", Long.toString(shares), share.origin());
      targets.computeIfAbsent(holder.kind(), unused -> new TreeMap<>()).put(holder.name(), shares);
      out.approximated(
          share.origin(),
          "a target"
              + (share.kind() == Share.Kind.TARGET ? "" : ", even a floor or a ceiling,")
              + " becomes a number of shares, and those with no target divide the rest; Slurm ranks accounts first, then their users");
    }
  }

  private void party(Party party) {
    party.get(Party.DEFAULT_QOS).map(SlurmNames::account).ifPresent(qualities::add);
    party.list(Party.ALLOWED_QOS).stream().map(SlurmNames::account).forEach(qualities::add);
    // A queue's default QOS is in job_submit.lua, and everyone must be allowed to have it.
    boolean ofQueue = party.kind() == Scope.Dimension.QUEUE;
    Holder holder =
        ofQueue
            ? Holder.of(Scope.Dimension.USER, Scope.EACH)
            : Holder.of(party.kind(), party.name());
    priorities
        .points(party)
        .ifPresent(
            points ->
                limits.set(
                    holder,
                    "Priority",
                    points.toString(),
                    party.origin(Party.PRIORITY).orElseThrow()));
    if (holder.kind() == Holder.Kind.QOS) {
      party
          .settings()
          .entries()
          .values()
          .forEach(
              value ->
                  out.ledger()
                      .ruleIfUnused(
                          value.origin(), Verdict.notApplicable("it means nothing for a QOS")));
      return;
    }
    party
        .sourced(Party.ALLOWED_QOS)
        .ifPresent(
            list ->
                list.value()
                    .forEach(
                        qos -> limits.set(holder, "QOS+", SlurmNames.account(qos), list.origin())));
    party
        .sourced(Party.DEFAULT_QOS)
        .ifPresent(
            qos -> limits.set(holder, "QOS+", SlurmNames.account(qos.value()), qos.origin()));
    if (ofQueue) {
      party
          .origin(Party.ALLOWED_QOS)
          .ifPresent(
              from -> out.approximated(from, "anyone may ask for these QOS, in any partition"));
    } else {
      party
          .sourced(Party.DEFAULT_QOS)
          .ifPresent(
              qos ->
                  limits.set(holder, "DefaultQOS", SlurmNames.account(qos.value()), qos.origin()));
    }
    accounts(party, holder);
  }

  private void accounts(Party party, Holder holder) {
    for (Origin from :
        Stream.of(Party.ACCOUNTS, Party.DEFAULT_ACCOUNT)
            .flatMap(key -> party.origin(key).stream())
            .toList()) {
      if (party.kind() != Scope.Dimension.USER || !SlurmNames.isPlain(holder.name())) {
        out.dropped(
            from,
            "accounts are carried over for named users only",
            "Add the users to the account with sacctmgr.");
        return;
      }
      out.carried(from, "sacctmgr.sh: the user's accounts");
    }
    Stream.concat(party.list(Party.ACCOUNTS).stream(), party.get(Party.DEFAULT_ACCOUNT).stream())
        .forEach(
            account ->
                members
                    .computeIfAbsent(SlurmNames.account(account), unused -> new TreeSet<>())
                    .add(party.name()));
    party
        .sourced(Party.DEFAULT_ACCOUNT)
        .ifPresent(account -> defaultAccounts.put(party.name(), account.map(SlurmNames::account)));
  }

  private void administrators(Key<Site, List<String>> key, String level) {
    site.sourced(key)
        .ifPresent(
            users -> {
              out.carried(users.origin(), "root may do everything");
              users.value().stream()
                  .filter(
                      user ->
                          !user.equals("root")
                              && (key.equals(Site.MANAGERS)
                                  || !site.list(Site.MANAGERS).contains(user)))
                  .forEach(
                      user ->
                          limits.set(
                              Holder.of(Scope.Dimension.USER, user.replace(Scope.EACH, "* ")),
                              "AdminLevel",
                              level,
                              users.origin()));
            });
  }

  void write() {
    command("acct", "add", "cluster", ClusterSettings.clusterName(site));
    create();
    targets.forEach(this::shareTheRest);
    limits.all().forEach(this::modify);
    if (site.isWrittenFor(Dialect.LSF) && site.has(Policy.QUOTAS)) {
      lines.add("# A job that is larger than a limit by itself is refused, as it was before.");
      command("acct", "modify", "qos", "normal", "set", "Flags=DenyOnLimit");
      command("every", "qos", "Flags=DenyOnLimit");
    }
    out.add(
        NewFile.program(
            "sacctmgr.sh",
            "accounts, shares, QOS and limits",
            SlurmWriter.template("sacctmgr.sh") + String.join("\n", lines) + "\n"));
    out.add(NewFile.text("accounting.conf", "switches accounting on", accountingConf()));
    out.step(
        "Start slurmdbd, take the # off \"#Include accounting.conf\" in slurm.conf, run sacctmgr.sh as root, and restart slurmctld."
            + (enforces
                ? " Until then, limits on users, groups and queues as a whole are not in force, nor are shares."
                : " This is optional: it gives you sacct."));
  }

  private void create() {
    Set<String> users = new TreeSet<>();
    Set<String> accounts = new TreeSet<>(members.keySet());
    Map<Holder.Kind, Set<String>> byKind =
        Map.of(Holder.Kind.USER, users, Holder.Kind.ACCOUNT, accounts, Holder.Kind.QOS, qualities);
    limits.all().keySet().stream()
        .filter(holder -> !holder.isEvery())
        .forEach(holder -> requireNonNull(byKind.get(holder.kind())).add(holder.name()));
    accounts.remove("root");
    qualities.forEach(qos -> command("acct", "add", "qos", qos));
    accounts.forEach(account -> command("acct", "add", "account", account));
    // The site's own groups come first, so that their members' jobs count towards them.
    site.get(Site.USER_GROUPS)
        .orElse(Map.of())
        .forEach(
            (group, names) -> {
              if (accounts.contains(SlurmNames.account(group))) {
                join(SlurmNames.account(group), names);
              }
            });
    command(Stream.concat(Stream.of("enrol"), users.stream()).toArray(String[]::new));
    members.forEach(this::join);
    defaultAccounts.forEach(
        (user, account) ->
            lines.add(
                out.traced(
                    "acct modify user " + user + " set DefaultAccount=" + account.value(),
                    "#",
                    List.of(account.origin()))));
    namedAccounts().forEach(account -> command("open_to_all", account));
    limits
        .all()
        .keySet()
        .forEach(
            holder ->
                holder
                    .partition()
                    .ifPresent(partition -> command("in_partition", holder.name(), partition)));
  }

  private void join(String account, Collection<String> users) {
    String names = users.stream().filter(SlurmNames::isPlain).collect(joining(","));
    if (!names.isEmpty()) {
      command("acct", "add", "user", names, "Account=" + account);
    }
  }

  /** Those that jobs name with -A or -P, which the old system let anyone do. */
  private Set<String> namedAccounts() {
    Stream<Scope> scopes =
        Stream.concat(
            site.list(Policy.QUOTAS).stream().map(Quota::scope),
            site.list(Policy.SHARES).stream().map(Share::scope));
    Stream<String> parties =
        site.list(Policy.PARTIES).stream()
            .filter(party -> party.kind() == Scope.Dimension.ACCOUNT)
            .map(Party::name);
    return Stream.concat(
            scopes.flatMap(scope -> scope.name(Scope.Dimension.ACCOUNT).stream()), parties)
        .filter(
            name ->
                !name.equals(Scope.EACH)
                    && limits.all().containsKey(Holder.of(Scope.Dimension.ACCOUNT, name)))
        .map(SlurmNames::account)
        .filter(name -> !members.containsKey(name))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private void shareTheRest(Holder.Kind kind, Map<String, Long> named) {
    if (!named.containsKey(Scope.EACH)) {
      long rest =
          Math.max(0, SHARES_IN_ALL - named.values().stream().mapToLong(Long::longValue).sum());
      Stream<String> start =
          Stream.of("share_rest", kind.name().toLowerCase(Locale.ROOT), Long.toString(rest));
      command(Stream.concat(start, named.keySet().stream()).toArray(String[]::new));
    }
  }

  private void modify(Holder holder, AccountLimits.Values values) {
    // sacctmgr checks a default QOS against the list as it stood, and sets a level apart from
    // limits.
    boolean apart = values.byKey().containsKey("QOS+") || values.byKey().containsKey("AdminLevel");
    List<String> pairs =
        values.byKey().entrySet().stream()
            .map(key -> key.getKey() + "=" + String.join(",", key.getValue()))
            .toList();
    for (List<String> some : apart ? pairs.stream().map(List::of).toList() : List.of(pairs)) {
      String line =
          Stream.concat(holder.command().stream(), some.stream())
              .map(PlainCommands::quote)
              .collect(joining(" "));
      lines.add(out.traced(line, "#", values.origins()));
    }
  }

  private void command(String... words) {
    lines.add(Stream.of(words).map(PlainCommands::quote).collect(joining(" ")));
  }

  private String accountingConf() {
    Conf conf = new Conf(out, "accounting.conf");
    conf.comment("Included by slurm.conf once slurmdbd is up. Written by qferry convert.");
    conf.set("AccountingStorageType", "accounting_storage/slurmdbd");
    conf.set("AccountingStorageHost", ClusterSettings.controller(site));
    conf.set("JobAcctGatherType", "jobacct_gather/cgroup");
    if (site.nodes().stream().anyMatch(node -> node.cpus() > 0 && !GresFile.gpus(node).isEmpty())) {
      conf.set("AccountingStorageTRES", "gres/gpu");
    }
    if (enforces) {
      conf.comment(
          "With this, a user whom sacctmgr.sh has not enrolled is refused, and so is an --account");
      conf.comment("that it has not made.");
      conf.set("AccountingStorageEnforce", "associations,limits,qos");
    }
    return conf.text();
  }
}
